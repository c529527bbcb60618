import { VIEW_MODES, type View } from '../../core/view.ts';
import type { ShaderArray } from '../../gpu/arrays.ts';
import type { BufferRange } from '../../gpu/descriptors.ts';
import type { Frame } from '../../gpu/frame.ts';
import type { Pipeline } from '../../gpu/pipeline.ts';
import type { Target } from '../../gpu/target.ts';
import type { Projector } from './projector.ts';

/** Sorts and draws what a Projector has just projected. */
export interface Rasterizer {
  /** What the projector must fill for it. */
  readonly inputs: { keys: BufferRange; binRanges?: ShaderArray };
  draw(frame: Frame, view: View, target: Target, projector: Projector): void;
}

export type PipelineFor = (mode: View['mode'], testsDepth: boolean) => Pipeline;

/** What a rasterizer must know of the splats. */
export interface Load {
  /** Room for a result for every splat, in one view. */
  readonly slotsAView: number;
  /** Whether any is more than opaque. Drawing is faster if none is. */
  readonly hasCores: boolean;
}

/** The usual pipeline is made now. The others wait until they are wanted, as most never are. */
export function pipelineVariants(
  create: (mode: number, testsDepth: boolean) => Pipeline,
): PipelineFor {
  const made = [create(0, false)];
  return (mode, testsDepth) => {
    // Centres differ from colour only in how they are projected.
    const index = mode === 'centres' ? 0 : VIEW_MODES.indexOf(mode);
    return (made[2 * index + Number(testsDepth)] ??= create(index, testsDepth));
  };
}

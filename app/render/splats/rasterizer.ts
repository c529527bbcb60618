import { VIEW_MODES, type View } from '../../core/view.ts';
import type { ShaderArray } from '../../gpu/arrays.ts';
import type { BufferRange } from '../../gpu/descriptors.ts';
import type { Frame } from '../../gpu/frame.ts';
import type { PassFormat, Pipeline } from '../../gpu/pipeline.ts';
import type { StepContext } from '../../gpu/renderer.ts';
import type { Shaders } from '../../gpu/shaders.ts';
import type { Target } from '../../gpu/target.ts';
import type { Projector } from './projector.ts';

/** Sorts and draws what a Projector has just projected. */
export interface Rasterizer {
  /** What the projector must fill for it. */
  readonly inputs: { keys: BufferRange; binRanges?: ShaderArray };
  draw(frame: Frame, view: View, target: Target, projector: Projector): void;
}

export type PipelineFor = (mode: View['mode'], testsDepth: boolean) => Pipeline;

/** One of the two ways to turn footprints into pixels. */
export interface SplatPath<Pipelines = unknown> {
  shaders(pass: PassFormat): string[];
  pipelines(context: StepContext, shaders: Shaders, hasCores: boolean): Pipelines;
  create(context: StepContext, pipelines: Pipelines, slotsAView: number): Rasterizer;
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

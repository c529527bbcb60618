import type { Rectangle } from '../../core/geometry.ts';
import { VIEW_MODES, type View } from '../../core/view.ts';
import type { ShaderArray } from '../../gpu/arrays.ts';
import type { GpuBuffer } from '../../gpu/buffer.ts';
import type { Frame } from '../../gpu/frame.ts';
import type { Pipeline } from '../../gpu/pipeline.ts';
import type { Target } from '../../gpu/target.ts';
import type { CameraUniforms } from '../cameras.ts';

/** Splats that have just been projected. */
export interface Slice {
  /** Any object's will do, since a rasterizer reads only their sizes and near distances. */
  readonly cameras: CameraUniforms;
  readonly footprints: ShaderArray;
  /** How many slots of each view were written. */
  slotsUsed: number;
  /** Whether the first view's keys order every view exactly. */
  sharesOrder: boolean;
  /** The part of the picture to draw. */
  area: Rectangle;
  /** Whether the picture has no other. */
  isOnly: boolean;
  isDraft: boolean;
  /** Whether any is more than opaque. Drawing is faster if none is. */
  hasCores: boolean;
}

/** Sorts and draws a slice. */
export interface Rasterizer {
  /** What the projector must fill for it. */
  readonly inputs: { keys: GpuBuffer; ranks: GpuBuffer; binRanges?: ShaderArray };
  draw(frame: Frame, view: View, target: Target, slice: Slice): void;
}

type Variant = [mode: number, testsDepth: boolean, hasCores: boolean];

export type PipelineFor = (
  view: Pick<View, 'mode'>,
  testsDepth: boolean,
  hasCores: boolean,
) => Pipeline;

/** Each waits until it is wanted, as most never are. */
export function pipelineVariants(create: (...variant: Variant) => Pipeline): PipelineFor {
  const made: Pipeline[] = [];
  return ({ mode }, testsDepth, hasCores) => {
    // Centres differ from colour only in how they are projected.
    const index = mode === 'centres' ? 0 : VIEW_MODES.indexOf(mode);
    const variant = 4 * index + 2 * Number(testsDepth) + Number(hasCores);
    return (made[variant] ??= create(index, testsDepth, hasCores));
  };
}

// A scene that stays on disk, in regions that each have several levels of detail.
import type { Box } from '../core/geometry.ts';

/** Where the camera moves, a scene of more splats opens sooner streamed. Pictures are quicker whole. */
export const STREAMS_ABOVE = { moving: 2_000_000, still: 32_000_000 } as const;

/** Some of the splats of one chunk. */
export interface StoredRun {
  readonly file: number;
  readonly offset: number;
  readonly count: number;
}

export interface Region {
  /** It holds the centres of its splats. */
  readonly box: Box;
  /** No splat of the finest level reaches farther from its centre. */
  readonly reach: number;
  /** Finest first. */
  readonly runs: readonly (StoredRun | undefined)[];
  /** Where its splats start in the whole of the finest level. */
  readonly firstIndex: number;
  /** The range of its splats in the coarsest level, which is in memory. */
  readonly coarse: readonly [first: number, end: number];
}

export interface Stream {
  /** Of the finest level. */
  readonly count: number;
  readonly shDegree: number;
  readonly hasCores: boolean;
  readonly files: readonly string[];
  readonly regions: readonly Region[];
}

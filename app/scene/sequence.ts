import type { Job } from '../core/job.ts';
import type { SplatScene } from './splats.ts';

export const DEFAULT_FPS = 20;

export interface FrameOptions {
  /** Draws where some foreground splats have just been. */
  readonly trails?: boolean;
  readonly hideBackground?: boolean;
}

/** Splats that change with time. Frames are read when asked for, so memory does not follow them. */
export interface Sequence {
  readonly frames: number;
  /** Whether a splat keeps its index through time, as interpolation and FrameOptions need. */
  readonly isTracked: boolean;
  /** `position` runs from 0 to frames - 1. It is rounded down unless the sequence is tracked. */
  frameAt(position: number, options?: FrameOptions, job?: Job): Promise<SplatScene>;
}

/** The position of a moment. Rounded, because 0.29 seconds at 100 a second is 28.999... frames. */
export const positionAt = (seconds: number, fps = DEFAULT_FPS): number =>
  Math.round(seconds * fps * 1e6) / 1e6;

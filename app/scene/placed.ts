import type { Pose } from '../core/camera.ts';
import type { Vec3 } from '../core/geometry.ts';
import type { Axes } from './axes.ts';

/** What every three-dimensional scene has. Coordinates stay as the file stores them. */
export interface Placed {
  /** In doubles. Positions are offsets from it. */
  readonly origin: Vec3;
  /** The format's convention. */
  readonly axes: Axes;
  /** That of the axes, unless the file names its own. */
  readonly up: Vec3;
  /** Where the file names no up, and its ground or its cameras show another than the axes'. */
  readonly foundUp?: Vec3;
  /** The first of the cameras that it was trained from, if they lie beside it. */
  readonly firstCamera?: Pose;
  /** x, y, z for each splat, point or vertex. Bounds and framing are taken from these. */
  readonly positions: Float32Array;
}

/** The up by which it is shown. Coordinates are converted by `up` alone, since this may be a guess. */
export const shownUp = ({ foundUp, up }: Pick<Placed, 'up' | 'foundUp'>): Vec3 => foundUp ?? up;

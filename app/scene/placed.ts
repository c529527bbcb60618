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
  /** x, y, z for each splat, point or vertex. Bounds and framing are taken from these. */
  readonly positions: Float32Array;
}

// A blob is one splat or several, as the numbers that merging needs. They lie in one array.
import { clamp } from '../../core/geometry.ts';
import { baseColourOf, coefficientsOf, MOST_OPACITY, type SplatScene } from '../splats.ts';

const CENTRE = 0;
/** The covariance: xx, yy, zz, and then the other three, each at the axis that it lacks. */
const SQUARES = 3;
const PRODUCTS = 6;
const COLOUR = 9;
/** The mean colour of its neighbours, which is what shows where it goes missing. */
const BACKDROP = 12;
/** How much variance is in the covariance for the sake of the screen's filter. */
const BLUR = 15;
/** What an error of one square unit costs here. */
const PRICE = 16;
/** The share of it that other splats leave in sight. */
const EXPOSURE = 17;
/** Its opacity times its area. */
const MASS = 18;
const OPACITY = 19;
const STRIDE = 20;

// V8 folds a module's own constants into its code, and loads exported ones at each use. So they go
// out as one object, which each module takes apart.
export const LAYOUT = {
  CENTRE,
  SQUARES,
  PRODUCTS,
  COLOUR,
  BACKDROP,
  BLUR,
  PRICE,
  EXPOSURE,
  MASS,
  OPACITY,
  STRIDE,
};

export type Blobs = Float32Array;

/** Within these, the squares of sizes are ordinary floats. */
const LEAST_SIZE = 1e-12;
const MOST_SIZE = 1e12;

export function sizeOf({ scales }: SplatScene, splat: number): number {
  let squared = 0;
  for (let at = splat * 3; at < splat * 3 + 3; at++) squared += scales[at] * scales[at];
  return Math.min(Math.max(Math.sqrt(squared), LEAST_SIZE), MOST_SIZE);
}

/** In proportion to the root mean square, over all directions, of the area that it covers. */
export function areaOf(blobs: Blobs | Float64Array, at: number): number {
  const xx = blobs[at + SQUARES];
  const yy = blobs[at + SQUARES + 1];
  const zz = blobs[at + SQUARES + 2];
  const yz = blobs[at + PRODUCTS];
  const xz = blobs[at + PRODUCTS + 1];
  const xy = blobs[at + PRODUCTS + 2];
  return Math.sqrt(xx * yy + yy * zz + zz * xx - xy * xy - xz * xz - yz * yz);
}

/** Keeps a needle's area above the rounding of its length. */
const LEAST_BLUR = 1e-5;
const LEAST_OPACITY = 1e-4;

/** Sets all but the backdrop, the price and the exposure. */
export function setBlob(
  blobs: Blobs,
  at: number,
  scene: SplatScene,
  splat: number,
  screenBlur: number,
): void {
  const { positions, scales, rotations, harmonics } = scene;
  const x = rotations[splat * 4];
  const y = rotations[splat * 4 + 1];
  const z = rotations[splat * 4 + 2];
  const w = rotations[splat * 4 + 3];
  const a = Math.min(scales[splat * 3], MOST_SIZE);
  const b = Math.min(scales[splat * 3 + 1], MOST_SIZE);
  const c = Math.min(scales[splat * 3 + 2], MOST_SIZE);
  // The splat's three axes, each as long as its scale.
  const ax = a * (1 - 2 * (y * y + z * z));
  const ay = a * 2 * (x * y + w * z);
  const az = a * 2 * (x * z - w * y);
  const bx = b * 2 * (x * y - w * z);
  const by = b * (1 - 2 * (x * x + z * z));
  const bz = b * 2 * (y * z + w * x);
  const cx = c * 2 * (x * z + w * y);
  const cy = c * 2 * (y * z - w * x);
  const cz = c * (1 - 2 * (x * x + y * y));

  const blur = Math.max(screenBlur, LEAST_BLUR * (a * a + b * b + c * c));
  blobs[at + BLUR] = blur;
  blobs[at + SQUARES] = ax * ax + bx * bx + cx * cx + blur;
  blobs[at + SQUARES + 1] = ay * ay + by * by + cy * cy + blur;
  blobs[at + SQUARES + 2] = az * az + bz * bz + cz * cz + blur;
  blobs[at + PRODUCTS] = ay * az + by * bz + cy * cz;
  blobs[at + PRODUCTS + 1] = ax * az + bx * bz + cx * cz;
  blobs[at + PRODUCTS + 2] = ax * ay + bx * by + cx * cy;
  const values = 3 * coefficientsOf(scene.shDegree);
  for (let k = 0; k < 3; k++) {
    blobs[at + CENTRE + k] = positions[splat * 3 + k];
    blobs[at + COLOUR + k] = Math.max(baseColourOf(harmonics[splat * values + k]), 0);
  }
  blobs[at + OPACITY] = clamp(scene.opacities[splat], LEAST_OPACITY, MOST_OPACITY);
  blobs[at + MASS] = blobs[at + OPACITY] * areaOf(blobs, at);
}

/** How much say it has in what it is merged into. */
export const weightOf = (blobs: Blobs, at: number): number =>
  blobs[at + MASS] * blobs[at + EXPOSURE];

/** The full variance between two centres would blur more than it has to. */
const SPREAD = 0.9;

/** Fills `out` with the blob that has the mass of two, and their mean and spread as they are seen. */
export function mergeBlobs(blobs: Blobs, a: number, b: number, out: Float64Array): void {
  const weight = weightOf(blobs, a) + weightOf(blobs, b);
  const share = weightOf(blobs, b) / weight;
  for (let k = 0; k <= EXPOSURE; k++) out[k] = blobs[a + k] + share * (blobs[b + k] - blobs[a + k]);
  const x = blobs[b + CENTRE] - blobs[a + CENTRE];
  const y = blobs[b + CENTRE + 1] - blobs[a + CENTRE + 1];
  const z = blobs[b + CENTRE + 2] - blobs[a + CENTRE + 2];
  const squared = x * x + y * y + z * z;
  let spread = SPREAD * share * (1 - share);
  if (spread * squared > MOST_SIZE * MOST_SIZE) spread = (MOST_SIZE * MOST_SIZE) / squared;
  const blur = LEAST_BLUR * spread * squared;
  out[BLUR] += blur;
  out[SQUARES] += spread * x * x + blur;
  out[SQUARES + 1] += spread * y * y + blur;
  out[SQUARES + 2] += spread * z * z + blur;
  out[PRODUCTS] += spread * y * z;
  out[PRODUCTS + 1] += spread * x * z;
  out[PRODUCTS + 2] += spread * x * y;
  out[MASS] = weight / out[EXPOSURE];
  out[OPACITY] = out[MASS] / areaOf(out, 0);
}

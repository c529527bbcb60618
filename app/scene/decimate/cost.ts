// What merging two blobs costs: the squared change in the picture, summed over its pixels and over
// views along the three axes. The integral of a product of Gaussians has a closed form.
import { LAYOUT, mergeBlobs, type Blobs } from './blobs.ts';

/** Squared. A gap in a surface of one colour still shows what lies beyond it. */
const LEAST_CONTRAST = 0.012;

const { BACKDROP, CENTRE, COLOUR, EXPOSURE, OPACITY, PRICE, PRODUCTS, SQUARES, STRIDE } = LAYOUT;

const merged = new Float64Array(STRIDE);

/** For footprints whose covariances sum to xx, xy, yy, at (x, y) from each other. */
function overlap(xx: number, xy: number, yy: number, x: number, y: number): number {
  const inverse = 1 / (xx * yy - xy * xy);
  const power = inverse * (xy * x * y - 0.5 * (yy * x * x + xx * y * y));
  // The exponential, as the 32nd power of the start of a series. Math.exp is a call out of the code.
  const part = Math.max(power / 32, -1);
  let falloff = 1 + part + 0.5 * part * part;
  falloff *= falloff;
  falloff *= falloff;
  falloff *= falloff;
  falloff *= falloff;
  return Math.sqrt(inverse) * falloff * falloff;
}

/** `a` and `b` are offsets in `blobs`. The letter m is for the two merged. */
export function costOfMerging(blobs: Blobs, a: number, b: number, mostOpacity: number): number {
  mergeBlobs(blobs, a, b, merged);

  // A blob changes the picture by its contrast with what is behind it. These are their products.
  let aa = LEAST_CONTRAST;
  let bb = LEAST_CONTRAST;
  let mm = LEAST_CONTRAST;
  let ab = LEAST_CONTRAST;
  let am = LEAST_CONTRAST;
  let bm = LEAST_CONTRAST;
  for (let k = 0; k < 3; k++) {
    const ofA = blobs[a + COLOUR + k] - merged[BACKDROP + k];
    const ofB = blobs[b + COLOUR + k] - merged[BACKDROP + k];
    const ofM = merged[COLOUR + k] - merged[BACKDROP + k];
    aa += ofA * ofA;
    bb += ofB * ofB;
    mm += ofM * ofM;
    ab += ofA * ofB;
    am += ofA * ofM;
    bm += ofB * ofM;
  }
  const peakA = blobs[a + OPACITY] * blobs[a + EXPOSURE];
  const peakB = blobs[b + OPACITY] * blobs[b + EXPOSURE];
  const peakM = Math.min(merged[OPACITY], mostOpacity) * merged[EXPOSURE];

  let error = 0;
  for (let along = 0; along < 3; along++) {
    const u = along === 0 ? 1 : 0;
    const v = along === 2 ? 1 : 2;
    const axx = blobs[a + SQUARES + u];
    const axy = blobs[a + PRODUCTS + along];
    const ayy = blobs[a + SQUARES + v];
    const bxx = blobs[b + SQUARES + u];
    const bxy = blobs[b + PRODUCTS + along];
    const byy = blobs[b + SQUARES + v];
    const mxx = merged[SQUARES + u];
    const mxy = merged[PRODUCTS + along];
    const myy = merged[SQUARES + v];
    const ax = blobs[a + CENTRE + u] - merged[CENTRE + u];
    const ay = blobs[a + CENTRE + v] - merged[CENTRE + v];
    const bx = blobs[b + CENTRE + u] - merged[CENTRE + u];
    const by = blobs[b + CENTRE + v] - merged[CENTRE + v];
    const massA = peakA * Math.sqrt(axx * ayy - axy * axy);
    const massB = peakB * Math.sqrt(bxx * byy - bxy * bxy);
    const massM = peakM * Math.sqrt(mxx * myy - mxy * mxy);
    error +=
      (aa * massA * peakA + bb * massB * peakB + mm * massM * peakM) / 4 +
      ab * massA * massB * overlap(axx + bxx, axy + bxy, ayy + byy, ax - bx, ay - by) -
      am * massA * massM * overlap(axx + mxx, axy + mxy, ayy + myy, ax, ay) -
      bm * massB * massM * overlap(bxx + mxx, bxy + mxy, byy + myy, bx, by);
  }
  return Math.abs(error) * merged[PRICE];
}

// The scales and rotation that have a given covariance, by Jacobi's method.
import type { SplatScene } from '../splats.ts';
import { LAYOUT, type Blobs } from './blobs.ts';

const { BLUR, PRODUCTS, SQUARES } = LAYOUT;

const SWEEPS = 4;
/** Rounding leaves nothing of a variance that is less than this share of the largest. */
const LEAST_SHARE = 1e-8;

const squares = new Float64Array(3);
const products = new Float64Array(3);
const turn = new Float64Array(4);

/** Turns about axis k by the angle that makes the product of the other two zero. */
function turnAbout(k: number): void {
  if (products[k] === 0) return;
  const p = (k + 1) % 3;
  const q = (k + 2) % 3;
  const ratio = (squares[p] - squares[q]) / (2 * products[k]);
  const tangent = (ratio < 0 ? -1 : 1) / (Math.abs(ratio) + Math.sqrt(ratio * ratio + 1));
  const cosine = 1 / Math.sqrt(tangent * tangent + 1);
  const sine = tangent * cosine;
  squares[p] += tangent * products[k];
  squares[q] -= tangent * products[k];
  products[k] = 0;
  const withP = products[q];
  products[q] = cosine * withP + sine * products[p];
  products[p] = cosine * products[p] - sine * withP;

  const halfCosine = Math.sqrt((1 + cosine) / 2);
  const halfSine = sine / (2 * halfCosine);
  const [alongK, alongP] = [turn[k], turn[p]];
  turn[k] = halfCosine * alongK + halfSine * turn[3];
  turn[3] = halfCosine * turn[3] - halfSine * alongK;
  turn[p] = halfCosine * alongP + halfSine * turn[q];
  turn[q] = halfCosine * turn[q] - halfSine * alongP;
}

/** Gives the splat the blob's shape, without its blur. */
export function setShape(scene: SplatScene, splat: number, blobs: Blobs, at: number): void {
  for (let k = 0; k < 3; k++) {
    squares[k] = blobs[at + SQUARES + k] - blobs[at + BLUR];
    products[k] = blobs[at + PRODUCTS + k];
    turn[k] = 0;
  }
  turn[3] = 1;
  for (let step = 0; step < 3 * SWEEPS; step++) turnAbout(step % 3);
  const least = LEAST_SHARE * Math.max(squares[0], squares[1], squares[2], 0);
  for (let k = 0; k < 3; k++) scene.scales[splat * 3 + k] = Math.sqrt(Math.max(squares[k], least));
  for (let k = 0; k < 4; k++) scene.rotations[splat * 4 + k] = turn[k];
}

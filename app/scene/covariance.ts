// The scales and rotation that have a given covariance, by Jacobi's method.
import type { SplatScene } from './splats.ts';

/** Enough for a double's precision, and most take five. */
const MOST_TURNS = 16;
/** Rounding leaves nothing of a variance that is less than this share of the largest. */
const LEAST_SHARE = 1e-8;

const turn = new Float64Array(4);

/** Turns about axis k by the angle that makes the product of the other two zero. */
function turnAbout(k: number, squares: Float64Array, products: Float64Array): void {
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
  const alongK = turn[k];
  const alongP = turn[p];
  turn[k] = halfCosine * alongK + halfSine * turn[3];
  turn[3] = halfCosine * turn[3] - halfSine * alongK;
  turn[p] = halfCosine * alongP + halfSine * turn[q];
  turn[q] = halfCosine * turn[q] - halfSine * alongP;
}

/** `squares` are xx, yy and zz, and `products` yz, xz and xy. Both are overwritten. */
export function setCovariance(
  scene: SplatScene,
  splat: number,
  squares: Float64Array,
  products: Float64Array,
): void {
  turn[0] = turn[1] = turn[2] = 0;
  turn[3] = 1;
  const least = LEAST_SHARE * Math.max(squares[0], squares[1], squares[2], 0);
  for (let count = 0; count < MOST_TURNS; count++) {
    let k = Math.abs(products[0]) > Math.abs(products[1]) ? 0 : 1;
    if (Math.abs(products[2]) > Math.abs(products[k])) k = 2;
    if (Math.abs(products[k]) <= least) break;
    turnAbout(k, squares, products);
  }
  for (let k = 0; k < 3; k++) scene.scales[3 * splat + k] = Math.sqrt(Math.max(squares[k], least));
  for (let k = 0; k < 4; k++) scene.rotations[4 * splat + k] = turn[k];
}

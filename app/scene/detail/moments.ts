// Splats as moments, which add up: a mass, a centre, a covariance and harmonics.
import { setCovariance } from '../covariance.ts';
import { coefficientsOf, type SplatScene } from '../splats.ts';

/** A covariance is xx, yy, zz, xy, xz, yz. */
export const Moment = { mass: 0, source: 1, centre: 2, covariance: 5, harmonics: 11 } as const;

export const strideFor = (degree: number): number => Moment.harmonics + 3 * coefficientsOf(degree);

/** A draft caps alpha, so a splat this opaque is solid out to 1.4 deviations. */
const MOST_OPACITY = 2.5;
/** A solid middle looks wider than its moments say. This gave the best pictures of real scans. */
const SHRINK = 0.93;
/** Even a needle covers something. */
const LEAST_WIDTH = 0.03;

/** As it is seen face on. */
export function areaOf(rows: Float64Array, at: number): number {
  const c = at + Moment.covariance;
  const xx = rows[c];
  const yy = rows[c + 1];
  const zz = rows[c + 2];
  const minors =
    xx * yy + yy * zz + zz * xx - rows[c + 3] ** 2 - rows[c + 4] ** 2 - rows[c + 5] ** 2;
  return Math.sqrt(Math.max(minors, 0) + (LEAST_WIDTH * (xx + yy + zz)) ** 2) + 1e-40;
}

export function readMoments(scene: SplatScene, index: number, rows: Float64Array, at: number) {
  const { positions, rotations, scales, harmonics } = scene;
  const x = rotations[4 * index];
  const y = rotations[4 * index + 1];
  const z = rotations[4 * index + 2];
  const w = rotations[4 * index + 3];
  const c = at + Moment.covariance;
  for (let k = 0; k < 6; k++) rows[c + k] = 0;
  addAxis(rows, c, scales[3 * index], 0.5 - y * y - z * z, x * y + w * z, x * z - w * y);
  addAxis(rows, c, scales[3 * index + 1], x * y - w * z, 0.5 - x * x - z * z, y * z + w * x);
  addAxis(rows, c, scales[3 * index + 2], x * z + w * y, y * z - w * x, 0.5 - x * x - y * y);
  for (let k = 0; k < 3; k++) rows[at + Moment.centre + k] = positions[3 * index + k];
  const values = 3 * coefficientsOf(scene.shDegree);
  for (let k = 0; k < values; k++) rows[at + Moment.harmonics + k] = harmonics[values * index + k];
  rows[at + Moment.mass] = Math.max(scene.opacities[index], 1e-6) * areaOf(rows, at);
  rows[at + Moment.source] = index;
}

/** x, y, z is half of a unit vector. */
function addAxis(rows: Float64Array, c: number, scale: number, x: number, y: number, z: number) {
  addOuter(rows, c, 4 * scale * scale, x, y, z);
}

function addOuter(rows: Float64Array, c: number, weight: number, x: number, y: number, z: number) {
  rows[c] += weight * x * x;
  rows[c + 1] += weight * y * y;
  rows[c + 2] += weight * z * z;
  rows[c + 3] += weight * x * y;
  rows[c + 4] += weight * x * z;
  rows[c + 5] += weight * y * z;
}

/** The rows that start at `starts[first]` to `starts[end - 1]`, as one row of `out`. */
export function addMoments(
  rows: Float64Array,
  starts: Int32Array,
  first: number,
  end: number,
  out: Float64Array,
  at: number,
  stride: number,
): void {
  let mass = 0;
  let heaviest = starts[first];
  for (let i = first; i < end; i++) {
    mass += rows[starts[i]];
    if (rows[starts[i]] > rows[heaviest]) heaviest = starts[i];
  }
  for (let k = Moment.centre; k < stride; k++) {
    let sum = 0;
    for (let i = first; i < end; i++) sum += rows[starts[i]] * rows[starts[i] + k];
    out[at + k] = sum / mass;
  }
  const centre = at + Moment.centre;
  for (let i = first; i < end; i++) {
    const own = starts[i] + Moment.centre;
    const x = rows[own] - out[centre];
    const y = rows[own + 1] - out[centre + 1];
    const z = rows[own + 2] - out[centre + 2];
    addOuter(out, at + Moment.covariance, rows[starts[i]] / mass, x, y, z);
  }
  out[at + Moment.mass] = mass;
  out[at + Moment.source] = rows[heaviest + Moment.source];
}

const squares = new Float64Array(3);
const products = new Float64Array(3);

export function writeMoments(rows: Float64Array, at: number, scene: SplatScene, index: number) {
  const opacity = rows[at + Moment.mass] / areaOf(rows, at) / SHRINK;
  // What the cap takes from the middle goes partly to the rim, or a thin wall would have gaps.
  const size = SHRINK * Math.min(Math.max(opacity / MOST_OPACITY, 1), 3) ** 0.1;
  for (let k = 0; k < 3; k++) {
    scene.positions[3 * index + k] = rows[at + Moment.centre + k];
    squares[k] = size * size * rows[at + Moment.covariance + k];
    products[k] = size * size * rows[at + Moment.covariance + 5 - k];
  }
  setCovariance(scene, index, squares, products);
  scene.opacities[index] = Math.min(opacity, MOST_OPACITY);
  const values = 3 * coefficientsOf(scene.shDegree);
  for (let k = 0; k < values; k++)
    scene.harmonics[values * index + k] = rows[at + Moment.harmonics + k];
}

// Lucas and Kanade's method: slides a patch over the other picture, to a small part of a pixel.
import { mapPoint, type Homography } from '../../scene/homography.ts';
import type { Match } from './corners.ts';
import { sample, type Both, type Plane } from './plane.ts';
import { dot, inverted } from './statistics.ts';

const RADIUS = 6;
const SIDE = 2 * RADIUS + 1;
const COUNT = SIDE * SIDE;
const MOST_STEPS = 8;
/** What is left unexplained, as a share of the patch's own variance. */
const MOST_MISFIT = 0.15;
/** Neighbouring pixels of a smoothed picture err together, so there are this many times fewer. */
const DEPENDENCE = 6;
const LEAST_ERROR = 0.02;

const acrossOf = Float32Array.from({ length: COUNT }, (_, i) => (i % SIDE) - RADIUS);
const downOf = Float32Array.from({ length: COUNT }, (_, i) => Math.floor(i / SIDE) - RADIUS);
const [patch, seen] = [new Float32Array(COUNT), new Float32Array(COUNT)];
/** How the patch changes with a move across, a move down, and a surface's two slants. */
const changes = [0, 1, 2, 3].map(() => new Float32Array(COUNT));

/** `dot`, for one kind of array, which keeps it fast. */
function product(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < COUNT; i++) total += a[i] * b[i];
  return total;
}

/** Takes the mean away, and returns the sum of squares. */
function centre(values: Float32Array): number {
  let total = 0;
  for (let i = 0; i < COUNT; i++) total += values[i];
  for (let i = 0; i < COUNT; i++) values[i] -= total / COUNT;
  return product(values, values);
}

/** `shape` is how a step across and a step down in the first picture look in the second. */
function slide(
  first: Plane,
  second: Plane,
  start: Match,
  by: number,
  shape: number[],
): Match | undefined {
  // About the middle of a pixel, so that the patch is read as it is stored.
  const [x1, y1] = [Math.floor(start.x1 / by) + 0.5, Math.floor(start.y1 / by) + 0.5];
  const [fromX, fromY] = [start.x2 / by + x1 - start.x1 / by, start.y2 / by + y1 - start.y1 / by];
  const { width, height, values } = first;
  const isInside = (x: number, y: number): boolean =>
    Math.min(x, y, width - x, height - y) > RADIUS + 1;
  if (!isInside(x1, y1) || !isInside(fromX, fromY)) return undefined;
  for (let i = 0; i < COUNT; i++) {
    const at = (y1 - 0.5 + downOf[i]) * width + x1 - 0.5 + acrossOf[i];
    patch[i] = values[at];
    changes[0][i] = (values[at + 1] - values[at - 1]) / 2;
    changes[1][i] = (values[at + width] - values[at - width]) / 2;
    changes[2][i] = changes[0][i] * acrossOf[i];
    changes[3][i] = changes[0][i] * downOf[i];
  }
  const energy = centre(patch) + 1e-3;
  // A change of contrast is no move.
  for (const change of changes) {
    centre(change);
    const share = product(change, patch) / energy;
    for (let i = 0; i < COUNT; i++) change[i] -= share * patch[i];
  }
  const stiffness = [1e-3, 1e-3, 0.01 * energy, 0.01 * energy];
  const covariance = inverted(
    changes.map((a, i) => changes.map((b, j) => product(a, b) + (i === j ? stiffness[i] : 0))),
  );

  let [x, y, misfit] = [fromX, fromY, Infinity];
  let [xByX, xByY] = [shape[0], shape[2]];
  const [yByX, yByY] = [shape[1], shape[3]];
  for (let step = 0; step < MOST_STEPS; step++) {
    for (let i = 0; i < COUNT; i++) {
      const across = acrossOf[i];
      const down = downOf[i];
      seen[i] = sample(second, x + xByX * across + xByY * down, y + yByX * across + yByY * down);
    }
    const gain = Math.sqrt(energy / (centre(seen) + 1e-3));
    for (let i = 0; i < COUNT; i++) seen[i] = patch[i] - gain * seen[i];
    misfit = product(seen, seen);
    const pulls = changes.map((change) => product(change, seen));
    const moves = covariance.map((row) => dot(row, pulls));
    x += moves[0];
    y += moves[1];
    xByX += moves[2];
    xByY += moves[3];
    if (Math.hypot(moves[0], moves[1]) < 0.004) break;
  }
  if (!(misfit < MOST_MISFIT * energy && Math.hypot(x - fromX, y - fromY) < 3)) return undefined;
  const variance = DEPENDENCE * (misfit / COUNT + 0.02) * covariance[1][1];
  const error = by * Math.sqrt(variance + LEAST_ERROR ** 2);
  return { x1: x1 * by, y1: y1 * by, x2: x * by, y2: y * by, error };
}

/** Follows a match from `level` to finer ones, and keeps the surest. `toSecond` gives its shape. */
export function track(
  [first, second]: Both<readonly Plane[]>,
  match: Match,
  level: number,
  toSecond: Homography,
): Match | undefined {
  const [here, right, below] = [0, 1, 2].map((i) =>
    mapPoint(toSecond, match.x1 + (i & 1), match.y1 + (i >> 1)),
  );
  const shape = [right, below].flatMap(([x, y]) => [x - here[0], y - here[1]]);
  let best: Match | undefined;
  for (let at = level; at >= 0; at--) {
    const found = slide(first[at], second[at], best ?? match, 2 ** at, shape);
    if (!found) break;
    if (!best || found.error < best.error) best = found;
  }
  return best;
}

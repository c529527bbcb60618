import { hashToUnit } from '../core/random.ts';

/** A number from 0 up to 1 for each point of a whole-numbered grid. */
export const speckle = (x: number, y: number, seed = 0): number =>
  hashToUnit(Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(seed + 1, 83492791));

export const mix = (from: number, to: number, share: number): number => from + (to - from) * share;

function smoothNoise(x: number, y: number, seed: number): number {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const ease = (t: number): number => t * t * (3 - 2 * t);
  const row = (at: number) =>
    mix(speckle(left, at, seed), speckle(left + 1, at, seed), ease(x - left));
  return mix(row(top), row(top + 1), ease(y - top));
}

/** Rolling values from 0 to 1, with features about one unit across and finer ones on top. */
export const noise = (x: number, y: number, seed = 0): number =>
  (4 * smoothNoise(x, y, seed) +
    2 * smoothNoise(2 * x, 2 * y, seed + 1) +
    smoothNoise(4 * x, 4 * y, seed + 2)) /
  7;

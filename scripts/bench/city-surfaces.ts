// The colours of the generated town's panels.
import type { Vec3 } from '../../app/core/geometry.ts';
import { noise, speckle } from '../../app/demos/noise.ts';

const SIDE = 64;
export const PANEL_SPLATS = SIDE * SIDE;

/** A panel's splats are in Morton order. This gives the column, and for `index >> 1` the row. */
export function cellOf(index: number): number {
  let bits = index & 0x555;
  bits = (bits | (bits >> 1)) & 0x333;
  bits = (bits | (bits >> 2)) & 0xf0f;
  return (bits | (bits >> 4)) & 0xff;
}

type Paint = (x: number, y: number) => Vec3;

const shaded = ([red, green, blue]: Vec3, by: number): Vec3 => [red * by, green * by, blue * by];

const brick: Paint = (x, y) => {
  const shifted = x + (y & 4);
  if (y % 4 === 0 || shifted % 8 === 0) return [0.78, 0.76, 0.72];
  return shaded([0.8, 0.58, 0.48], 0.85 + 0.25 * speckle((shifted >> 3) & 7, y >> 2));
};

const window: Paint = (x, y) => {
  const inside = Math.min(x - 16, 47 - x, y - 10, 49 - y);
  if (inside < 0) return brick(x, y);
  const isFrame = inside < 2 || x >> 1 === 16 || y >> 1 === 12;
  return isFrame ? [0.95, 0.95, 0.95] : shaded([0.3, 0.42, 0.6], 1.2 - y / SIDE);
};

const paving: Paint = (x, y) =>
  shaded([0.66, 0.64, 0.6], x % 16 && y % 16 ? 0.9 + 0.15 * speckle(x >> 4, y >> 4) : 0.6);

/** For each level, RGB for each splat: the mean of the four that it stands for. */
function levelsOf(paint: Paint): Float32Array[] {
  const finest = Array.from({ length: PANEL_SPLATS }, (_, i) => {
    const [x, y] = [cellOf(i), cellOf(i >> 1)];
    return shaded(paint(x, y), 0.92 + 0.16 * speckle(x, y, 7));
  });
  const levels = [Float32Array.from(finest.flat())];
  for (let finer = levels[0]; finer.length > 3; finer = levels[levels.length - 1]) {
    const coarser = new Float32Array(finer.length / 4);
    finer.forEach((value, at) => (coarser[3 * Math.floor(at / 12) + (at % 3)] += value / 4));
    levels.push(coarser);
  }
  return levels;
}

export const SURFACES = {
  brick: levelsOf(brick),
  window: levelsOf(window),
  paving: levelsOf(paving),
  road: levelsOf((x, y) => shaded([0.27, 0.27, 0.29], 0.8 + 0.4 * speckle(x, y))),
  grass: levelsOf((x, y) => shaded([0.3, 0.5, 0.18], 0.7 + 0.6 * noise(x / 3, y / 3))),
  roof: levelsOf((x, y) =>
    shaded([0.45, 0.3, 0.27], y % 8 ? 0.9 + 0.2 * speckle(x >> 3, y >> 3) : 0.6),
  ),
};

export type Surface = keyof typeof SURFACES;

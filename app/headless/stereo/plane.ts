// One channel of a picture, in floats from 0 to 255. A pixel's middle is at half coordinates.
import type { Bitmap } from '../../core/colour.ts';
import type { Size } from '../../core/geometry.ts';

export interface Plane extends Size {
  readonly values: Float32Array;
}

export type Both<T> = readonly [first: T, second: T];

export const both = <T>(make: (eye: 0 | 1) => T): Both<T> => [make(0), make(1)];

export const blankPlane = ({ width, height }: Size): Plane => ({
  width,
  height,
  values: new Float32Array(width * height),
});

export const LUMA = [0.299, 0.587, 0.114] as const;

/** A weighted sum of the colours, with each square of `by` pixels averaged. Alpha is ignored. */
export function planeOf(
  { width, height, pixels }: Bitmap,
  weights: readonly number[],
  by = 1,
): Plane {
  const plane = blankPlane({ width: Math.floor(width / by), height: Math.floor(height / by) });
  const { values } = plane;
  const [red, green, blue] = weights.map((weight) => weight / (by * by));
  for (let y = 0; y < plane.height * by; y++) {
    const row = Math.floor(y / by) * plane.width;
    for (let x = 0, i = 4 * y * width; x < plane.width; x++) {
      let sum = 0;
      for (const end = i + 4 * by; i < end; i += 4)
        sum += red * pixels[i] + green * pixels[i + 1] + blue * pixels[i + 2];
      values[row + x] += sum;
    }
  }
  return plane;
}

/** By 1 2 1 along each axis. */
export function blurred(plane: Plane): Plane {
  const { width, height, values: from } = plane;
  const result = blankPlane(plane);
  const { values } = result;
  for (let y = 0; y < height; y++) {
    const [up, row, down] = [Math.max(y - 1, 0), y, Math.min(y + 1, height - 1)].map(
      (each) => each * width,
    );
    let here = from[up] + 2 * from[row] + from[down];
    let before = here;
    for (let x = 0; x < width; x++) {
      const right = x + 1 < width ? x + 1 : x;
      const next = from[up + right] + 2 * from[row + right] + from[down + right];
      values[row + x] = (before + 2 * here + next) / 16;
      before = here;
      here = next;
    }
  }
  return result;
}

function halved({ width, height, values: from }: Plane): Plane {
  const half = blankPlane({ width: width >> 1, height: height >> 1 });
  for (let y = 0, to = 0; y < half.height; y++) {
    for (let x = 0, i = 2 * y * width; x < half.width; x++, i += 2)
      half.values[to++] = (from[i] + from[i + 1] + from[i + width] + from[i + width + 1]) / 4;
  }
  return half;
}

const LEAST_SIDE = 8;

/** The picture's brightness, at each halving of its size. Smooth, so that it interpolates well. */
export function pyramidOf(picture: Bitmap): Plane[] {
  const levels = [blurred(planeOf(picture, LUMA))];
  for (let last = levels[0]; Math.min(last.width, last.height) >= 2 * LEAST_SIDE;)
    levels.push((last = blurred(halved(last))));
  return levels;
}

/** Bilinear, and clamped to the edge. */
export function sample({ width, height, values }: Plane, atX: number, atY: number): number {
  const x = Math.min(Math.max(atX - 0.5, 0), width - 1.001);
  const y = Math.min(Math.max(atY - 0.5, 0), height - 1.001);
  const column = x | 0;
  const row = y | 0;
  const i = row * width + column;
  const above = values[i] + (values[i + 1] - values[i]) * (x - column);
  const below = values[i + width] + (values[i + width + 1] - values[i + width]) * (x - column);
  return above + (below - above) * (y - row);
}

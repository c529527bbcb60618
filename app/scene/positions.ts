// Measures sets of points, given as x, y, z in a flat array.
import { vector, type Box, type Vec3 } from '../core/geometry.ts';
import { hashToUnit } from '../core/random.ts';

type Coordinates = Float32Array | Float64Array;

export const mapAxes = (value: (axis: number) => number): Vec3 => [value(0), value(1), value(2)];

export function boundsOf(positions: Coordinates, origin = vector()): Box {
  if (positions.length === 0) return { min: [...origin], max: [...origin] };
  const extreme = (axis: number, sign: number): number => {
    let most = -Infinity;
    for (let i = axis; i < positions.length; i += 3) most = Math.max(most, sign * positions[i]);
    return origin[axis] + sign * most;
  };
  return { min: mapAxes((axis) => extreme(axis, -1)), max: mapAxes((axis) => extreme(axis, 1)) };
}

const SAMPLE_SIZE = 4096;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** The i-th of `size` indices below `count`, or simply i if that is all of them. */
export const sampleIndex = (i: number, size: number, count: number): number =>
  count <= size ? i : Math.floor(((i * GOLDEN_RATIO) % 1) * count);

/** A few thousand of the points, picked so as not to fall in step with rows in their order. */
export function samplePoints(positions: Coordinates, keeps?: (index: number) => boolean): Vec3[] {
  const count = positions.length / 3;
  const pointAt = (index: number): Vec3 => mapAxes((axis) => positions[index * 3 + axis]);
  if (keeps) return Array.from(sampleIndices(count, SAMPLE_SIZE, keeps).indices, pointAt);
  return Array.from({ length: Math.min(count, SAMPLE_SIZE) }, (_, i) =>
    pointAt(sampleIndex(i, SAMPLE_SIZE, count)),
  );
}

/** Looking through more than this for the few that a crop keeps would be felt. */
const MOST_TRIES = 2 ** 20;

const areCoprime = (a: number, b: number): boolean => (b === 0 ? a === 1 : areCoprime(b, a % b));

/** Up to `size` of the indices that `keeps` passes, and how many of those each stands for. */
export function sampleIndices(
  count: number,
  size: number,
  keeps?: (index: number) => boolean,
): { indices: Uint32Array; standsFor: number } {
  // A stride with no factor in common with the count comes to every index once.
  let stride = Math.ceil(GOLDEN_RATIO * count);
  while (count > 0 && !areCoprime(count, stride)) stride++;
  const indices = new Uint32Array(Math.min(count, size));
  const most = Math.min(count, MOST_TRIES);
  let [found, tries] = [0, 0];
  for (let index = 0; tries < most && found < size; tries++, index = (index + stride) % count)
    if (!keeps || keeps(index)) indices[found++] = index;
  return { indices: indices.subarray(0, found), standsFor: count / tries };
}

/** By Hoare's selection, since framing takes dozens of these. */
export function quantile(values: ArrayLike<number>, fraction: number): number {
  const all = new Float64Array(values);
  for (let i = 0; i < all.length; i++) if (Number.isNaN(all[i])) all[i] = Infinity;
  const wanted = Math.round(fraction * (all.length - 1));
  for (let first = 0, last = all.length - 1; first < last;) {
    const pivot = all[first + Math.floor(hashToUnit(first + last) * (last - first))];
    let [low, high] = [first, last];
    while (low <= high) {
      while (all[low] < pivot) low++;
      while (all[high] > pivot) high--;
      if (low > high) break;
      const held = all[low];
      all[low++] = all[high];
      all[high--] = held;
    }
    if (high < wanted) first = low;
    if (wanted < low) last = high;
  }
  return all.length ? all[wanted] : 0;
}

export const quantilePoint = (points: readonly Vec3[], fraction: number): Vec3 =>
  mapAxes((axis) =>
    quantile(
      points.map((point) => point[axis]),
      fraction,
    ),
  );

/** In whole numbers, so that a scene already around the origin keeps its coordinates. */
export function originAmong(points: readonly Vec3[]): Vec3 {
  const middle = quantilePoint(points, 0.5);
  return mapAxes((axis) => Math.round(middle[axis] / 16) * 16 + 0);
}

/** Fills `offsets` with float32 offsets from an origin among the points, which it returns. */
export function recentre(positions: Float64Array, offsets: Float32Array): Vec3 {
  const origin = originAmong(samplePoints(positions));
  for (let i = 0; i < positions.length; i++) offsets[i] = positions[i] - origin[i % 3];
  return origin;
}

export const cornersOf = ({ min, max }: Box): Vec3[] =>
  Array.from({ length: 8 }, (_, i) => mapAxes((k) => ((i >> k) & 1 ? max : min)[k]));

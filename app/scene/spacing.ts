import { quantile, sampleIndex } from './positions.ts';

const SAMPLE_SIZE = 2 ** 15;
const PROBES = 128;
const NEIGHBOURS = 6;

/** The squared distance from one of the points to its NEIGHBOURS-th nearest, or to its farthest. */
function neighbourhoodOf(points: Float32Array, probe: number): number {
  const nearest = new Float64Array(NEIGHBOURS).fill(Infinity);
  const [x, y, z] = points.subarray(probe * 3, probe * 3 + 3);
  for (let at = 0; at < points.length; at += 3) {
    const squared = (points[at] - x) ** 2 + (points[at + 1] - y) ** 2 + (points[at + 2] - z) ** 2;
    if (squared === 0 || squared >= nearest[NEIGHBOURS - 1]) continue;
    nearest[NEIGHBOURS - 1] = squared;
    nearest.sort();
  }
  return nearest.findLast(Number.isFinite) ?? Infinity;
}

/**
 * The usual distance between neighbouring points, taking them to lie on surfaces. It is measured
 * on a sample, whose density is a known share of the cloud's. Infinite if the points are all one.
 */
export function estimateSpacing(positions: Float32Array): number {
  const count = positions.length / 3;
  const size = Math.min(count, SAMPLE_SIZE);
  const sample = new Float32Array(size * 3);
  for (let i = 0; i < size; i++) {
    const point = sampleIndex(i, size, count);
    for (let axis = 0; axis < 3; axis++) sample[i * 3 + axis] = positions[point * 3 + axis];
  }
  const neighbourhoods = Array.from({ length: Math.min(size, PROBES) }, (_, i) =>
    neighbourhoodOf(sample, sampleIndex(i, PROBES, size)),
  );
  const areaOfEach = (Math.PI * quantile(neighbourhoods, 0.5)) / NEIGHBOURS;
  return Math.sqrt((areaOfEach * size) / count);
}

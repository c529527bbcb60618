// Puts neighbours together. A Morton sort does the coarse work in two passes. Its curve jumps, so
// each run of it is then halved again and again across its widest spread, as in a k-d tree.
import type { Job } from '../../core/job.ts';
import { inBatches, partOf } from '../batches.ts';
import { quantilePoint, samplePoints } from '../positions.ts';
import { BRANCHES, CLUSTER } from './tree.ts';

const ACTIVITY = 'Ordering';
const DIGIT_BITS = 15;
const CELLS = 2 ** 10;

/** Ten bits, with two zeros after each. */
const SPREAD = Int32Array.from({ length: CELLS }, (_, cell) =>
  parseInt([...cell.toString(2)].join('00'), 2),
);

function toStarts(counts: Uint32Array): void {
  for (let digit = 0, sum = 0; digit < counts.length; digit++)
    counts[digit] = (sum += counts[digit]) - counts[digit];
}

export async function mortonOrder(positions: Float32Array, job: Job): Promise<Uint32Array> {
  const count = positions.length / 3;
  const sample = samplePoints(positions);
  const [low, middle, high] = [0.1, 0.5, 0.9].map((share) => quantilePoint(sample, share));
  const spread = Math.max(...high.map((value, k) => value - low[k])) / 2 || 1;
  // The grid coarsens outwards without end, so that a far stray costs the rest no precision.
  const bitsOf = (offset: number): number =>
    SPREAD[((CELLS / 2 - 0.01) * (1 + offset / (spread + Math.abs(offset)))) | 0];

  const mask = 2 ** DIGIT_BITS - 1;
  const [lowPlaces, highPlaces] = [new Uint32Array(mask + 1), new Uint32Array(mask + 1)];
  const keys = new Uint32Array(count);
  await inBatches(count, partOf(job, 0, 3), ACTIVITY, (first, end) => {
    for (let i = first; i < end; i++) {
      let key = 0;
      for (let k = 0; k < 3; k++) key |= bitsOf(positions[3 * i + k] - middle[k]) << k;
      keys[i] = key;
      lowPlaces[key & mask]++;
      highPlaces[key >> DIGIT_BITS]++;
    }
  });
  [lowPlaces, highPlaces].forEach(toStarts);

  const [indices, highs] = [new Uint32Array(count), new Uint16Array(count)];
  await inBatches(count, partOf(job, 1, 3), ACTIVITY, (first, end) => {
    for (let i = first; i < end; i++) {
      const place = lowPlaces[keys[i] & mask]++;
      indices[place] = i;
      highs[place] = keys[i] >> DIGIT_BITS;
    }
  });
  const order = keys;
  await inBatches(count, partOf(job, 2, 3), ACTIVITY, (first, end) => {
    for (let i = first; i < end; i++) order[highPlaces[highs[i]]++] = indices[i];
  });
  return order;
}

/** A whole subtree, which fits in a processor's cache. */
export const RUN = CLUSTER * BRANCHES ** 3;
/** A member's x, y, z and reach. Large splats are kept apart, or each cluster would reach far. */
export const COORDINATES = 4;
/** Reach widens a cluster on both sides, so twice as much. This weighs its variance. */
const REACH_WEIGHT = 4;
const BINS = 64;
const SAMPLES = 48;

/** The members of one run. `members` is their order. */
export class Run {
  readonly coordinates = new Float32Array(COORDINATES * RUN);
  readonly members = new Uint16Array(RUN);
  private readonly spare = new Uint16Array(RUN);
  private readonly bins = new Uint8Array(RUN);
  private readonly places = new Uint32Array(BINS);

  /** Until the parts are clusters. Each cut falls between whole subtrees. */
  halve(first: number, end: number): void {
    if (end - first <= CLUSTER) return;
    this.sortAcross(first, end);
    const middle = first + 2 ** (31 - Math.clz32(end - first - 1));
    this.halve(first, middle);
    this.halve(middle, end);
  }

  /** Roughly, and finely only within a deviation of the mean, where the median always lies. */
  private sortAcross(first: number, end: number): void {
    const { coordinates, members, spare, bins, places } = this;
    let axis = 0;
    let mean = 0;
    let variance = 0;
    let widest = -1;
    for (let k = 0; k < COORDINATES; k++) {
      const base = coordinates[COORDINATES * members[first] + k];
      let sum = 0;
      let squares = 0;
      for (let i = 0; i < SAMPLES; i++) {
        const member = members[first + ((((end - first) * i) / SAMPLES) | 0)];
        const offset = coordinates[COORDINATES * member + k] - base;
        sum += offset / SAMPLES;
        squares += (offset * offset) / SAMPLES;
      }
      const spread = (squares - sum * sum) * (k === 3 ? REACH_WEIGHT : 1);
      if (spread <= widest) continue;
      widest = spread;
      axis = k;
      mean = base + sum;
      variance = squares - sum * sum;
    }
    const perUnit = BINS / 2.5 / Math.sqrt(variance + 1e-60);
    places.fill(0);
    for (let i = first; i < end; i++) {
      const bin = (coordinates[COORDINATES * members[i] + axis] - mean) * perUnit + BINS / 2;
      places[(bins[i] = Math.max(0, Math.min(BINS - 1, bin)) | 0)]++;
    }
    toStarts(places);
    for (let i = first; i < end; i++) spare[first + places[bins[i]]++] = members[i];
    for (let i = first; i < end; i++) members[i] = spare[i];
  }
}

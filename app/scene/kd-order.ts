// Splitting points again and again across their longest side keeps neighbours together, however
// unevenly they are spread. The splits are a k-d tree whose shape follows from the count alone.
import { checkpoint, type Job } from '../core/job.ts';
import { BATCH } from './batches.ts';

export interface KdOrder {
  /** The points' indices. Each run of `leaf` of them lies close together. */
  readonly order: Uint32Array;
  readonly leaf: number;
  /** For the split before each leaf but the first: across which axis it is, and where. */
  readonly axes: Uint8Array;
  readonly planes: Float32Array;
}

/** Where the tree splits its run of the order from `first` up to `end`, which exceeds a leaf. */
export const splitOf = (first: number, end: number, leaf: number): number =>
  first + Math.ceil((end - first) / 2 / leaf) * leaf;

const SIDE_SAMPLES = 48;

function longestSide(
  points: Float32Array,
  dimensions: number,
  order: Uint32Array,
  first: number,
  end: number,
): number {
  const step = Math.ceil((end - first) / SIDE_SAMPLES);
  let longest = 0;
  for (let axis = 0, length = 0; axis < dimensions; axis++) {
    let least = Infinity;
    let most = -Infinity;
    for (let i = first; i < end; i += step) {
      const value = points[order[i] * dimensions + axis];
      if (value < least) least = value;
      if (value > most) most = value;
    }
    if (most - least <= length) continue;
    length = most - least;
    longest = axis;
  }
  return longest;
}

/** Hoare's selection: reorders both arrays so that no key before `split` exceeds one after it. */
function partition(
  keys: Float32Array,
  items: Uint32Array,
  first: number,
  split: number,
  end: number,
): void {
  for (let low = first, high = end - 1; low < high;) {
    const pivot = keys[split];
    let i = low;
    let j = high;
    while (i <= j) {
      while (keys[i] < pivot) i++;
      while (keys[j] > pivot) j--;
      if (i > j) break;
      const key = keys[i];
      const item = items[i];
      keys[i] = keys[j];
      items[i++] = items[j];
      keys[j] = key;
      items[j--] = item;
    }
    if (j < split) low = i;
    if (split < i) high = j;
  }
}

export async function kdOrder(
  points: Float32Array,
  leaf: number,
  job: Job,
  dimensions = 3,
): Promise<KdOrder> {
  const order = new Uint32Array(points.length / dimensions);
  for (let i = 0; i < order.length; i++) order[i] = i;
  const keys = new Float32Array(order.length);
  const axes = new Uint8Array(Math.ceil(order.length / leaf));
  const planes = new Float32Array(axes.length);

  const divide = (first: number, end: number): number => {
    const axis = longestSide(points, dimensions, order, first, end);
    for (let i = first; i < end; i++) keys[i] = points[order[i] * dimensions + axis];
    const split = splitOf(first, end, leaf);
    partition(keys, order, first, split, end);
    axes[split / leaf] = axis;
    planes[split / leaf] = keys[split];
    return split;
  };
  const orderAtOnce = (first: number, end: number): void => {
    if (end - first <= leaf) return;
    const split = divide(first, end);
    orderAtOnce(first, split);
    orderAtOnce(split, end);
  };
  const orderWithPauses = async (first: number, end: number): Promise<void> => {
    if (end - first <= Math.max(leaf, BATCH)) return orderAtOnce(first, end);
    const split = divide(first, end);
    await checkpoint(job, 'Sorting', first / order.length);
    await orderWithPauses(first, split);
    await orderWithPauses(split, end);
  };
  await orderWithPauses(0, order.length);
  return { order, leaf, axes, planes };
}

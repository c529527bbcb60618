// A compressed PLY is only as precise as its chunks are small. Splitting the splats again and
// again across their longest side keeps neighbours together, however unevenly they are spread.
import { checkpoint, type Job } from '../../core/job.ts';
import { BATCH } from '../../scene/batches.ts';
import { CHUNK_SPLATS } from './compressed.ts';

const SIDE_SAMPLES = 48;

function longestSide(positions: Float32Array, splats: Uint32Array): number {
  const step = Math.ceil(splats.length / SIDE_SAMPLES);
  const sides = [0, 1, 2].map((axis) => {
    let [least, most] = [Infinity, -Infinity];
    for (let i = 0; i < splats.length; i += step) {
      least = Math.min(least, positions[splats[i] * 3 + axis]);
      most = Math.max(most, positions[splats[i] * 3 + axis]);
    }
    return most - least;
  });
  return sides.indexOf(Math.max(...sides));
}

/** Hoare's selection: reorders both arrays so that no key before `split` exceeds one after it. */
function partition(keys: Float32Array, splats: Uint32Array, split: number): void {
  for (let low = 0, high = keys.length - 1; low < high;) {
    const pivot = keys[split];
    let i = low;
    let j = high;
    while (i <= j) {
      while (keys[i] < pivot) i++;
      while (keys[j] > pivot) j--;
      if (i > j) break;
      const key = keys[i];
      const splat = splats[i];
      keys[i] = keys[j];
      splats[i++] = splats[j];
      keys[j] = key;
      splats[j--] = splat;
    }
    if (j < split) low = i;
    if (split < i) high = j;
  }
}

/** The splats' indices, in an order in which each run of CHUNK_SPLATS lies close together. */
export async function chunkOrder(positions: Float32Array, job: Job): Promise<Uint32Array> {
  const order = new Uint32Array(positions.length / 3);
  for (let i = 0; i < order.length; i++) order[i] = i;
  const keys = new Float32Array(order.length);

  const pending = [order];
  for (let splats = pending.pop(); splats; splats = pending.pop()) {
    if (splats.length <= CHUNK_SPLATS) continue;
    const axis = longestSide(positions, splats);
    for (let i = 0; i < splats.length; i++) keys[i] = positions[splats[i] * 3 + axis];
    const split = Math.ceil(splats.length / 2 / CHUNK_SPLATS) * CHUNK_SPLATS;
    partition(keys.subarray(0, splats.length), splats, split);
    pending.push(splats.subarray(split), splats.subarray(0, split));
    if (splats.length > BATCH)
      await checkpoint(job, 'Sorting', splats.byteOffset / order.byteLength);
  }
  return order;
}

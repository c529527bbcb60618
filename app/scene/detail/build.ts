// Measures the tree of a scene's clusters.
import type { Job } from '../../core/job.ts';
import { inBatches, partOf } from '../batches.ts';
import { COORDINATES, mortonOrder, Run, RUN } from './order.ts';
import { Bound, CLUSTER, endOfChildren, firstChild, levelsFor, type Tree } from './tree.ts';

/** Splats have all three. */
export interface Members {
  readonly positions: Float32Array;
  readonly scales?: Float32Array;
  readonly opacities?: Float32Array;
}

/** By opacity in 255ths: how many standard deviations out a splat fades from view, and a little. */
const DEVIATIONS = Float32Array.from(
  { length: 256 },
  (_, level) => 1.01 * Math.sqrt(2 * Math.log(Math.min(level + 1, 255))),
);

export const MOST_DEVIATIONS = DEVIATIONS[255];

export function reachOf({ scales, opacities }: Members, index: number): number {
  if (!scales || !opacities) return 0;
  const largest = Math.max(scales[3 * index], scales[3 * index + 1], scales[3 * index + 2]);
  return largest * DEVIATIONS[Math.min(Math.max(255 * opacities[index], 0), 255) | 0];
}

function boundLeaf({ coordinates, members }: Run, first: number, end: number, out: Float32Array) {
  for (let k = 0; k < COORDINATES; k++) {
    let low = Infinity;
    let high = -Infinity;
    for (let i = first; i < end; i++) {
      const value = coordinates[COORDINATES * members[i] + k];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    if (k < 3) out[Bound.min + k] = low;
    out[Bound.max + k] = high;
  }
}

/** Until splats are merged, a node's error goes by its size alone. */
function boundParent(tree: Tree, node: number, level: number): void {
  const { bounds } = tree;
  const at = Bound.end * node;
  const first = firstChild(tree, node, level);
  bounds.copyWithin(at, Bound.end * first, Bound.end * (first + 1));
  for (let child = first + 1; child < endOfChildren(tree, node, level); child++) {
    for (let k = 0; k <= Bound.reach; k++) {
      const extreme = k < Bound.max ? Math.min : Math.max;
      bounds[at + k] = extreme(bounds[at + k], bounds[Bound.end * child + k]);
    }
  }
  let squared = 0;
  for (let k = at; k < at + 3; k++) squared += (bounds[k + Bound.max] - bounds[k + Bound.min]) ** 2;
  bounds[at + Bound.error] = Math.sqrt(squared) / 64;
}

/** In a file of no order every node is as large as the scene, yet four of them are still finer than one. */
function narrowErrors(tree: Tree): void {
  const { levels, bounds } = tree;
  for (let level = levels.length - 2; level > 1; level--) {
    for (let node = levels[level]; node < levels[level + 1]; node++) {
      const most = bounds[Bound.end * node + Bound.error] / 2;
      for (
        let child = firstChild(tree, node, level);
        child < endOfChildren(tree, node, level);
        child++
      )
        bounds[Bound.end * child + Bound.error] = Math.min(
          bounds[Bound.end * child + Bound.error],
          most,
        );
    }
  }
}

/** In spatial order, a cluster is small whatever order the file has. */
export async function buildTree(scene: Members, isSpatial: boolean, job: Job = {}): Promise<Tree> {
  const { positions } = scene;
  const count = positions.length / 3;
  const order = isSpatial ? await mortonOrder(positions, partOf(job, 0, 2)) : undefined;
  const levels = levelsFor(count);
  const bounds = new Float32Array(Bound.end * levels[levels.length - 1]);
  const [run, indices, leaf] = [new Run(), new Uint32Array(RUN), new Float32Array(Bound.end)];
  const { coordinates, members } = run;

  const measureRun = (start: number, length: number): void => {
    for (let i = 0; i < length; i++) {
      const index = (indices[i] = order ? order[start + i] : start + i);
      for (let k = 0; k < 3; k++) coordinates[COORDINATES * i + k] = positions[3 * index + k];
      coordinates[COORDINATES * i + 3] = reachOf(scene, index);
      members[i] = i;
    }
    if (order) {
      run.halve(0, length);
      for (let i = 0; i < length; i++) order[start + i] = indices[members[i]];
    }
    for (let first = 0; first < length; first += CLUSTER) {
      boundLeaf(run, first, Math.min(first + CLUSTER, length), leaf);
      bounds.set(leaf, (Bound.end * (start + first)) / CLUSTER);
    }
  };
  await inBatches(count, order ? partOf(job, 1, 2) : job, 'Ordering', (first, end) => {
    for (let start = first; start < end; start += RUN)
      measureRun(start, Math.min(RUN, end - start));
  });

  const tree = { count, order, levels, bounds };
  for (let level = 1; level < levels.length - 1; level++)
    for (let node = levels[level]; node < levels[level + 1]; node++) boundParent(tree, node, level);
  if (!order) narrowErrors(tree);
  return tree;
}

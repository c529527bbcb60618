// Finds each splat's nearest others. Size is a fourth dimension, since a large splat is best merged
// with another large one, however many small ones lie between.
import type { Job } from '../../core/job.ts';
import { inBatches, partOf } from '../batches.ts';
import { kdOrder, splitOf, type KdOrder } from '../kd-order.ts';
import type { SplatScene } from '../splats.ts';
import { sizeOf } from './blobs.ts';

export const NEIGHBOURS = 4;
export const NONE = -1;
const LEAF = 8;
const SIZE_WEIGHT = 0.6;
/** A stray, to which all points are about as far, would otherwise look at every one. */
const MOST_LEAVES = 16;
/** A side of a split is skipped unless it may hold a point this much nearer, in squared distance. */
const WORTHWHILE = 2;

function pointsOf(scene: SplatScene, order?: Uint32Array): Float32Array {
  const points = new Float32Array(scene.count * 4);
  for (let i = 0; i < scene.count; i++) {
    const splat = order ? order[i] : i;
    for (let k = 0; k < 3; k++) points[i * 4 + k] = scene.positions[splat * 3 + k];
    points[i * 4 + 3] = SIZE_WEIGHT * sizeOf(scene, splat);
  }
  return points;
}

class Search {
  readonly found: Int32Array;
  private readonly distances = new Float64Array(NEIGHBOURS);
  private leavesLeft = 0;

  constructor(
    private readonly points: Float32Array,
    private readonly tree: KdOrder,
  ) {
    this.found = new Int32Array(tree.order.length * NEIGHBOURS).fill(NONE);
  }

  around(point: number): void {
    for (let k = 0; k < NEIGHBOURS; k++) this.distances[k] = Infinity;
    this.leavesLeft = MOST_LEAVES;
    this.visit(point, 0, this.tree.order.length);
  }

  private visit(point: number, first: number, end: number): void {
    if (end - first <= LEAF) return this.compare(point, first, end);
    const { axes, planes } = this.tree;
    const split = splitOf(first, end, LEAF);
    const past = this.points[point * 4 + axes[split / LEAF]] - planes[split / LEAF];
    const isBefore = point >= first && point < end ? point < split : past < 0;
    this.visit(point, isBefore ? first : split, isBefore ? split : end);
    if (this.leavesLeft > 0 && WORTHWHILE * past * past < this.distances[NEIGHBOURS - 1])
      this.visit(point, isBefore ? split : first, isBefore ? end : split);
  }

  private compare(point: number, first: number, end: number): void {
    const { points, distances, found } = this;
    const list = point * NEIGHBOURS;
    const x = points[point * 4];
    const y = points[point * 4 + 1];
    const z = points[point * 4 + 2];
    const w = points[point * 4 + 3];
    this.leavesLeft--;
    for (let other = first; other < end; other++) {
      const dx = points[other * 4] - x;
      const dy = points[other * 4 + 1] - y;
      const dz = points[other * 4 + 2] - z;
      const dw = points[other * 4 + 3] - w;
      const distance = dx * dx + dy * dy + dz * dz + dw * dw;
      if (distance >= distances[NEIGHBOURS - 1] || other === point) continue;
      let place = NEIGHBOURS - 1;
      for (; place > 0 && distances[place - 1] > distance; place--) {
        distances[place] = distances[place - 1];
        found[list + place] = found[list + place - 1];
      }
      distances[place] = distance;
      found[list + place] = other;
    }
  }
}

/** `neighbours` has NEIGHBOURS places in `order` for each place in it, or fewer and then NONE. */
export async function findNeighbours(scene: SplatScene, job: Job) {
  const tree = await kdOrder(pointsOf(scene), LEAF, partOf(job, 0, 2), 4);
  const search = new Search(pointsOf(scene, tree.order), tree);
  await inBatches(scene.count, partOf(job, 1, 2), 'Finding neighbours', (first, end) => {
    for (let point = first; point < end; point++) search.around(point);
  });
  return { tree, neighbours: search.found };
}

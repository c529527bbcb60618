// The tree of a streamed SOG scene. The finest level chooses its planes, and every level is cut by them.
import type { Job } from '../../core/job.ts';
import { inBatches } from '../../scene/batches.ts';
import { splitOf, type KdOrder } from '../../scene/kd-order.ts';
import type { SplatScene } from '../../scene/splats.ts';

export interface Bound {
  readonly min: number[];
  readonly max: number[];
}

export interface Leaf {
  readonly bound: Bound;
  /** By level. A level that has no splats here is left out. */
  readonly lods: Record<number, { file: number; offset: number; count: number }>;
}

export type Region = Leaf | { readonly bound: Bound; readonly children: Region[] };

export const emptyLeaf = (): Leaf => ({
  bound: { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] },
  lods: {},
});

/** For each leaf, the splats whose centres it holds. */
export async function splatsByLeaf(
  { positions, count }: SplatScene,
  { order, leaf, axes, planes }: KdOrder,
  job: Job,
): Promise<Uint32Array[]> {
  const homes = new Uint32Array(count);
  const counts = new Uint32Array(axes.length);
  await inBatches(count, job, 'Sorting', (firstSplat, endSplat) => {
    for (let splat = firstSplat; splat < endSplat; splat++) {
      let first = 0;
      for (let end = order.length; end - first > leaf;) {
        const split = splitOf(first, end, leaf);
        if (positions[splat * 3 + axes[split / leaf]] < planes[split / leaf]) end = split;
        else first = split;
      }
      counts[(homes[splat] = first / leaf)]++;
    }
  });
  const lists = Array.from(counts, (length) => new Uint32Array(length));
  for (let splat = count - 1; splat >= 0; splat--)
    lists[homes[splat]][--counts[homes[splat]]] = splat;
  return lists;
}

/** Widens `bound` to hold each splat out to its largest standard deviation. */
export function enclose({ min, max }: Bound, { count, positions, scales, origin }: SplatScene) {
  for (let at = 0; at < count * 3; at += 3) {
    const size = Math.max(scales[at], scales[at + 1], scales[at + 2]);
    for (let k = 0; k < 3; k++) {
      min[k] = Math.min(min[k], origin[k] + positions[at + k] - size);
      max[k] = Math.max(max[k], origin[k] + positions[at + k] + size);
    }
  }
}

/** The same splits as those of the k-d tree, less the leaves that are empty. */
export function treeOf(leaves: readonly Leaf[]): Region | undefined {
  if (leaves.length === 1) return Object.keys(leaves[0].lods).length > 0 ? leaves[0] : undefined;
  const split = splitOf(0, leaves.length, 1);
  const [a, b] = [treeOf(leaves.slice(0, split)), treeOf(leaves.slice(split))];
  if (!a || !b) return a ?? b;
  const bound = {
    min: a.bound.min.map((least, k) => Math.min(least, b.bound.min[k])),
    max: a.bound.max.map((most, k) => Math.max(most, b.bound.max[k])),
  };
  return { bound, children: [a, b] };
}

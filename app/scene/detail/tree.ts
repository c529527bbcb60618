// Splats and points are culled, sent to the device and drawn in clusters of neighbours. Clusters
// are the leaves of a tree, and each node above them stands for its four children with one more.
import type { SplatScene } from '../splats.ts';

/** A workgroup of a shader takes one. */
export const CLUSTER = 128;
export const BRANCHES = 4;

/** Where each of a node's numbers lies. Its box holds centres, and what is drawn reaches beyond. */
export const Bound = { min: 0, max: 3, reach: 6, error: 7, end: 8 } as const;

/** Plain data, so that a thread can build it. */
export interface Tree {
  readonly count: number;
  /** The file's indices in the order of the leaves. Left out, that is the file's own order. */
  readonly order?: Uint32Array;
  /** The first node of each level from the leaves up, and then the number of nodes. */
  readonly levels: readonly number[];
  readonly bounds: Float32Array;
}

/** A cluster of splats for each node above the leaves. */
export interface Merged {
  readonly splats: SplatScene;
  /** For each, the heaviest of the file's splats in it. It is deleted or selected if that one is. */
  readonly sources: Uint32Array;
  /** The tree's, with the reaches and errors of these splats. */
  readonly bounds: Float32Array;
}

export const clustersIn = (count: number): number => Math.ceil(count / CLUSTER);

export function levelsFor(count: number): number[] {
  const levels = [0];
  for (let nodes = Math.max(clustersIn(count), 1); ; nodes = Math.ceil(nodes / BRANCHES)) {
    levels.push(levels[levels.length - 1] + nodes);
    if (nodes === 1) return levels;
  }
}

export const rootOf = ({ levels }: Tree): number => levels[levels.length - 1] - 1;

export function levelOf({ levels }: Tree, node: number): number {
  let level = 0;
  while (node >= levels[level + 1]) level++;
  return level;
}

export const firstChild = ({ levels }: Tree, node: number, level: number): number =>
  levels[level - 1] + BRANCHES * (node - levels[level]);

export const endOfChildren = (tree: Tree, node: number, level: number): number =>
  Math.min(firstChild(tree, node, level) + BRANCHES, tree.levels[level]);

/**
 * Fills `indices` with a leaf's members, or with an even sample of those under a higher node.
 * Returns how many.
 */
export function sampleOf(tree: Tree, node: number, indices: Uint32Array): number {
  const { order, count, levels } = tree;
  const level = levelOf(tree, node);
  const stride = BRANCHES ** level;
  let taken = 0;
  for (let at = (node - levels[level]) * CLUSTER * stride; at < count; at += stride) {
    indices[taken++] = order ? order[at] : at;
    if (taken === CLUSTER) break;
  }
  return taken;
}

/** A tree with the splats or points that it is of. */
export class Piece<Of = unknown> {
  merged?: Merged;
  /** For each node, its place in the device's pool, or -1. */
  readonly places: Int32Array;
  /** For each node, how much under it is still drawn from this piece. Left out, all is. */
  live?: Int32Array;

  constructor(
    readonly scene: Of,
    readonly tree: Tree,
    /** Turns an index in this piece into that of its state, which also orders it among ties. */
    readonly sourceOf: (index: number) => number = (index) => index,
  ) {
    this.places = new Int32Array(rootOf(tree) + 1).fill(-1);
  }
}

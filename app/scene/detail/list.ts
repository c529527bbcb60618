import type { Piece } from './tree.ts';

/** Keys are the bits of positive floats. */
export const NO_LEAST_KEY = 0;
export const NO_END_KEY = 0x7fffffff;

/** Clusters to draw together, in parallel arrays that are never shortened: a frame makes no garbage. */
export class ClusterList<Of = unknown> {
  length = 0;
  readonly objects: number[] = [];
  readonly pieces: (Piece<Of> | undefined)[] = [];
  readonly nodes: number[] = [];
  /** Below 1 while a node gives way to its children. */
  readonly weights: number[] = [];
  /** Whether most of its members are likely to show. It is only a hint. */
  readonly arePlain: boolean[] = [];
  /** Only the members whose keys lie in this range are drawn. */
  readonly leastKeys: number[] = [];
  readonly endKeys: number[] = [];

  clear(): void {
    // Or they would keep pieces that a stream has let go.
    this.pieces.fill(undefined, 0, this.length);
    this.length = 0;
  }

  /** Returns its place. */
  add(object: number, piece: Piece<Of> | undefined, node: number, weight = 1): number {
    const at = this.length++;
    this.objects[at] = object;
    this.pieces[at] = piece;
    this.nodes[at] = node;
    this.weights[at] = weight;
    this.arePlain[at] = false;
    this.leastKeys[at] = NO_LEAST_KEY;
    this.endKeys[at] = NO_END_KEY;
    return at;
  }
}

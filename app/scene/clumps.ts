import type { Job } from '../core/job.ts';
import { inBatches } from './batches.ts';
import type { CellTable } from './cell-table.ts';

/** Half of a cell's 26 neighbours. The others have it for one of theirs. */
const NEIGHBOURS = Int8Array.from(
  Array.from({ length: 13 }, (_, i) => [i % 3, Math.floor(i / 3) % 3, Math.floor(i / 9)]).flat(),
  (step) => step - 1,
);

/** Disjoint sets of numbered members, each set with the sum of its members' weights. */
export class Clumps {
  private readonly parents: Int32Array;

  /** A root's weight becomes that of its whole clump. */
  constructor(readonly weights: Float32Array) {
    this.parents = new Int32Array(weights.length).fill(-1);
  }

  rootOf(member: number): number {
    const { parents } = this;
    while (parents[member] >= 0) {
      const parent = parents[member];
      if (parents[parent] >= 0) parents[member] = parents[parent];
      member = parent;
    }
    return member;
  }

  join(a: number, b: number): void {
    const { parents, weights } = this;
    const first = this.rootOf(a);
    const second = this.rootOf(b);
    if (first === second) return;
    const kept = weights[first] >= weights[second] ? first : second;
    const other = first + second - kept;
    parents[other] = kept;
    weights[kept] += weights[other];
  }

  /** Joins what lies in cells that share a face, an edge or a corner. `members` has one for each cell. */
  joinTouching(table: CellTable, members: Int32Array, job: Job, activity: string): Promise<void> {
    const { places } = table;
    return inBatches(table.count, job, activity, (first, end) => {
      for (let cell = first; cell < end; cell++) {
        for (let at = 0; at < NEIGHBOURS.length; at += 3) {
          const other = table.find(
            places[3 * cell] + NEIGHBOURS[at],
            places[3 * cell + 1] + NEIGHBOURS[at + 1],
            places[3 * cell + 2] + NEIGHBOURS[at + 2],
          );
          if (other >= 0) this.join(members[cell], members[other]);
        }
      }
    });
  }
}

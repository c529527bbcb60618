// Merges blobs in pairs, the cheapest first. A merged blob takes over both lists of neighbours.
import { checkpoint, type Job } from '../../core/job.ts';
import { BATCH } from '../batches.ts';
import { LAYOUT, mergeBlobs, type Blobs } from './blobs.ts';
import { costOfMerging } from './cost.ts';
import { NEIGHBOURS, NONE } from './neighbours.ts';

const { STRIDE } = LAYOUT;

/** Costs are ranked by their leading bits, as floats. */
const DROPPED_BITS = 16;
/** The cheapest of the blobs, which may merge in one round. */
const OFFERED_SHARE = 0.45;
const MOST_ROUNDS = 40;

export class Pairing {
  /** The blobs that have not been merged into another, in order. */
  live: Uint32Array;
  /** For each blob, the last round in which it was merged. They count from 1. */
  readonly mergedIn: Uint16Array;
  private round = 0;
  private readonly parents: Uint32Array;
  /** For each blob, the one that it last took in, until that one's neighbours are its own. */
  private readonly takenIn: Int32Array;
  /** For each blob, the cost of merging it with its first neighbour, which is the cheapest. */
  private readonly costs: Float32Array;
  private readonly ranked: Uint32Array;
  private readonly candidates = new Int32Array(2 * NEIGHBOURS);
  private readonly candidateCosts = new Float64Array(2 * NEIGHBOURS);

  constructor(
    private readonly blobs: Blobs,
    private readonly neighbours: Int32Array,
    private readonly mostOpacity: number,
  ) {
    const count = blobs.length / STRIDE;
    this.live = new Uint32Array(count);
    for (let blob = 0; blob < count; blob++) this.live[blob] = blob;
    this.parents = this.live.slice();
    this.mergedIn = new Uint16Array(count);
    this.takenIn = new Int32Array(count).fill(NONE);
    this.costs = new Float32Array(count);
    this.ranked = new Uint32Array(count);
  }

  /** The live blob that this one is part of. */
  rootOf(blob: number): number {
    const { parents } = this;
    while (parents[blob] !== blob) blob = parents[blob] = parents[parents[blob]];
    return blob;
  }

  /** Adds the neighbours of `lister` to the `count` candidates of `blob`, and returns how many there are. */
  private consider(blob: number, lister: number, count: number): number {
    const { candidates, candidateCosts, neighbours } = this;
    for (let at = lister * NEIGHBOURS; at < (lister + 1) * NEIGHBOURS; at++) {
      if (neighbours[at] === NONE) break;
      const other = this.rootOf(neighbours[at]);
      let isNew = other !== blob;
      for (let i = 0; i < count; i++) if (candidates[i] === other) isNew = false;
      if (!isNew) continue;
      const cost = costOfMerging(this.blobs, blob * STRIDE, other * STRIDE, this.mostOpacity);
      let place = count++;
      for (; place > 0 && candidateCosts[place - 1] > cost; place--) {
        candidateCosts[place] = candidateCosts[place - 1];
        candidates[place] = candidates[place - 1];
      }
      candidateCosts[place] = cost;
      candidates[place] = other;
    }
    return count;
  }

  /** Finds the cheapest partner again for the blobs that the last round changed, or whose partner it did. */
  private choosePartners(blobs: Uint32Array): void {
    const { neighbours, mergedIn, takenIn, round } = this;
    for (let i = 0; i < blobs.length; i++) {
      const blob = blobs[i];
      const partner = neighbours[blob * NEIGHBOURS];
      if (mergedIn[blob] < round && (partner === NONE || mergedIn[partner] < round)) continue;
      let count = this.consider(blob, blob, 0);
      if (takenIn[blob] !== NONE) count = this.consider(blob, takenIn[blob], count);
      takenIn[blob] = NONE;
      for (let k = 0; k < NEIGHBOURS; k++)
        neighbours[blob * NEIGHBOURS + k] = k < count ? this.candidates[k] : NONE;
      this.costs[blob] = count > 0 ? this.candidateCosts[0] : Infinity;
    }
  }

  private rank(): void {
    const { live, ranked } = this;
    const bits = new Uint32Array(this.costs.buffer);
    const starts = new Uint32Array(2 ** (32 - DROPPED_BITS) + 1);
    for (let i = 0; i < live.length; i++) starts[(bits[live[i]] >>> DROPPED_BITS) + 1]++;
    for (let i = 1; i < starts.length; i++) starts[i] += starts[i - 1];
    for (let i = 0; i < live.length; i++)
      ranked[starts[bits[live[i]] >>> DROPPED_BITS]++] = live[i];
  }

  /** No blob is merged twice in a round, since its costs are then out of date. */
  private mergeCheapest(wanted: number): void {
    const { blobs, mergedIn, parents, live } = this;
    const round = ++this.round;
    const merged = new Float64Array(STRIDE);
    const offered = Math.min(live.length * OFFERED_SHARE, Math.max(2 * wanted, live.length / 50));
    for (let i = 0; i < offered && wanted > 0; i++) {
      const blob = this.ranked[i];
      const partner = this.neighbours[blob * NEIGHBOURS];
      if (partner === NONE || mergedIn[blob] === round || mergedIn[partner] === round) continue;
      mergeBlobs(blobs, blob * STRIDE, partner * STRIDE, merged);
      for (let k = 0; k < STRIDE; k++) blobs[blob * STRIDE + k] = merged[k];
      parents[partner] = blob;
      this.takenIn[blob] = partner;
      mergedIn[blob] = mergedIn[partner] = round;
      wanted--;
    }
    let kept = 0;
    for (let i = 0; i < live.length; i++) if (parents[live[i]] === live[i]) live[kept++] = live[i];
    this.live = live.subarray(0, kept);
  }

  /** Stops short if the neighbours that it knows run out. */
  async mergeDownTo(target: number, job: Job): Promise<void> {
    const start = this.live.length;
    for (
      let before = Infinity;
      this.live.length > target && this.live.length < before && this.round < MOST_ROUNDS;
    ) {
      before = this.live.length;
      for (let first = 0; first < before; first += BATCH / 4) {
        this.choosePartners(this.live.subarray(first, first + BATCH / 4));
        await checkpoint(job, 'Merging', (start - before) / (start - target));
      }
      this.rank();
      this.mergeCheapest(before - target);
    }
  }
}

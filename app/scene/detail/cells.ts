// Parts a few hundred splats into the cells that are each merged into one. The cell that would
// lose most is always the next to be cut, so a plain wall gets few and a picture on it many.
import { SH_C0 } from '../splats.ts';
import { Heap } from './heap.ts';
import { Moment } from './moments.ts';
import { BRANCHES, CLUSTER } from './tree.ts';

const MOST_MEMBERS = BRANCHES * CLUSTER;
/** A member's x, y and z, its size, and its red, green and blue. */
const FEATURES = 7;
/** A cell of one colour still loses its outline: as much as if its colours had this variance. */
const PLAIN = 0.005;
/** What counts beside a spread of centres: that of sizes, and size itself. */
const SIZE_SPREAD = 0.5;
const OWN_SIZE = 0.05;
/** A cut by colour leaves two splats in one place, so one in space is a little preferred. */
const COLOUR_CUTS = 0.85;
/** Mass beyond this many times a cell's variance lies hidden behind the rest. */
const MOST_MASS_SEEN = 16;

export class Cells {
  count = 0;
  /** Where each member's row starts, a cell after another. */
  readonly starts = new Int32Array(MOST_MEMBERS);
  readonly firsts = new Int32Array(CLUSTER);
  readonly ends = new Int32Array(CLUSTER);
  /** For each cell: its mass, times its variance in space, times that in colour. */
  readonly losses = new Float64Array(CLUSTER);

  private readonly members = new Int32Array(MOST_MEMBERS);
  private readonly features = new Float64Array(MOST_MEMBERS * (FEATURES + 1));
  /** For each cell, the feature to cut it across, and where. */
  private readonly axes = new Int32Array(CLUSTER);
  private readonly cuts = new Float64Array(CLUSTER);
  private readonly means = new Float64Array(FEATURES);
  private readonly variances = new Float64Array(FEATURES);
  private readonly worstFirst = new Heap();

  part(rows: Float64Array, length: number, stride: number): void {
    const { members, features, worstFirst, firsts, ends } = this;
    for (let i = 0, at = 0; i < length; i++, at += stride) {
      const own = (members[i] = i * (FEATURES + 1));
      const c = at + Moment.covariance;
      for (let k = 0; k < 3; k++) {
        features[own + k] = rows[at + Moment.centre + k] - rows[Moment.centre + k];
        features[own + 4 + k] = Math.min(
          Math.max(SH_C0 * rows[at + Moment.harmonics + k], -0.5),
          0.7,
        );
      }
      features[own + 3] = SIZE_SPREAD * Math.sqrt(rows[c] + rows[c + 1] + rows[c + 2]);
      features[own + FEATURES] = rows[at + Moment.mass];
    }
    worstFirst.length = 0;
    this.measure(0, 0, length);
    for (this.count = 1; this.count < CLUSTER && worstFirst.length > 0; this.count++) {
      const cell = worstFirst.pop();
      const middle = this.cut(cell);
      this.measure(this.count, middle, ends[cell]);
      this.measure(cell, firsts[cell], middle);
    }
    for (let i = 0; i < length; i++) this.starts[i] = (members[i] / (FEATURES + 1)) * stride;
  }

  private measure(cell: number, first: number, end: number): void {
    const { members, features, means, variances } = this;
    this.firsts[cell] = first;
    this.ends[cell] = end;
    this.losses[cell] = 0;
    if (end - first === 1) return;
    let mass = 0;
    for (let i = first; i < end; i++) mass += features[members[i] + FEATURES];
    for (let k = 0; k < FEATURES; k++) {
      let sum = 0;
      let squares = 0;
      for (let i = first; i < end; i++) {
        const value = features[members[i] + k];
        const weighted = value * features[members[i] + FEATURES];
        sum += weighted;
        squares += weighted * value;
      }
      means[k] = sum / mass;
      variances[k] = Math.max(squares / mass - means[k] * means[k], 0);
    }
    const own = means[3] * means[3];
    const inSpace =
      variances[0] + variances[1] + variances[2] + variances[3] + OWN_SIZE * own + 1e-60;
    const inColour = variances[4] + variances[5] + variances[6] + PLAIN;
    let axis = 0;
    let most = -1;
    for (let k = 0; k < FEATURES; k++) {
      const share = k < 4 ? variances[k] / inSpace : (COLOUR_CUTS * variances[k]) / inColour;
      if (share > most) axis = k;
      most = Math.max(most, share);
    }
    this.axes[cell] = axis;
    this.cuts[cell] = means[axis];
    const seen = mass / (1 + mass / (MOST_MASS_SEEN * (inSpace + own)));
    this.losses[cell] = seen * inSpace * inColour;
    this.worstFirst.push(-this.losses[cell], cell);
  }

  /** Returns where the second part starts. Neither is empty. */
  private cut(cell: number): number {
    const { members, features } = this;
    const [first, end] = [this.firsts[cell], this.ends[cell]];
    const axis = this.axes[cell];
    const cut = this.cuts[cell];
    let middle = first;
    for (let i = first; i < end; i++) {
      const member = members[i];
      members[i] = members[middle];
      members[middle] = member;
      middle += +(features[member + axis] < cut);
    }
    return Math.min(Math.max(middle, first + 1), end - 1);
  }
}

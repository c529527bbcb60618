// Chooses the palette of higher harmonics. k-means would compare every splat with every entry.
// This splits the groups with the most error in two, again and again, so a splat meets only a few
// dozen planes, and similar entries end up side by side, which WebP rewards.
import { checkpoint, type Job } from '../../core/job.ts';
import { BATCH } from '../../scene/batches.ts';
import { coefficientsOf, type SplatScene } from '../../scene/splats.ts';

export interface Palette {
  readonly count: number;
  /** For each entry, RGB for each coefficient but the constant one. */
  readonly entries: Float32Array;
  /** How much of the picture each entry colours. */
  readonly weights: Float32Array;
  /** For each splat, its entry. */
  readonly labels: Uint32Array;
}

/** So many of a group's splats choose the plane that splits it. */
const SAMPLE = 128;
const TWO_MEANS_ROUNDS = 3;
/** The share of the groups that a round splits. Less comes closer to always splitting the worst. */
const SPLIT_SHARE = 0.25;

/** Each group is a run of `order`. */
class Groups {
  count = 1;
  readonly order: Uint32Array;
  readonly firsts: Uint32Array;
  readonly ends: Uint32Array;
  readonly weights: Float32Array;
  readonly errors: Float64Array;
  readonly means: Float32Array;
  readonly size: number;
  private readonly spare: Uint32Array;
  private readonly normal: Float64Array;
  private readonly sums: Float64Array;

  constructor(
    private readonly scene: SplatScene,
    private readonly splatWeights: Float32Array,
    most: number,
  ) {
    this.size = 3 * (coefficientsOf(scene.shDegree) - 1);
    this.order = new Uint32Array(scene.count).map((_, splat) => splat);
    this.spare = new Uint32Array(scene.count);
    this.firsts = new Uint32Array(most);
    this.ends = new Uint32Array(most);
    this.weights = new Float32Array(most);
    this.errors = new Float64Array(most);
    this.means = new Float32Array(most * this.size);
    this.normal = new Float64Array(this.size);
    this.sums = new Float64Array(2 * this.size);
    this.define(0, 0, scene.count);
  }

  private startOf(splat: number): number {
    return splat * (this.size + 3) + 3;
  }

  private define(group: number, first: number, end: number): void {
    const { size, sums, order, splatWeights } = this;
    const { harmonics } = this.scene;
    // Measured from one of its splats, a group of equal splats has no error at all.
    const base = this.startOf(order[first]);
    let [total, squares] = [0, 0];
    sums.fill(0);
    for (let i = first; i < end; i++) {
      const weight = splatWeights[order[i]];
      const start = this.startOf(order[i]);
      total += weight;
      for (let k = 0; k < size; k++) {
        const offset = harmonics[start + k] - harmonics[base + k];
        sums[k] += weight * offset;
        squares += weight * offset * offset;
      }
    }
    for (let k = 0; k < size; k++) {
      this.means[group * size + k] = harmonics[base + k] + sums[k] / total;
      squares -= (sums[k] * sums[k]) / total;
    }
    this.firsts[group] = first;
    this.ends[group] = end;
    this.weights[group] = total;
    this.errors[group] = squares;
  }

  private heightOf(splat: number): number {
    const { size, normal } = this;
    const { harmonics } = this.scene;
    const start = this.startOf(splat);
    let height = 0;
    for (let k = 0; k < size; k++) height += normal[k] * harmonics[start + k];
    return height;
  }

  /** Sets `normal` to point from the group's mean to its worst splat. Returns the mean's height. */
  private aimAtWorst(group: number, step: number): number {
    const { size, order, means, normal } = this;
    const { harmonics } = this.scene;
    let [worst, most, level] = [0, -1, 0];
    for (let i = this.firsts[group]; i < this.ends[group]; i += step) {
      const start = this.startOf(order[i]);
      let error = 0;
      for (let k = 0; k < size; k++) {
        const offset = harmonics[start + k] - means[group * size + k];
        error += offset * offset;
      }
      error *= this.splatWeights[order[i]];
      if (error <= most) continue;
      worst = start;
      most = error;
    }
    for (let k = 0; k < size; k++) {
      normal[k] = harmonics[worst + k] - means[group * size + k];
      level += normal[k] * means[group * size + k];
    }
    return level;
  }

  /** Moves the plane to lie halfway between the means of its two sides. Returns its new level. */
  private improve(group: number, step: number, level: number): number {
    const { size, order, sums, normal } = this;
    const { harmonics } = this.scene;
    let [below, above] = [0, 0];
    sums.fill(0);
    for (let i = this.firsts[group]; i < this.ends[group]; i += step) {
      const weight = this.splatWeights[order[i]];
      const start = this.startOf(order[i]);
      const side = this.heightOf(order[i]) > level ? size : 0;
      if (side) above += weight;
      else below += weight;
      for (let k = 0; k < size; k++) sums[side + k] += weight * harmonics[start + k];
    }
    if (below === 0 || above === 0) return level;
    let middle = 0;
    for (let k = 0; k < size; k++) {
      normal[k] = sums[size + k] / above - sums[k] / below;
      middle += (normal[k] * (sums[size + k] / above + sums[k] / below)) / 2;
    }
    return middle;
  }

  split(group: number): void {
    const { order, spare } = this;
    const [first, end] = [this.firsts[group], this.ends[group]];
    const step = Math.ceil((end - first) / SAMPLE);
    let level = this.aimAtWorst(group, step);
    const rounds = Math.min(TWO_MEANS_ROUNDS, end - first - 2);
    for (let round = 0; round < rounds; round++) level = this.improve(group, step, level);

    // Both sides keep their order, so that memory is always read forwards.
    let [middle, moved] = [first, 0];
    for (let i = first; i < end; i++) {
      if (this.heightOf(order[i]) > level) spare[moved++] = order[i];
      else order[middle++] = order[i];
    }
    for (let i = 0; i < moved; i++) order[middle + i] = spare[i];
    if (middle === first || middle === end) middle = (first + end) >>> 1;
    this.define(group, first, middle);
    this.define(this.count++, middle, end);
  }
}

/** At most `most` entries. `weights` say how much each splat's colour matters, and are above zero. */
export async function choosePalette(
  scene: SplatScene,
  weights: Float32Array,
  most: number,
  job: Job,
): Promise<Palette> {
  const groups = new Groups(scene, weights, most);
  const { order, firsts, ends, errors, size } = groups;
  for (let before = 0, work = 0; before < groups.count && groups.count < most;) {
    before = groups.count;
    const wanted = Math.min(Math.ceil(before * SPLIT_SHARE), most - before);
    const bar = errors.slice(0, before).sort()[before - wanted];
    for (let group = 0; group < before && groups.count < most; group++) {
      if (errors[group] < bar || errors[group] <= 0) continue;
      work += ends[group] - firsts[group];
      groups.split(group);
      if (work < BATCH) continue;
      work = 0;
      await checkpoint(job, 'Choosing colours', Math.log(groups.count) / Math.log(most));
    }
  }

  const { count } = groups;
  const palette = {
    count,
    entries: new Float32Array(count * size),
    weights: new Float32Array(count),
    labels: new Uint32Array(scene.count),
  };
  const inOrder = new Uint32Array(count).map((_, i) => i).sort((a, b) => firsts[a] - firsts[b]);
  inOrder.forEach((group, label) => {
    palette.entries.set(groups.means.subarray(group * size, (group + 1) * size), label * size);
    palette.weights[label] = groups.weights[group];
    for (let i = firsts[group]; i < ends[group]; i++) palette.labels[order[i]] = label;
  });
  return palette;
}

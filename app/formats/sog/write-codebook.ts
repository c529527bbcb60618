// Chooses the 256 numbers that the bytes of an image stand for. It works on a histogram, so
// millions of values cost two passes. A bin is the leading bits of a float, which makes the
// histogram as fine with wild values in it as without.

const ENTRIES = 256;
const DROPPED_BITS = 14;
const BINS = 2 ** (32 - DROPPED_BITS);
const FIRST_NEGATIVE_BIN = BINS / 2;
const LLOYD_ROUNDS = 12;

export const bitsOf = (values: Float32Array): Uint32Array =>
  new Uint32Array(values.buffer, values.byteOffset, values.length);

export interface Codebook {
  /** Ascending. */
  readonly entries: number[];
  /** Takes a float's bits. */
  byteOf(bits: number): number;
}

export interface CodebookOptions {
  /** Turns a value into what the codebook holds. It must keep their order. */
  readonly stored?: (value: number) => number;
  /** How many of the entries to use. */
  readonly levels?: number;
}

/** Where each entry's run of the ascending `values` ends, at first: as evenly as their errors allow. */
function firstEnds(values: Float64Array, weights: Float64Array, levels: number): number[] {
  // The best spacing goes with the cube root of the density (Panter and Dite, 1951).
  const shares = weights.map((weight, i) => {
    const width = values[Math.min(i + 1, values.length - 1)] - values[Math.max(i - 1, 0)];
    return Math.cbrt(weight * width * width);
  });
  let left = shares.reduce((sum, share) => sum + share, 0);
  const ends = [];
  for (let i = 0, run = 0; i < values.length - 1 && ends.length < levels - 1; i++) {
    const entriesLeft = levels - ends.length;
    run += shares[i];
    if (run + shares[i + 1] / 2 < left / entriesLeft && values.length - i > entriesLeft) continue;
    ends.push(i + 1);
    left -= run;
    run = 0;
  }
  return [...ends, values.length];
}

function meansOfRuns(values: Float64Array, weights: Float64Array, ends: number[]): number[] {
  return ends.map((end, entry) => {
    let [sum, weight] = [0, 0];
    for (let i = entry && ends[entry - 1]; i < end; i++) {
      sum += weights[i] * values[i];
      weight += weights[i];
    }
    return sum / weight;
  });
}

/** The runs of the values that are nearest to each entry. An entry that none wants is dropped. */
function nearestEnds(values: Float64Array, entries: number[]): number[] {
  const ends = [];
  for (let i = 0, entry = 0; i < values.length; i++) {
    const last = entry;
    while (entry + 1 < entries.length && 2 * values[i] > entries[entry] + entries[entry + 1])
      entry++;
    if (entry > last && i > 0) ends.push(i);
  }
  return [...ends, values.length];
}

export class Histogram {
  private readonly weights = new Float64Array(BINS);
  private readonly sums = new Float64Array(BINS);

  /** `bits` are those of `value`, and `weight` is above zero. */
  add(value: number, bits: number, weight: number): void {
    this.weights[bits >>> DROPPED_BITS] += weight;
    this.sums[bits >>> DROPPED_BITS] += weight * value;
  }

  codebook({ stored = (value) => value, levels = ENTRIES }: CodebookOptions = {}): Codebook {
    const bins: number[] = [];
    for (let bin = BINS - 1; bin >= FIRST_NEGATIVE_BIN; bin--)
      if (this.weights[bin]) bins.push(bin);
    for (let bin = 0; bin < FIRST_NEGATIVE_BIN; bin++) if (this.weights[bin]) bins.push(bin);
    const weights = Float64Array.from(bins, (bin) => this.weights[bin]);
    const values = Float64Array.from(bins, (bin) => stored(this.sums[bin] / this.weights[bin]));

    let ends = firstEnds(values, weights, levels);
    for (let round = 0; round < LLOYD_ROUNDS; round++)
      ends = nearestEnds(values, meansOfRuns(values, weights, ends));
    const means = meansOfRuns(values, weights, ends);

    const bytes = new Uint8Array(BINS);
    for (let i = 0, entry = 0; i < bins.length; i++) {
      if (i === ends[entry]) entry++;
      bytes[bins[i]] = entry;
    }
    return {
      entries: Array.from({ length: ENTRIES }, (_, entry) =>
        Number(means[Math.min(entry, means.length - 1)].toPrecision(6)),
      ),
      byteOf: (bits) => bytes[bits >>> DROPPED_BITS],
    };
  }
}

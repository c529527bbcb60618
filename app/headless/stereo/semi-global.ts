// Hirschmüller's semi-global matching: a shift for every cell, which fits its colour and pattern, and
// seldom differs from its neighbours'.
import { checkpoint, type Job } from '../../core/job.ts';
import type { Grid, Grids } from './grids.ts';
import { both, LUMA, type Both } from './plane.ts';

const MOST_COLOUR_COST = 30;
/** Of a shift that leaves the other picture: worse than a match, and better than a mismatch. */
const OUTSIDE_COST = 14;
const SLANT_COST = 8;
const JUMP_COST = 70;
/** A neighbour counts as darker only by more than noise. */
const NOISE = 1.5;

export function lumaOf({ channels: [red, green, blue] }: Grid): Float32Array {
  return red.values.map(
    (value, i) => LUMA[0] * value + LUMA[1] * green.values[i] + LUMA[2] * blue.values[i],
  );
}

/** A bit for each neighbour within two cells that is darker. A shadow changes none of them. */
function censusOf(luma: Float32Array, width: number): Int32Array {
  const census = new Int32Array(luma.length);
  for (let i = 2 * width + 2; i < luma.length - 2 * width - 2; i++) {
    const darker = luma[i] - NOISE;
    let bits = 0;
    for (let row = i - 2 * width; row <= i + 2 * width; row += width)
      for (let j = row - 2; j <= row + 2; j++) bits = (bits << 1) | Number(luma[j] < darker);
    census[i] = bits;
  }
  return census;
}

function countBits(bits: number): number {
  const pairs = bits - ((bits >> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >> 4)) & 0x0f0f0f0f, 0x01010101) >> 24;
}

/** For each eye, cell and shift. */
function costsOf({ grids, shifts }: Grids, lumas: Both<Float32Array>): Both<Uint8Array> {
  const { width } = grids[0];
  const [census, otherCensus] = both((eye) => censusOf(lumas[eye], width));
  const [[red, green, blue], [otherRed, otherGreen, otherBlue]] = both((eye) =>
    grids[eye].channels.map(({ values }) => new Int16Array(values)),
  );
  const [first, second] = both(() => new Uint8Array(census.length * shifts).fill(OUTSIDE_COST));
  const isOtherInside = grids[1].isInside;
  for (let i = 0; i < census.length; i++) {
    if (!grids[0].isInside[i]) continue;
    for (
      let shift = 0, j = i, most = Math.min(shifts - 1, i % width);
      shift <= most;
      shift++, j--
    ) {
      if (!isOtherInside[j]) continue;
      const colour =
        Math.abs(red[i] - otherRed[j]) +
        Math.abs(green[i] - otherGreen[j]) +
        Math.abs(blue[i] - otherBlue[j]);
      const cost = countBits(census[i] ^ otherCensus[j]) + lesser(colour >> 1, MOST_COLOUR_COST);
      first[i * shifts + shift] = second[j * shifts + shift] = cost;
    }
  }
  return [first, second];
}

const WALL = 1e6;

/** Of two integers. `Math.min` branches, and here the branch cannot be foreseen. */
const lesser = (a: number, b: number): number => (b + ((a - b) & ((a - b) >> 31))) | 0;

/** Adds to `totals` the cheapest way to each cell and shift, along one line of cells. */
function sweep(
  costs: Uint8Array,
  totals: Uint16Array,
  luma: Float32Array,
  shifts: number,
  [start, stride, length]: readonly number[],
): void {
  // The cheapest way to each shift of the last cell, with a wall at the end.
  const ways = new Int32Array(shifts + 1).fill(WALL, shifts);
  let least = 0;
  for (let step = 0, cell = start; step < length; step++, cell += stride) {
    // Depth is likelier to jump at an edge.
    const edge = step ? Math.abs(luma[cell] - luma[cell - stride]) : 0;
    const jump = least + 2 * SLANT_COST + ((JUMP_COST / (1 + edge / 6)) | 0);
    let newLeast = WALL;
    let below = WALL;
    let same = ways[0];
    for (let shift = 0, at = cell * shifts; shift < shifts; shift++, at++) {
      const above = ways[shift + 1];
      const cost =
        costs[at] + lesser(lesser(below, above) + SLANT_COST, lesser(same, jump)) - least;
      ways[shift] = cost;
      totals[at] += cost;
      newLeast = lesser(newLeast, cost);
      below = same;
      same = above;
    }
    least = newLeast;
  }
}

/** Between whole shifts by a parabola. */
function cheapest(totals: Uint16Array, shifts: number): Float32Array {
  const found = new Float32Array(totals.length / shifts);
  for (let cell = 0, first = 0; cell < found.length; cell++, first += shifts) {
    let best = first;
    for (let at = first + 1; at < first + shifts; at++) if (totals[at] < totals[best]) best = at;
    found[cell] = best - first;
    if (best === first || best === first + shifts - 1) continue;
    const bend = totals[best - 1] + totals[best + 1] - 2 * totals[best];
    found[cell] += (0.499 * (totals[best - 1] - totals[best + 1])) / bend;
  }
  return found;
}

/** For each eye by itself, so that the two can check each other. */
export async function findShifts(pair: Grids, job: Job): Promise<Both<Float32Array>> {
  const { grids, shifts } = pair;
  const { width, height } = grids[0];
  const lumas = both((eye) => lumaOf(grids[eye]));
  const costs = costsOf(pair, lumas);
  const totals = new Uint16Array(costs[0].length);
  const found: Float32Array[] = [];
  for (const eye of [0, 1]) {
    const along = (...line: number[]): void => sweep(costs[eye], totals, lumas[eye], shifts, line);
    totals.fill(0);
    await checkpoint(job, 'Matching rows', 0.5 + 0.2 * eye);
    for (let y = 0; y < height; y++) {
      along(y * width, 1, width);
      along((y + 1) * width - 1, -1, width);
    }
    await checkpoint(job, 'Matching rows', 0.6 + 0.2 * eye);
    for (let x = 0; x < width; x++) {
      along(x, width, height);
      along((height - 1) * width + x, -width, height);
    }
    found.push(cheapest(totals, shifts));
  }
  return both((eye) => found[eye]);
}

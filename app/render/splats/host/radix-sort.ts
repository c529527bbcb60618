// A stable radix sort on the host. In each round, every share counts the digits in its stretch of
// the keys, and then moves that stretch to its places.
import type { WorkerPool } from './worker-pool.ts';
import { startOfShare } from './orders.ts';

const BITS = 11;
const DIGITS = 1 << BITS;
/** The key of a splat that is not drawn, from splats/sort-keys.glsl, as an Int32Array holds it. */
export const CULLED = -1;

interface Round {
  shift: number;
  /** Taken from each key. The keys of one slice lie so close that they need fewer rounds. */
  base: number;
  length: number;
  keys: Int32Array;
  /** Not read in the first round, where a key's value is its index. */
  values: Int32Array;
  sortedKeys: Int32Array;
  sortedValues: Int32Array;
  /** By share and digit. */
  counts: Int32Array;
  /** By share: its least key and its greatest. */
  extremes: Int32Array;
}

export function countDigits(round: Round, share: number, shares: number): void {
  const { shift, base, length, keys, counts, extremes } = round;
  const own = share * DIGITS;
  counts.fill(0, own, own + DIGITS);
  const end = startOfShare(length, share + 1, shares);
  let least = 0x7fffffff;
  let greatest = 0;
  for (let i = startOfShare(length, share, shares); i < end; i++) {
    const key = keys[i];
    if (key === CULLED) continue;
    counts[own + (((key - base) >>> shift) & (DIGITS - 1))]++;
    if (key < least) least = key;
    if (key > greatest) greatest = key;
  }
  extremes[2 * share] = least;
  extremes[2 * share + 1] = greatest;
}

const places = new Int32Array(DIGITS);

/** A share's keys go after all lower digits, and after those of earlier shares with its own. */
function findPlaces(counts: Int32Array, share: number, shares: number): void {
  for (let digit = 0, sum = 0; digit < DIGITS; digit++) {
    for (let other = 0; other < shares; other++) {
      if (other === share) places[digit] = sum;
      sum += counts[other * DIGITS + digit];
    }
  }
}

export function scatter(round: Round, share: number, shares: number): void {
  const { shift, base, length, keys, values, sortedKeys, sortedValues } = round;
  findPlaces(round.counts, share, shares);
  const end = startOfShare(length, share + 1, shares);
  for (let i = startOfShare(length, share, shares); i < end; i++) {
    const key = keys[i];
    if (key === CULLED) continue;
    const place = places[((key - base) >>> shift) & (DIGITS - 1)]++;
    sortedKeys[place] = key;
    sortedValues[place] = shift === 0 ? i : values[i];
  }
}

interface Ties {
  length: number;
  sortedKeys: Int32Array;
  order: Int32Array;
  ranks: Int32Array;
}

const LONGEST_INSERTION = 16;

function orderByRank({ order, ranks }: Ties, first: number, end: number): void {
  if (end - first > LONGEST_INSERTION)
    return void order.subarray(first, end).sort((a, b) => ranks[a] - ranks[b]);
  for (let next = first + 1; next < end; next++) {
    const slot = order[next];
    let at = next;
    for (; at > first && ranks[order[at - 1]] > ranks[slot]; at--) order[at] = order[at - 1];
    order[at] = slot;
  }
}

/** A share takes the runs of equal keys that start in its stretch. */
export function breakTies(ties: Ties, share: number, shares: number): void {
  const { length, sortedKeys: keys } = ties;
  const end = Math.min(startOfShare(length, share + 1, shares), length - 1);
  for (let i = startOfShare(length, share, shares); i < end; i++) {
    if (keys[i] !== keys[i + 1] || (i > 0 && keys[i] === keys[i - 1])) continue;
    const first = i;
    while (i + 1 < length && keys[i + 1] === keys[first]) i++;
    orderByRank(ties, first, i + 1);
  }
}

export class RadixSort {
  private readonly spareKeys: Int32Array;
  private readonly spareOrder: Int32Array;
  private readonly round: Round;
  private readonly ties: Ties;

  constructor(
    private readonly pool: WorkerPool,
    capacity: number,
  ) {
    const keys = (this.spareKeys = new Int32Array(capacity));
    const values = (this.spareOrder = new Int32Array(capacity));
    const counts = new Int32Array(pool.threads * DIGITS);
    this.ties = { length: 0, sortedKeys: keys, order: values, ranks: values };
    this.round = {
      shift: 0,
      base: 0,
      extremes: new Int32Array(2 * pool.threads),
      length: 0,
      keys,
      values,
      sortedKeys: keys,
      sortedValues: values,
      counts,
    };
  }

  /** Orders the first `length` keys, and returns how many were not culled. It overwrites `keys`. */
  sort(keys: Int32Array, length: number, order: Int32Array, ranks?: Int32Array): number {
    const { pool, round, ties, spareKeys, spareOrder } = this;
    round.length = length;
    round.base = 0;
    for (let turn = 0, rounds = 1; turn < rounds; turn++) {
      round.shift = turn * BITS;
      round.keys = turn % 2 === 0 ? keys : spareKeys;
      round.sortedKeys = turn % 2 === 0 ? spareKeys : keys;
      pool.run(countDigits, round);
      if (turn === 0) rounds = this.narrow();
      const endsInOrder = (rounds - turn) % 2 === 1;
      round.values = endsInOrder ? spareOrder : order;
      round.sortedValues = endsInOrder ? order : spareOrder;
      pool.run(scatter, round);
      round.length = 0;
      for (let i = 0; i < pool.shares * DIGITS; i++) round.length += round.counts[i];
    }
    if (ranks) {
      ties.length = round.length;
      ties.sortedKeys = round.sortedKeys;
      ties.order = order;
      ties.ranks = ranks;
      pool.run(breakTies, ties);
    }
    return round.length;
  }

  /** Sets a base that leaves the first digit as it is. Returns how many rounds the keys then need. */
  private narrow(): number {
    const { round, pool } = this;
    let least = 0x7fffffff;
    let greatest = 0;
    for (let share = 0; share < pool.shares; share++) {
      least = Math.min(least, round.extremes[2 * share]);
      greatest = Math.max(greatest, round.extremes[2 * share + 1]);
    }
    round.base = least & -DIGITS;
    return Math.max(Math.ceil((32 - Math.clz32(Math.max(greatest - round.base, 0))) / BITS), 1);
  }
}

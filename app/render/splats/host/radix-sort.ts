// A stable radix sort on the host. In each round, every share counts the digits in its stretch of
// the keys, and then moves that stretch to its places.
import type { WorkerPool } from './worker-pool.ts';
import { startOfShare } from './orders.ts';

const BITS = 11;
const DIGITS = 1 << BITS;
const ROUNDS = 3;
/** The key of a splat that is not drawn, from splats/sort-keys.glsl, as an Int32Array holds it. */
export const CULLED = -1;

interface Round {
  shift: number;
  length: number;
  keys: Int32Array;
  /** Not read in the first round, where a key's value is its index. */
  values: Int32Array;
  sortedKeys: Int32Array;
  sortedValues: Int32Array;
  /** By share and digit. */
  counts: Int32Array;
}

export function countDigits(round: Round, share: number, shares: number): void {
  const { shift, length, keys, counts } = round;
  const own = share * DIGITS;
  counts.fill(0, own, own + DIGITS);
  const end = startOfShare(length, share + 1, shares);
  for (let i = startOfShare(length, share, shares); i < end; i++) {
    const key = keys[i];
    if (key !== CULLED) counts[own + ((key >>> shift) & (DIGITS - 1))]++;
  }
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
  const { shift, length, keys, values, sortedKeys, sortedValues } = round;
  findPlaces(round.counts, share, shares);
  const end = startOfShare(length, share + 1, shares);
  for (let i = startOfShare(length, share, shares); i < end; i++) {
    const key = keys[i];
    if (key === CULLED) continue;
    const place = places[(key >>> shift) & (DIGITS - 1)]++;
    sortedKeys[place] = key;
    sortedValues[place] = shift === 0 ? i : values[i];
  }
}

interface Ties {
  length: number;
  readonly sortedKeys: Int32Array;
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
    for (let turn = 0; turn < ROUNDS; turn++) {
      const isEven = turn % 2 === 0;
      round.shift = turn * BITS;
      round.keys = isEven ? keys : spareKeys;
      round.sortedKeys = isEven ? spareKeys : keys;
      round.values = isEven ? spareOrder : order;
      round.sortedValues = isEven ? order : spareOrder;
      pool.run(countDigits, round);
      pool.run(scatter, round);
      round.length = 0;
      for (let i = 0; i < pool.shares * DIGITS; i++) round.length += round.counts[i];
    }
    if (ranks) {
      ties.length = round.length;
      ties.order = order;
      ties.ranks = ranks;
      pool.run(breakTies, ties);
    }
    return round.length;
  }
}

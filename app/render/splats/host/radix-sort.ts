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

export class RadixSort {
  private readonly spareKeys: Int32Array;
  private readonly spareOrder: Int32Array;
  private readonly round: Round;

  constructor(
    private readonly pool: WorkerPool,
    capacity: number,
  ) {
    const keys = (this.spareKeys = new Int32Array(capacity));
    const values = (this.spareOrder = new Int32Array(capacity));
    const counts = new Int32Array(pool.threads * DIGITS);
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
  sort(keys: Int32Array, length: number, order: Int32Array): number {
    const { pool, round, spareKeys, spareOrder } = this;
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
    return round.length;
  }
}

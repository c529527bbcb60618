import { CULLED } from './sorter.ts';

const MOST_BITS = 11;
const ROUNDS = 3;

/** A stable radix sort on the host, with its scratch space. */
export class RadixSort {
  private readonly places = new Int32Array(ROUNDS << MOST_BITS);
  private readonly spareKeys: Int32Array;
  private readonly spareOrder: Int32Array;

  constructor(capacity: number) {
    this.spareKeys = new Int32Array(capacity);
    this.spareOrder = new Int32Array(capacity);
  }

  /** Orders the first `length` keys, and returns how many were not culled. It overwrites `keys`. */
  sort(keys: Int32Array, length: number, order: Int32Array): number {
    const { places, spareKeys, spareOrder } = this;
    const mask = (1 << MOST_BITS) - 1;
    places.fill(0);
    let count = 0;
    for (let i = 0; i < length; i++) {
      const key = keys[i];
      if (key === (CULLED | 0)) continue;
      keys[count] = key;
      spareOrder[count++] = i;
      places[key & mask]++;
      places[(1 << MOST_BITS) + ((key >>> MOST_BITS) & mask)]++;
      places[(2 << MOST_BITS) + (key >>> (2 * MOST_BITS))]++;
    }
    this.scatter(0, count, keys, spareOrder, spareKeys, order);
    this.scatter(1, count, spareKeys, order, keys, spareOrder);
    this.scatter(2, count, keys, spareOrder, spareKeys, order);
    return count;
  }

  private scatter(
    round: number,
    count: number,
    keys: Int32Array,
    values: Int32Array,
    sortedKeys: Int32Array,
    sortedValues: Int32Array,
  ): void {
    const { places } = this;
    const first = round << MOST_BITS;
    const shift = round * MOST_BITS;
    const mask = (1 << MOST_BITS) - 1;
    for (let digit = first, sum = 0; digit <= first + mask; digit++) {
      const seen = places[digit];
      places[digit] = sum;
      sum += seen;
    }
    for (let i = 0; i < count; i++) {
      const key = keys[i];
      const place = places[first + ((key >>> shift) & mask)]++;
      sortedKeys[place] = key;
      sortedValues[place] = values[i];
    }
  }
}

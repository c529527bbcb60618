type Numbers = Float32Array | Float64Array | Int32Array | Uint32Array;

/** A typed array that grows, for files that do not say beforehand how much they hold. */
export class NumberList<Items extends Numbers> {
  length = 0;
  /** May be longer than the list, and is replaced as that grows. */
  items: Items;

  constructor(private readonly Kind: new (length: number) => Items) {
    this.items = new Kind(16);
  }

  push(value: number): void {
    if (this.length === this.items.length) {
      const longer = new this.Kind(2 * this.length);
      longer.set(this.items);
      this.items = longer;
    }
    this.items[this.length++] = value;
  }

  view(): Items {
    return this.items.subarray(0, this.length) as Items;
  }
}

/** A binary heap of whole numbers, which gives back the one with the least key. */
export class Heap {
  length = 0;
  private keys = new Float64Array(256);
  private items = new Int32Array(256);

  get leastKey(): number {
    return this.length > 0 ? this.keys[0] : Infinity;
  }

  get least(): number {
    return this.items[0];
  }

  push(key: number, item: number): void {
    if (this.length === this.keys.length) this.grow();
    const { keys, items } = this;
    let at = this.length++;
    for (let parent; at > 0 && keys[(parent = (at - 1) >> 1)] > key; at = parent) {
      keys[at] = keys[parent];
      items[at] = items[parent];
    }
    keys[at] = key;
    items[at] = item;
  }

  pop(): number {
    const { keys, items, least } = this;
    const end = --this.length;
    let at = 0;
    for (let child = 1; child < end; at = child, child = 2 * at + 1) {
      if (child + 1 < end && keys[child + 1] < keys[child]) child++;
      if (keys[child] >= keys[end]) break;
      keys[at] = keys[child];
      items[at] = items[child];
    }
    keys[at] = keys[end];
    items[at] = items[end];
    return least;
  }

  private grow(): void {
    const { keys, items, length } = this;
    (this.keys = new Float64Array(2 * length)).set(keys);
    (this.items = new Int32Array(2 * length)).set(items);
  }
}

/** Numbers the occupied cells of an endless grid, from 0 in the order in which they are added. */
export class CellTable {
  count = 0;
  /** x, y, z for each cell. */
  places = new Int32Array(3 * 512);
  /** Open addressing, and at most half full. Each holds a cell's number plus 1. */
  private slots = new Int32Array(1024);

  private slotOf(x: number, y: number, z: number): number {
    const { slots, places } = this;
    const last = slots.length - 1;
    // Neighbours along X get neighbouring slots, which keeps a search of them in the cache.
    const row = Math.imul(x >> 2, 0x85ebca6b) + Math.imul(y, 0x9e3779b1) + Math.imul(z, 0xc2b2ae35);
    let slot = (Math.imul(row ^ (row >>> 15), 0x2c1b3c6d) >>> 4) + (x & 3);
    for (; ; slot++) {
      const at = 3 * (slots[(slot &= last)] - 1);
      if (at < 0 || (places[at] === x && places[at + 1] === y && places[at + 2] === z)) return slot;
    }
  }

  /** -1 if it is empty. */
  find(x: number, y: number, z: number): number {
    return this.slots[this.slotOf(x, y, z)] - 1;
  }

  add(x: number, y: number, z: number): number {
    const slot = this.slotOf(x, y, z);
    if (this.slots[slot]) return this.slots[slot] - 1;
    const at = 3 * this.count;
    this.places[at] = x;
    this.places[at + 1] = y;
    this.places[at + 2] = z;
    this.slots[slot] = ++this.count;
    if (2 * this.count === this.slots.length) this.grow();
    return this.count - 1;
  }

  private grow(): void {
    const old = this.places;
    this.places = new Int32Array(2 * old.length);
    this.places.set(old);
    this.slots = new Int32Array(2 * this.slots.length);
    for (let cell = 0; cell < this.count; cell++)
      this.slots[this.slotOf(old[3 * cell], old[3 * cell + 1], old[3 * cell + 2])] = cell + 1;
  }
}

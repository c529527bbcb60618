// Lists, for each bin of the picture, the splats whose boxes reach it, nearest first.
import type { Size } from '../../core/geometry.ts';

/** In pixels, as in splats/bins.glsl. */
const BIN = { width: 32, height: 16 };

const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** One view's splats. `ranges` has four numbers a slot, as splats/project.comp writes them. */
export interface Sorted {
  readonly order: Int32Array;
  readonly ranges: Uint16Array;
}

export class Bins {
  readonly count: number;
  /** After `describe`: the length of the longest list. */
  longest = 0;

  /** One more column and row than the picture has, for ranges that end at its edge. */
  private readonly columns: number;
  private readonly cells: number;
  /** By view and cell: first the list's length, and then where its next entry goes. */
  private readonly next: Int32Array;
  private readonly starts: Int32Array;
  private readonly shuffled: Int32Array;

  constructor(
    readonly size: Size,
    private readonly views: number,
  ) {
    const [columns, rows] = [Math.ceil(size.width / BIN.width), Math.ceil(size.height / BIN.height)];
    this.count = columns * rows * views;
    this.columns = columns + 1;
    this.cells = (columns + 1) * (rows + 1);
    this.next = new Int32Array(this.cells * views);
    this.starts = new Int32Array(this.cells * views);
    // A CPU device gives each thread one stretch of the workgroups. Mixed up, they weigh the same.
    this.shuffled = Int32Array.from(this.next.keys()).sort((a, b) => ((a * GOLDEN_RATIO) % 1) - ((b * GOLDEN_RATIO) % 1));
  }

  /** Lays out the lists for the splats from `first` up to `end` in order. Returns their total. */
  measure(sorted: readonly Sorted[], first: number, end: number): number {
    const { next, starts, columns, cells } = this;
    next.fill(0);
    let total = 0;
    for (let view = 0; view < this.views; view++) {
      const { order, ranges } = sorted[view];
      const base = view * cells;
      // Marking a range's four corners and summing afterwards counts it without visiting its bins.
      for (let i = first; i < end; i++) {
        const at = 4 * order[i];
        const top = base + ranges[at + 1] * columns;
        const bottom = base + ranges[at + 3] * columns;
        next[top + ranges[at]]++;
        next[top + ranges[at + 2]]--;
        next[bottom + ranges[at]]--;
        next[bottom + ranges[at + 2]]++;
      }
      for (let cell = base + 1; cell < base + cells; cell++) next[cell] += next[cell - 1];
      for (let cell = base + columns; cell < base + cells; cell++) next[cell] += next[cell - columns];
      for (let cell = base; cell < base + cells; cell++) {
        starts[cell] = total;
        total += next[cell];
      }
    }
    next.set(starts);
    return total;
  }

  /** Fills the lists that `measure` laid out, with indices of footprints. */
  fill(sorted: readonly Sorted[], first: number, end: number, lists: Int32Array): void {
    const { next, columns } = this;
    for (let view = 0; view < this.views; view++) {
      const { order, ranges } = sorted[view];
      const base = view * this.cells;
      const firstFootprint = view * order.length;
      for (let i = first; i < end; i++) {
        const slot = order[i];
        const left = ranges[4 * slot];
        const width = ranges[4 * slot + 2] - left;
        const last = base + ranges[4 * slot + 3] * columns;
        for (let row = base + ranges[4 * slot + 1] * columns + left; row < last; row += columns) {
          for (let cell = row; cell < row + width; cell++) lists[next[cell]++] = firstFootprint + slot;
        }
      }
    }
  }

  /** Writes a texel for each bin with more than `skipped` splats, and returns how many have. */
  describe(texels: Uint32Array, skipped: number): number {
    const { next, starts, columns, cells, shuffled } = this;
    let at = 0;
    this.longest = 0;
    for (let i = 0; i < shuffled.length; i++) {
      const cell = shuffled[i];
      const length = next[cell] - starts[cell];
      this.longest = Math.max(this.longest, length);
      if (length <= skipped) continue;
      texels[at++] = ((cell % cells) % columns) | (Math.floor((cell % cells) / columns) << 16);
      texels[at++] = Math.floor(cell / cells);
      texels[at++] = starts[cell];
      texels[at++] = next[cell];
    }
    return at / 4;
  }
}

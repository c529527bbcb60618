// Lists, for each bin of the picture, the splats whose boxes reach it, nearest first.
import type { Size } from '../../core/geometry.ts';

/** In pixels, as in splats/bins.glsl. */
const BIN = { width: 32, height: 16 };

/** Each list starts at a multiple of this, as splats/bin-lists.glsl needs. */
const RUN = 32;

const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** One view's splats. `ranges` has two words a slot, of two halves each, from splats/project.comp. */
export interface Sorted {
  readonly order: Int32Array;
  readonly ranges: Int32Array;
}

const CHUNK = 1024;
const chunk = new Int32Array(2 * CHUNK);

/** Fetches ranges in a loop with no branch, so that the processor can wait for many at once. */
function gather({ order, ranges }: Sorted, first: number, end: number): number {
  const count = Math.min(CHUNK, end - first);
  for (let i = 0; i < count; i++) {
    chunk[2 * i] = ranges[2 * order[first + i]];
    chunk[2 * i + 1] = ranges[2 * order[first + i] + 1];
  }
  return count;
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
    const [columns, rows] = [
      Math.ceil(size.width / BIN.width),
      Math.ceil(size.height / BIN.height),
    ];
    this.count = columns * rows * views;
    this.columns = columns + 1;
    this.cells = (columns + 1) * (rows + 1);
    this.next = new Int32Array(this.cells * views);
    this.starts = new Int32Array(this.cells * views);
    // A CPU device gives each thread one stretch of the workgroups. Mixed up, they weigh the same.
    this.shuffled = Int32Array.from(this.next.keys()).sort(
      (a, b) => ((a * GOLDEN_RATIO) % 1) - ((b * GOLDEN_RATIO) % 1),
    );
  }

  /** Lays out the lists for the splats from `first` up to `end` in order. Returns their total. */
  measure(sorted: readonly Sorted[], first: number, end: number): number {
    const { next, starts, columns, cells } = this;
    next.fill(0);
    let total = 0;
    for (let view = 0; view < this.views; view++) {
      const base = view * cells;
      for (let i = first; i < end; i += CHUNK) this.markCorners(base, gather(sorted[view], i, end));
      for (let cell = base + 1; cell < base + cells; cell++) next[cell] += next[cell - 1];
      for (let cell = base + columns; cell < base + cells; cell++)
        next[cell] += next[cell - columns];
      for (let cell = base; cell < base + cells; cell++) {
        starts[cell] = total;
        total += Math.ceil(next[cell] / RUN) * RUN;
      }
    }
    next.set(starts);
    return total;
  }

  /** Marking a range's four corners, and summing afterwards, counts it without visiting its bins. */
  private markCorners(base: number, count: number): void {
    const { next, columns } = this;
    for (let at = 0; at < 2 * count; at += 2) {
      const left = chunk[at] & 0xffff;
      const right = chunk[at + 1] & 0xffff;
      const top = base + Math.imul(chunk[at] >> 16, columns);
      const bottom = base + Math.imul(chunk[at + 1] >> 16, columns);
      next[top + left]++;
      next[top + right]--;
      next[bottom + left]--;
      next[bottom + right]++;
    }
  }

  /** Fills the lists that `measure` laid out, with indices of footprints. */
  fill(sorted: readonly Sorted[], first: number, end: number, lists: Int32Array): void {
    for (let view = 0; view < this.views; view++) {
      for (let i = first; i < end; i += CHUNK) {
        this.fillChunk(view, sorted[view].order, i, gather(sorted[view], i, end), lists);
      }
    }
  }

  private fillChunk(
    view: number,
    order: Int32Array,
    first: number,
    count: number,
    lists: Int32Array,
  ): void {
    const { next, columns } = this;
    const base = view * this.cells;
    for (let i = 0; i < count; i++) {
      const footprint = view * order.length + order[first + i];
      const left = chunk[2 * i] & 0xffff;
      const width = (chunk[2 * i + 1] & 0xffff) - left;
      const last = base + Math.imul(chunk[2 * i + 1] >> 16, columns);
      for (
        let row = base + Math.imul(chunk[2 * i] >> 16, columns) + left;
        row < last;
        row += columns
      ) {
        for (let cell = row; cell < row + width; cell++) lists[next[cell]++] = footprint;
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

// Lists, for each bin of the picture, the splats whose boxes reach it, nearest first.
import type { Rectangle, Size } from '../../../core/geometry.ts';
import type { Cover } from '../../../scene/detail/sight.ts';
import { countBins, fillBins, type Binning } from './bin-tasks.ts';
import type { WorkerPool } from './worker-pool.ts';

/** In pixels, as in splats/bins.glsl. */
const BIN = { width: 32, height: 16 };

/** Each list starts at a multiple of this, as splats/bin-lists.glsl needs. */
const RUN = 32;

const NO_LISTS = new Int32Array();

const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

export class Bins {
  readonly count: number;
  /** After `measure`: the length of the longest list. */
  longest = 0;

  private readonly binning: Binning;
  /** By view and cell. */
  private readonly starts: Int32Array;
  private readonly ends: Int32Array;
  private readonly shuffled: Int32Array;

  constructor(
    private readonly pool: WorkerPool,
    size: Size,
    splats: Pick<Binning, 'order' | 'ranges' | 'slots' | 'views'>,
  ) {
    const columns = Math.ceil(size.width / BIN.width);
    const rows = Math.ceil(size.height / BIN.height);
    this.count = columns * rows * splats.views;
    // One more column and row than the picture has, for ranges that end at its edge.
    const cells = (columns + 1) * (rows + 1);
    this.starts = new Int32Array(cells * splats.views);
    this.ends = new Int32Array(cells * splats.views);
    this.binning = {
      ...splats,
      ordersApart: 0,
      columns: columns + 1,
      cells,
      first: 0,
      end: 0,
      next: new Int32Array(cells * splats.views * pool.threads),
      corners: new Int32Array(splats.ranges.length),
      lists: NO_LISTS,
    };
    // A CPU device gives each thread one stretch of the workgroups. Mixed up, they weigh the same.
    this.shuffled = Int32Array.from(this.starts.keys()).sort(
      (a, b) => ((a * GOLDEN_RATIO) % 1) - ((b * GOLDEN_RATIO) % 1),
    );
  }

  /** Lays out the lists for the splats from `first` up to `end` in order. Returns their total. */
  measure(first: number, end: number, sharesOrder: boolean): number {
    const { pool, binning, starts, ends } = this;
    const { next } = binning;
    binning.first = first;
    binning.end = end;
    binning.ordersApart = sharesOrder ? 0 : binning.slots;
    pool.run(countBins, binning);
    let total = 0;
    this.longest = 0;
    for (let cell = 0; cell < starts.length; cell++) {
      starts[cell] = total;
      // Within a list, the nearer shares come first.
      for (let at = cell; at < pool.shares * starts.length; at += starts.length) {
        const length = next[at];
        next[at] = total;
        total += length;
      }
      ends[cell] = total;
      this.longest = Math.max(this.longest, total - starts[cell]);
      total = Math.ceil(total / RUN) * RUN;
    }
    return total;
  }

  /** Fills the lists that `measure` laid out, with indices of footprints. */
  fill(lists: Int32Array): void {
    this.binning.lists = lists;
    this.pool.run(fillBins, this.binning);
    // Their memory may be freed before the next frame.
    this.binning.lists = NO_LISTS;
  }

  /** Writes a texel for each bin that has work past `skipped` splats, and returns how many have. */
  describe(texels: Uint32Array, skipped: number, area: Rectangle, cover?: Cover): number {
    const { starts, ends, shuffled } = this;
    const { columns, cells } = this.binning;
    let at = 0;
    for (let i = 0; i < shuffled.length; i++) {
      const cell = shuffled[i];
      if (ends[cell] - starts[cell] <= skipped) continue;
      const view = Math.floor(cell / cells);
      const column = (cell % cells) % columns;
      const row = Math.floor((cell % cells) / columns);
      const left = column * BIN.width;
      const top = row * BIN.height;
      const right = Math.min(left + BIN.width, area.x + area.width) - 1;
      const bottom = Math.min(top + BIN.height, area.y + area.height) - 1;
      if (left < area.x || top < area.y || right < left || bottom < top) continue;
      if (cover?.shareOpen(view, left, top, right, bottom) === 0) continue;
      texels[at++] = column | (row << 16);
      texels[at++] = view;
      texels[at++] = starts[cell];
      texels[at++] = ends[cell];
    }
    return at / 4;
  }
}

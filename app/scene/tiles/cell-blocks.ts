import { firstNotBelow, itself } from './sorted.ts';

/** A cell is 0 for nothing, or Tiled's four flag bits over 1 + an index into the scene's `tiles`. */
export const Cell = {
  FLIP_X: 0x80000000,
  FLIP_Y: 0x40000000,
  /** On a hexagonal map, a turn of 60 degrees instead. */
  FLIP_DIAGONAL: 0x20000000,
  TURN_120: 0x10000000,
  NUMBER: 0x0fffffff,
} as const;

const FLIPS = [
  [Cell.FLIP_X, 'horizontal'],
  [Cell.FLIP_Y, 'vertical'],
  [Cell.FLIP_DIAGONAL, 'diagonal'],
  [Cell.TURN_120, 'turned 120 degrees'],
] as const;

export const flipsOf = (cell: number) =>
  FLIPS.filter(([bit]) => cell & bit).map(([, name]) => name);

/** As in Tiled, whose picture of an infinite map ends on a block's edge. */
export const BLOCK = 16;
const BLOCK_CELLS = BLOCK * BLOCK;
const BLOCKS_A_SLAB = 256;

/** Columns and rows, with both ends included. */
export interface CellRange {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const noCells = (): CellRange => ({
  left: Infinity,
  top: Infinity,
  right: -Infinity,
  bottom: -Infinity,
});

/** Grows `range` to hold the block that starts at this cell. */
function takeIn(range: CellRange, column: number, row: number): CellRange {
  range.left = Math.min(range.left, column);
  range.top = Math.min(range.top, row);
  range.right = Math.max(range.right, column + BLOCK - 1);
  range.bottom = Math.max(range.bottom, row + BLOCK - 1);
  return range;
}

/** Blocks that share their rows. `columns` is in order, and `blocks` matches it. */
interface Band {
  readonly row: number;
  readonly columns: number[];
  readonly blocks: number[];
}

/** Where a cell of a block is in that block's slab. */
const placeOf = (block: number, x: number, y: number): number =>
  (block % BLOCKS_A_SLAB) * BLOCK_CELLS + (y & (BLOCK - 1)) * BLOCK + (x & (BLOCK - 1));

const rowOf = (band: Band): number => band.row;

/** A layer's cells, kept only where there are some, so that empty space costs nothing. */
export class CellBlocks {
  /** Cells that hold a tile. */
  count = 0;
  blockCount = 0;
  /** The blocks in use. Inside out while there are none. */
  readonly extent = noCells();

  /** The blocks' cells, many blocks to an array. The first grows, since most layers are small. */
  readonly slabs: Uint32Array[] = [];

  private readonly bands: Band[] = [];

  /** Copies `length` cells, from `start` in `cells`, into the row `y` from the column `x`. */
  setRow(x: number, y: number, cells: Uint32Array, start: number, length: number): void {
    for (let done = 0; done < length;) {
      const column = x + done;
      const run = Math.min(length - done, BLOCK - (column & (BLOCK - 1)));
      let slab: Uint32Array | undefined;
      let at = 0;
      for (let i = 0; i < run; i++) {
        const cell = cells[start + done + i];
        if (cell === 0) continue;
        if (!slab) {
          const block = this.blockFor(column, y);
          slab = this.slabs[Math.floor(block / BLOCKS_A_SLAB)];
          at = placeOf(block, column, y);
        }
        if (slab[at + i] === 0) this.count++;
        slab[at + i] = cell;
      }
      done += run;
    }
  }

  at(x: number, y: number): number {
    const band = this.bands[firstNotBelow(this.bands, y & -BLOCK, rowOf)] as Band | undefined;
    if (band?.row !== (y & -BLOCK) || x !== (x | 0) || y !== (y | 0)) return 0;
    const c = firstNotBelow(band.columns, x & -BLOCK, itself);
    if (band.columns[c] !== (x & -BLOCK)) return 0;
    const block = band.blocks[c];
    return this.slabs[Math.floor(block / BLOCKS_A_SLAB)][placeOf(block, x, y)];
  }

  /** The tile numbers that its cells hold, in order, and every flag that any of them has. */
  inUse(): { numbers: number[]; flags: number } {
    const isUsed: true[] = [];
    let [flags, left] = [0, this.blockCount * BLOCK_CELLS];
    for (const slab of this.slabs) {
      const length = Math.min(slab.length, left);
      for (let i = 0; i < length; i++) {
        flags |= slab[i];
        isUsed[slab[i] & Cell.NUMBER] = true;
      }
      left -= length;
    }
    return {
      numbers: Object.keys(isUsed).map(Number).filter(Boolean),
      flags: flags & ~Cell.NUMBER,
    };
  }

  /** Cuts its extent into squares of `side` cells, and gives the box of the blocks in each. */
  pages(side: number): CellRange[] {
    const { left, top } = this.extent;
    const pages = new Map<string, CellRange>();
    for (const { row, columns } of this.bands) {
      for (const column of columns) {
        const key = `${Math.floor((column - left) / side)},${Math.floor((row - top) / side)}`;
        pages.set(key, takeIn(pages.get(key) ?? noCells(), column, row));
      }
    }
    return [...pages.values()];
  }

  /** Visits the cells that hold a tile, row by row, at a cost that follows their number. */
  forEach(range: CellRange, visit: (x: number, y: number, cell: number) => void): void {
    const { bands, slabs } = this;
    for (
      let b = firstNotBelow(bands, range.top - BLOCK + 1, rowOf);
      bands[b]?.row <= range.bottom;
      b++
    ) {
      const { row, columns, blocks } = bands[b];
      const first = firstNotBelow(columns, range.left - BLOCK + 1, itself);
      for (let y = Math.max(row, range.top); y < row + BLOCK && y <= range.bottom; y++) {
        for (let c = first; c < columns.length && columns[c] <= range.right; c++) {
          const column = columns[c];
          const slab = slabs[Math.floor(blocks[c] / BLOCKS_A_SLAB)];
          const at = (blocks[c] % BLOCKS_A_SLAB) * BLOCK_CELLS + (y - row) * BLOCK - column;
          const last = Math.min(column + BLOCK - 1, range.right);
          for (let x = Math.max(column, range.left); x <= last; x++) {
            if (slab[at + x] !== 0) visit(x, y, slab[at + x]);
          }
        }
      }
    }
  }

  private makeRoom(): void {
    const { slabs, blockCount } = this;
    if (blockCount % BLOCKS_A_SLAB === 0)
      slabs.push(new Uint32Array((blockCount === 0 ? 1 : BLOCKS_A_SLAB) * BLOCK_CELLS));
    else if (blockCount * BLOCK_CELLS === slabs[0].length) {
      const larger = new Uint32Array(2 * slabs[0].length);
      larger.set(slabs[0]);
      slabs[0] = larger;
    }
  }

  private blockFor(x: number, y: number): number {
    const column = x & -BLOCK;
    const row = y & -BLOCK;
    const b = firstNotBelow(this.bands, row, rowOf);
    if (this.bands[b]?.row !== row) this.bands.splice(b, 0, { row, columns: [], blocks: [] });
    const { columns, blocks } = this.bands[b];
    const c = firstNotBelow(columns, column, itself);
    if (columns[c] === column) return blocks[c];

    this.makeRoom();
    columns.splice(c, 0, column);
    blocks.splice(c, 0, this.blockCount);
    takeIn(this.extent, column, row);
    return this.blockCount++;
  }
}

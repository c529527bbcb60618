// Where cells lie. Every orientation is two steps and an origin; some shift every other line.
import { enclose, type Rectangle } from '../../core/geometry.ts';
import type { CellRange } from './cell-blocks.ts';

export type Point = readonly [x: number, y: number];

/** As a canvas takes it: x' = a x + c y + e, and y' = b x + d y + f. */
export type Affine = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export const ORIENTATIONS = [
  'orthogonal',
  'isometric',
  'staggered',
  'hexagonal',
  'oblique',
] as const;
export const RENDER_ORDERS = ['right-down', 'right-up', 'left-down', 'left-up'] as const;

/** Under the names of Tiled's map format. */
export interface GridSettings {
  readonly orientation: (typeof ORIENTATIONS)[number];
  readonly renderorder: (typeof RENDER_ORDERS)[number];
  readonly height: number;
  readonly tilewidth: number;
  readonly tileheight: number;
  readonly hexsidelength: number;
  readonly staggeraxis: 'x' | 'y';
  readonly staggerindex: 'odd' | 'even';
  readonly skewx: number;
  readonly skewy: number;
}

/** Cells lie in level lines, which are drawn one after another. */
export interface Lines {
  /** From one line to the next. */
  readonly step: number;
  /** From one cell of a line to the next. */
  readonly pitch: number;
  /** How far odd lines lie to the right of even ones, in pitches. */
  readonly shift: number;
  /** Whether the lowest line is drawn first. */
  readonly runUp: boolean;
}

export class Grid {
  readonly width: number;
  readonly height: number;
  /** From a column and row to the top left of that cell's lattice, before any stagger. */
  readonly lattice: Affine;
  /** From Tiled's coordinates for objects to map pixels. */
  readonly objectSpace: Affine = [1, 0, 0, 1, 0, 0];
  /** A cell's outline, from its anchor. */
  readonly outline: readonly Point[];

  /** Left out if a skew tilts or slides them, or rounding spaces them unevenly. */
  readonly lines?: Lines;
  /** Whether a line's cells are drawn in the reverse of their order in the map's data. */
  readonly reversesLines: boolean;

  private readonly kind: 'rows' | 'diagonals' | 'shifted rows' | 'shifted columns';
  /** 1 if the rows or columns that a stagger shifts are the odd ones. */
  private readonly shiftedParity: number;
  /** From the lattice to the anchor: the bottom left of the box that the cell's tile stands in. */
  private readonly toAnchor: Point;
  private readonly stagger: Point = [0, 0];

  constructor(readonly settings: GridSettings) {
    const { orientation, tilewidth, tileheight, staggeraxis } = settings;
    this.shiftedParity = Number(settings.staggerindex === 'odd');
    let [w, h] = [tilewidth, tileheight];
    if (orientation === 'isometric') {
      const top = Math.trunc((settings.height * w) / 2);
      this.lattice = [w / 2, h / 2, -w / 2, h / 2, top, 0];
      this.objectSpace = [w / 2 / h, 1 / 2, -w / 2 / h, 1 / 2, top, 0];
      this.kind = 'diagonals';
      if (w % 2 === 0 && h % 2 === 0)
        this.lines = { step: h / 2, pitch: w, shift: 0.5, runUp: false };
      this.reversesLines = true;
      this.toAnchor = [-w / 2, h];
      this.outline = [
        [w / 2, -h],
        [w, -h / 2],
        [w / 2, 0],
        [0, -h / 2],
      ];
    } else if (orientation === 'staggered' || orientation === 'hexagonal') {
      const side = orientation === 'hexagonal' ? settings.hexsidelength : 0;
      const [sideX, sideY] = staggeraxis === 'x' ? [side, 0] : [0, side];
      // Tiled rounds the slanted part down to whole pixels, which may make a cell one smaller.
      const [slantX, slantY] = [Math.trunc((w - sideX) / 2), Math.trunc((h - sideY) / 2)];
      [w, h] = [Math.max(1, 2 * slantX + sideX), Math.max(1, 2 * slantY + sideY)];
      this.lattice =
        staggeraxis === 'x' ? [w - slantX, 0, 0, h, 0, 0] : [w, 0, 0, h - slantY, 0, 0];
      this.stagger = staggeraxis === 'x' ? [0, slantY] : [slantX, 0];
      this.kind = staggeraxis === 'x' ? 'shifted columns' : 'shifted rows';
      const [step, pitch] = staggeraxis === 'x' ? [slantY, 2 * (w - slantX)] : [h - slantY, w];
      if (slantX > 0 && slantY > 0) this.lines = { step, pitch, shift: 0.5, runUp: false };
      this.reversesLines = false;
      this.toAnchor = [0, h];
      this.outline = [
        [slantX, -h],
        [w - slantX, -h],
        [w, slantY - h],
        [w, -slantY],
        [w - slantX, 0],
        [slantX, 0],
        [0, -slantY],
        [0, slantY - h],
      ];
    } else {
      const [skewX, skewY] = orientation === 'oblique' ? [settings.skewx, settings.skewy] : [0, 0];
      this.lattice = [w, skewY, skewX, h, 0, 0];
      this.objectSpace = [1, skewY / w, skewX / h, 1, 0, 0];
      this.kind = 'rows';
      if (skewX === 0 && skewY === 0)
        this.lines = { step: h, pitch: w, shift: 0, runUp: this.runsUp };
      this.reversesLines = settings.renderorder.startsWith('left');
      this.toAnchor = [skewX, h];
      this.outline = [
        [-skewX, -h],
        [w - skewX, skewY - h],
        [w, skewY],
        [0, 0],
      ];
    }
    [this.width, this.height] = [w, h];
  }

  /** Zero if a skew folds the map flat. */
  get cellArea(): number {
    const { lattice } = this;
    return Math.abs(lattice[0] * lattice[3] - lattice[1] * lattice[2]);
  }

  private isShifted(line: number): boolean {
    return (line & 1) === this.shiftedParity;
  }

  /** Isometric cells of odd size fall on half pixels, where their art would blur. */
  private settle(place: number): number {
    return this.kind === 'diagonals' ? Math.ceil(place) : place;
  }

  anchorX(x: number, y: number): number {
    const { lattice, stagger } = this;
    const shift = stagger[0] !== 0 && this.isShifted(y) ? stagger[0] : 0;
    return this.settle(lattice[0] * x + lattice[2] * y + lattice[4] + this.toAnchor[0] + shift);
  }

  anchorY(x: number, y: number): number {
    const { lattice, stagger } = this;
    const shift = stagger[1] !== 0 && this.isShifted(x) ? stagger[1] : 0;
    return this.settle(lattice[1] * x + lattice[3] * y + lattice[5] + this.toAnchor[1] + shift);
  }

  /** Whether the last line is drawn first. Tiled's render order applies only to plain rows. */
  get runsUp(): boolean {
    return this.kind === 'rows' && this.settings.renderorder.endsWith('up');
  }

  /** Whether row by row, left to right, is already the order to draw in. */
  get drawsInRowOrder(): boolean {
    return this.kind !== 'shifted columns' && !this.runsUp && !this.reversesLines;
  }

  /** Counted downwards from the line that holds cell 0, 0. */
  lineOf(x: number, y: number): number {
    if (this.kind === 'diagonals') return x + y;
    if (this.kind !== 'shifted columns') return y;
    return 2 * y + (x & 1) * (2 * this.shiftedParity - 1);
  }

  /** In pitches to the right of cell 0, 0, leaving out the shift of an odd line. */
  placeInLine(x: number, y: number): number {
    if (this.kind === 'rows') return x;
    if (this.kind === 'diagonals') return Math.floor((x - y) / 2);
    return this.kind === 'shifted columns' ? x >> 1 : x - (y & 1) * (1 - this.shiftedParity);
  }

  /** Fills `range` with every cell whose anchor may be within `reach` of `region`. */
  cellsNear(region: Rectangle, reach: number, range: CellRange): CellRange {
    const [a, b, c, d, e, f] = this.lattice;
    const determinant = a * d - b * c;
    const x = region.x + region.width / 2 - e - this.toAnchor[0];
    const y = region.y + region.height / 2 - f - this.toAnchor[1];
    const [halfX, halfY] = [region.width / 2 + reach, region.height / 2 + reach];
    const [column, row] = [(d * x - c * y) / determinant, (a * y - b * x) / determinant];
    const columns = (Math.abs(d) * halfX + Math.abs(c) * halfY) / Math.abs(determinant);
    const rows = (Math.abs(b) * halfX + Math.abs(a) * halfY) / Math.abs(determinant);
    range.left = Math.floor(column - columns) - 1;
    range.right = Math.ceil(column + columns);
    range.top = Math.floor(row - rows) - 1;
    range.bottom = Math.ceil(row + rows);
    return range;
  }

  /** The column and row of the cell whose outline holds the point. */
  cellAt(x: number, y: number): Point {
    const { outline } = this;
    const [a, b, c, d] = this.lattice;
    const turn = Math.sign(a * d - b * c);
    const empty = { left: 0, top: 0, right: 0, bottom: 0 };
    const range = this.cellsNear(
      { x, y, width: 0, height: 0 },
      Math.abs(b) + Math.abs(c) + this.width + this.height,
      empty,
    );
    // Backwards, so that an edge belongs to the cell that starts there.
    for (let row = range.bottom; row >= range.top; row--) {
      for (let column = range.right; column >= range.left; column--) {
        const [px, py] = [x - this.anchorX(column, row), y - this.anchorY(column, row)];
        const isInside = outline.every(([x0, y0], i) => {
          const [x1, y1] = outline[(i + 1) % outline.length];
          return turn * ((x1 - x0) * (py - y0) - (y1 - y0) * (px - x0)) >= 0;
        });
        if (isInside) return [column, row];
      }
    }
    return [range.left, range.top];
  }

  /** The box around a range's outlines. A stagger repeats every two cells, so its rim decides. */
  boundsOf({ left, top, right, bottom }: CellRange): Rectangle {
    if (this.kind === 'diagonals') {
      // Tiled rounds these sizes down.
      const [halfWidth, halfHeight, , , origin] = this.lattice;
      const side = right - left + bottom - top + 2;
      return {
        x: Math.ceil((left - bottom - 1) * halfWidth + origin),
        y: Math.floor((left + top) * halfHeight),
        width: Math.floor(side * halfWidth),
        height: Math.floor(side * halfHeight),
      };
    }
    const rim = (low: number, high: number) => [
      low,
      Math.min(low + 1, high),
      Math.max(high - 1, low),
      high,
    ];
    const anchors = rim(left, right).flatMap((x) =>
      rim(top, bottom).map((y): Point => [this.anchorX(x, y), this.anchorY(x, y)]),
    );
    return enclose(
      anchors.flatMap(([x, y]) =>
        this.outline.map(([dx, dy]) => ({ x: x + dx, y: y + dy, width: 0, height: 0 })),
      ),
    );
  }
}

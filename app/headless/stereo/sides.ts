// Which cells of each eye the other eye has too.
import type { Grid } from './grids.ts';
import { both, type Both } from './plane.ts';
import { lumaOf } from './semi-global.ts';

/** One eye's grid, with what matching found. */
export interface Side extends Grid {
  /** Which way a shift leads along a row, into the other's grid. */
  readonly way: 1 | -1;
  readonly luma: Float32Array;
  readonly shifts: Float32Array;
  /** For each channel, the least and the most within one cell. */
  readonly bounds: readonly Both<Float32Array>[];
  /** 1 where both eyes chose each other, have one colour, and are part of a larger surface. */
  readonly isMatched: Uint8Array;
  /** 1 for a matched cell on a surface that has an anchored cell in its row, and is not a black void. */
  readonly isKnown: Uint8Array;
}

/** In 8-bit steps. Less is noise, compression or a change of sheen. */
export const SAME_COLOUR = 10;
const LEAST_SURFACE = 40;

function boundsOf(values: Float32Array, width: number): Both<Float32Array> {
  const [low, high] = both(() => values.slice());
  for (let i = width + 1; i < values.length - width - 1; i++) {
    for (let row = i - width; row <= i + width; row += width) {
      low[i] = Math.min(low[i], values[row - 1], values[row], values[row + 1]);
      high[i] = Math.max(high[i], values[row - 1], values[row], values[row + 1]);
    }
  }
  return [low, high];
}

/** How far a cell's colour is from all those about a cell of the other eye. */
export function colourGap(side: Side, cell: number, other: Side, otherCell: number): number {
  let gap = 0;
  for (let k = 0; k < 3; k++) {
    const value = side.channels[k].values[cell];
    const bounds = other.bounds[k];
    gap = Math.max(gap, bounds[0][otherCell] - value, value - bounds[1][otherCell]);
  }
  return gap;
}

/** The other eye's cell at this shift, or -1 if that is outside its picture. */
export function across(side: Side, cell: number, other: Side, shift: number): number {
  const by = side.way * Math.round(shift);
  const x = (cell % side.width) + by;
  return x >= 0 && x < side.width && other.isInside[cell + by] ? cell + by : -1;
}

/** The groups of marked cells that touch, and that `joins` allows. */
export function groupsOf(
  marks: Uint8Array,
  width: number,
  joins: (a: number, b: number) => boolean = () => true,
): number[][] {
  const isLeft = marks.slice();
  const groups: number[][] = [];
  for (let first = 0; first < isLeft.length; first++) {
    if (!isLeft[first]) continue;
    const group = [first];
    const reach = (from: number, to: number): void => {
      if (!isLeft[to] || !joins(from, to)) return;
      isLeft[to] = 0;
      group.push(to);
    };
    isLeft[first] = 0;
    for (const cell of group) {
      if (cell % width > 0) reach(cell, cell - 1);
      if (cell % width < width - 1) reach(cell, cell + 1);
      if (cell >= width) reach(cell, cell - width);
      if (cell + width < isLeft.length) reach(cell, cell + width);
    }
    groups.push(group);
  }
  return groups;
}

function markKnown(side: Side): void {
  const { shifts, luma, isKnown, width } = side;
  const isLit = side.isMatched.map((isMatched, cell) => isMatched & Number(luma[cell] > 0.5));
  for (const run of groupsOf(
    isLit,
    width,
    (a, b) => Math.abs(a - b) === 1 && Math.abs(shifts[a] - shifts[b]) < 1.2,
  ))
    if (run.some((cell) => isAnchored(side, cell))) for (const cell of run) isKnown[cell] = 1;
}

export function sidesOf(grids: Both<Grid>, shifts: Both<Float32Array>): Both<Side> {
  const sides = both<Side>((eye) => ({
    ...grids[eye],
    way: eye ? 1 : -1,
    luma: lumaOf(grids[eye]),
    shifts: shifts[eye],
    bounds: grids[eye].channels.map(({ values, width }) => boundsOf(values, width)),
    isMatched: new Uint8Array(shifts[eye].length),
    isKnown: new Uint8Array(shifts[eye].length),
  }));
  sides.forEach((side, eye) => {
    const { isMatched, isInside, shifts, width } = side;
    const other = sides[1 - eye];
    for (let cell = 0; cell < shifts.length; cell++) {
      const there = isInside[cell] ? across(side, cell, other, shifts[cell]) : -1;
      if (there < 0 || Math.abs(other.shifts[there] - shifts[cell]) > 1.5) continue;
      isMatched[cell] = Number(colourGap(side, cell, other, there) < SAME_COLOUR);
    }
    for (const group of groupsOf(isMatched, width, (a, b) => Math.abs(shifts[a] - shifts[b]) < 1.2))
      if (group.length < LEAST_SURFACE) for (const cell of group) isMatched[cell] = 0;
    markKnown(side);
  });
  return sides;
}

/** Whether a matched cell has an edge across its row. Elsewhere its shift is its neighbours' guess. */
export const isAnchored = ({ isMatched, luma }: Side, cell: number): boolean =>
  isMatched[cell] === 1 && Math.abs(luma[cell + 1] - luma[cell - 1]) > 3;

/** Calls `visit` with the first and last cell of each stretch of a row that has no match. */
export function eachGap(
  { width, height, isMatched }: Side,
  visit: (first: number, last: number, before?: number, after?: number) => void,
): void {
  for (let row = 0; row < width * height; row += width) {
    for (let cell = row; cell < row + width; cell++) {
      if (isMatched[cell]) continue;
      const first = cell;
      while (cell + 1 < row + width && !isMatched[cell + 1]) cell++;
      visit(
        first,
        cell,
        first > row ? first - 1 : undefined,
        cell + 1 < row + width ? cell + 1 : undefined,
      );
    }
  }
}

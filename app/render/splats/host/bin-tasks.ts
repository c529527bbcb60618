// The two loops over splats of bins.ts. Each share takes one stretch of the order, in every view.
import { startOfShare } from './orders.ts';

export interface Binning {
  /** By view, unless `ordersApart` is 0 and all views share one. */
  readonly order: Int32Array;
  ordersApart: number;
  /** By view: two words a slot, of two halves each, from splats/project.comp. */
  readonly ranges: Int32Array;
  readonly slots: number;
  readonly views: number;
  readonly columns: number;
  /** In one view. */
  readonly cells: number;
  /** The part of the order to take. */
  first: number;
  end: number;
  /** By share, view and cell: first a list's length, and then where its next entry goes. */
  readonly next: Int32Array;
  /** The ranges again, in the order's order: finding them is most of the work of counting. */
  readonly corners: Int32Array;
  /** Indices of footprints. */
  lists: Int32Array;
}

const CHUNK = 1024;

/** A loop with no branch, so that the processor can wait for many at once. */
function gather(
  { order, ranges, corners, ordersApart, slots }: Binning,
  view: number,
  first: number,
  end: number,
): void {
  const from = view * ordersApart;
  const firstSlot = view * slots;
  for (let i = first; i < end; i++) {
    const footprint = firstSlot + order[from + i];
    corners[2 * (firstSlot + i)] = ranges[2 * footprint];
    corners[2 * (firstSlot + i) + 1] = ranges[2 * footprint + 1];
  }
}

/** `visit` is told where its share's cells for that view start in `next`. */
function inChunks(
  binning: Binning,
  share: number,
  shares: number,
  visit: (binning: Binning, base: number, view: number, first: number, end: number) => void,
): void {
  const { views, cells } = binning;
  const length = binning.end - binning.first;
  const first = binning.first + startOfShare(length, share, shares);
  const end = binning.first + startOfShare(length, share + 1, shares);
  for (let view = 0; view < views; view++) {
    for (let i = first; i < end; i += CHUNK)
      visit(binning, (share * views + view) * cells, view, i, Math.min(i + CHUNK, end));
  }
}

function markCorners(
  binning: Binning,
  base: number,
  view: number,
  first: number,
  end: number,
): void {
  const { next, columns, corners, slots } = binning;
  gather(binning, view, first, end);
  for (let at = 2 * (view * slots + first); at < 2 * (view * slots + end); at += 2) {
    const left = corners[at] & 0xffff;
    const right = corners[at + 1] & 0xffff;
    const top = base + Math.imul(corners[at] >> 16, columns);
    const bottom = base + Math.imul(corners[at + 1] >> 16, columns);
    next[top + left]++;
    next[top + right]--;
    next[bottom + left]--;
    next[bottom + right]++;
  }
}

/** Marking a range's four corners, and summing afterwards, counts it without visiting its bins. */
export function countBins(binning: Binning, share: number, shares: number): void {
  const { next, columns, cells, views } = binning;
  const own = share * views * cells;
  next.fill(0, own, own + views * cells);
  inChunks(binning, share, shares, markCorners);
  for (let base = own; base < own + views * cells; base += cells) {
    for (let cell = base + 1; cell < base + cells; cell++) next[cell] += next[cell - 1];
    for (let cell = base + columns; cell < base + cells; cell++) next[cell] += next[cell - columns];
  }
}

function addToLists(
  binning: Binning,
  base: number,
  view: number,
  first: number,
  end: number,
): void {
  const { next, columns, lists, corners, order } = binning;
  const from = view * binning.ordersApart;
  const firstSlot = view * binning.slots;
  for (let i = first, at = 2 * (firstSlot + first); i < end; i++, at += 2) {
    const footprint = firstSlot + order[from + i];
    const left = corners[at] & 0xffff;
    const width = (corners[at + 1] & 0xffff) - left;
    const top = base + Math.imul(corners[at] >> 16, columns);
    const bottom = base + Math.imul(corners[at + 1] >> 16, columns);
    for (let row = top + left; row < bottom; row += columns) {
      for (let cell = row; cell < row + width; cell++) lists[next[cell]++] = footprint;
    }
  }
}

/** After `countBins`, with the same shares. */
export function fillBins(binning: Binning, share: number, shares: number): void {
  inChunks(binning, share, shares, addToLists);
}

// The ways to compare layers, and where each puts them.
import { UsageError } from '../../core/errors.ts';
import type { Rectangle, Size } from '../../core/geometry.ts';

export const COMPARE_MODES = [
  'single',
  'side-by-side',
  'cross-eyed',
  'grid',
  'anaglyph',
  'flicker',
  'wipe',
  'difference',
  'disparity',
] as const;
export type CompareMode = (typeof COMPARE_MODES)[number];

export const PASS_MODES = ['multiview', 'multipass'] as const;
export type PassMode = (typeof PASS_MODES)[number];

export const ALIGNMENTS = ['none', 'infinity', 'convergence'] as const;
export type Alignment = (typeof ALIGNMENTS)[number];

export interface Comparison {
  readonly compare: CompareMode;
  /** The two layers to compare. */
  readonly pair: readonly [number, number];
  /** How the layers are drawn. */
  readonly passMode: PassMode;
  /** Compares the pair's first layer with itself: in multiview, and then in multipass. */
  readonly acrossModes: boolean;
  /** Where the wipe divides the picture, from 0 to 1. */
  readonly wipe: number;
  /** The 8-bit difference that the heat map shows hottest. */
  readonly heatScale: number;
  /** The depth at which the two are made to coincide, in the modes that lay one over the other. */
  readonly align: Alignment;
}

/** Fills in what was left out. */
export function settleComparison(
  options: Partial<Comparison>,
  views: number,
  usualAlign: Alignment,
): Comparison {
  const {
    compare = 'side-by-side',
    pair = [0, Math.min(1, views - 1)],
    passMode = 'multiview',
    acrossModes = false,
    wipe = 0.5,
    heatScale = acrossModes ? 4 : 128,
    align = usualAlign,
  } = options;
  if (Math.max(...pair) >= views)
    throw new UsageError(`there is no layer ${Math.max(...pair)} among ${views} views`);
  return { compare, pair, passMode, acrossModes, wipe, heatScale, align };
}

/** Whether the mode shows both layers in one place. */
export const overlays = (compare: CompareMode): boolean =>
  ['anaglyph', 'flicker', 'wipe', 'difference'].includes(compare);

export const isAligned = ({ compare, align, acrossModes }: Comparison): boolean =>
  align !== 'none' && overlays(compare) && !acrossModes;

export const FLICKERS_A_SECOND = 4;
export const SCALE_HEIGHT = 48;

/** Layers higher than this are seen shrunk, so their scale is drawn larger. */
const SCALE_FITS = 800;

export const scaleHeight = ({ height }: Size): number =>
  Math.floor(SCALE_HEIGHT * Math.max(1, height / SCALE_FITS));

export const hasScale = (compare: CompareMode): boolean =>
  compare === 'difference' || compare === 'disparity';

export const comparesWithItself = ({ compare, pair, acrossModes }: Comparison): boolean =>
  pair[0] === pair[1] && !acrossModes && compare !== 'single' && compare !== 'grid';

function gridOf(
  compare: CompareMode,
  views: number,
): { columns: number; rows: number; cells: number } {
  const isPair = compare === 'side-by-side' || compare === 'cross-eyed';
  const cells = compare === 'grid' ? views : 1 + Number(isPair);
  const columns = Math.ceil(Math.sqrt(cells));
  return { columns, rows: Math.ceil(cells / columns), cells };
}

/** The whole comparison, with each layer at its own size. */
export function comparisonSize(compare: CompareMode, views: number, eye: Size): Size {
  const { columns, rows } = gridOf(compare, views);
  return {
    width: columns * eye.width,
    height: rows * eye.height + (hasScale(compare) ? scaleHeight(eye) : 0),
  };
}

/** The largest layers whose comparison fits in `room`. */
export function eyeSizeFor(compare: CompareMode, views: number, room: Size): Size {
  const { columns, rows } = gridOf(compare, views);
  const strip = Math.ceil(SCALE_HEIGHT * Math.max(1, room.height / (SCALE_FITS + SCALE_HEIGHT)));
  const height = room.height - (hasScale(compare) ? strip : 0);
  return {
    width: Math.max(1, Math.floor(room.width / columns)),
    height: Math.max(1, Math.floor(height / rows)),
  };
}

export interface Cell extends Rectangle {
  /** 0 for the first of the two things compared, and 1 for the second. */
  readonly side: number;
  readonly layer: number;
}

export function cellsOf(
  { compare, pair, acrossModes }: Comparison,
  views: number,
  eye: Size,
  seconds: number,
): Cell[] {
  const { columns, cells } = gridOf(compare, views);
  return Array.from({ length: cells }, (_, index) => {
    let side = compare === 'side-by-side' ? index : 0;
    if (compare === 'cross-eyed') side = 1 - index;
    if (compare === 'flicker') side = Math.floor(seconds * FLICKERS_A_SECOND) % 2;
    const layer = compare === 'grid' ? index : pair[acrossModes ? 0 : side];
    const [x, y] = [(index % columns) * eye.width, Math.floor(index / columns) * eye.height];
    return { x, y, width: eye.width, height: eye.height, side, layer };
  });
}

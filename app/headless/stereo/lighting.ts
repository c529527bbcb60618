// Where one eye is lighter than the other, either it has a highlight or the other has a shadow. Gloss
// adds white light and leaves the surface's detail as it was. A shadow dims the detail too.
import { across, type Side } from './sides.ts';
import { dot, mean, median, quantiles } from './statistics.ts';

/** A highlight is no fault: gloss may well give it to one eye. */
export type Kind = 'darker' | 'other' | 'highlight';

export interface Lighting {
  /** What this eye has, if it is the one that has something. */
  readonly kind: Kind;
  /** Whether it is that one, if the surface's detail can tell. */
  readonly isOwn?: boolean;
}

/** The correlations of fine detail above which the two eyes do, and may, show one surface. */
const SAME_SURFACE = 0.55;
const MAYBE_SAME = 0.2;
/** Of a few cells, some shift will correlate by chance. */
const LEAST_CELLS = 100;
/** Darker than this is a background, with no surface to shine. */
const VOID = 8;
/** Less detail than this is rounding or noise. */
const PLAIN = 2;

const detailAt = ({ luma, width }: Side, cell: number): number =>
  4 * luma[cell] - luma[cell - 1] - luma[cell + 1] - luma[cell - width] - luma[cell + width] || 0;

function detailsOf(side: Side, other: Side, cells: readonly number[], shifts: Float32Array) {
  const theres = cells.map((cell) => Math.max(across(side, cell, other, shifts[cell]), 0));
  const own = cells.map((cell) => detailAt(side, cell));
  const others = theres.map((there) => detailAt(other, there));
  const [energy, otherEnergy] = [own, others].map((values) => dot(values, values) + cells.length);
  // A median, since a shadow's own edge is detail too.
  const ratios = own.flatMap((value, i) => (value * others[i] > PLAIN ? value / others[i] : []));
  return {
    theres,
    likeness: dot(own, others) / Math.sqrt(energy * otherEnergy),
    contrast: median(ratios),
    isOtherPlain: median(others.map(Math.abs)) < PLAIN,
  };
}

/** A highlight fades towards its edge. A thing does not, past the two cells that smoothing blurs. */
function fades({ width }: Side, cells: readonly number[], gains: readonly number[]): boolean {
  const members = new Set(cells);
  const isWithin = (i: number, by: number): boolean =>
    [1, -1, width, -width].every((step) => members.has(cells[i] + by * step));
  const rim = gains.filter((_, i) => isWithin(i, 2) && !isWithin(i, 3));
  const core = gains.filter((_, i) => isWithin(i, 4));
  return core.length > 0 ? mean(rim) < 0.8 * mean(core) : mean(gains) < 0.8 * Math.max(...gains);
}

/** A shadow misleads the matching about it by up to this many cells. */
const ASTRAY = 5;
/** Of the squared difference between the eyes, the most that dimming may leave unexplained. */
const MOST_LEFT = 0.05;
/** Added white light must leave this many times more. */
const MARGIN = 3;

/**
 * The shift at which one eye's colours are the other's, dimmed alike, if there is one. This needs no
 * fine detail, only colours that differ from cell to cell or from grey.
 */
export function shadowIn(
  side: Side,
  other: Side,
  cells: readonly number[],
  about: number,
): { shift: number; isOwn: boolean } | undefined {
  const coloursOf = ({ channels }: Side, by: number): number[] =>
    cells.flatMap((cell) => channels.map(({ values }) => values[cell + by]));
  const own = coloursOf(side, 0);
  const fits = Array.from({ length: 2 * ASTRAY + 1 }, (_, i) => Math.round(about) - ASTRAY + i)
    .filter((shift) => cells.every((cell) => across(side, cell, other, shift) >= 0))
    .map((shift) => {
      const others = coloursOf(other, side.way * shift);
      const changes = own.map((value, i) => value - others[i]);
      const middles = own.map((value, i) => (value + others[i]) / 2);
      const [whole, change] = [dot(changes, changes), mean(changes)];
      const dimmed = whole - dot(changes, middles) ** 2 / dot(middles, middles);
      const whitened = whole - own.length * change ** 2;
      const isShadow =
        dimmed < MOST_LEFT * whole &&
        whitened > MARGIN * (dimmed + own.length) &&
        Math.min(mean(own), mean(others)) > VOID;
      return { shift, isOwn: change < 0, dimmed, isShadow };
    })
    .sort((a, b) => a.dimmed - b.dimmed);
  return fits[0]?.isShadow ? fits[0] : undefined;
}

/** `shifts` are those of the cells' surroundings. */
export function lightingOf(
  side: Side,
  other: Side,
  cells: readonly number[],
  shifts: Float32Array,
): Lighting {
  const [around, found] = [shifts, side.shifts].map((each) => detailsOf(side, other, cells, each));
  const { theres, likeness, contrast, isOtherPlain } =
    found.likeness > Math.max(around.likeness, SAME_SURFACE) ? found : around;
  const gains = cells.map((cell, i) => side.luma[cell] - other.luma[theres[i]]);
  const [least, most] = quantiles(gains, 0.1, 0.9);
  if (least < 0 && most > 0) return { kind: 'other' };

  const isLighter = least >= 0;
  const light = mean(cells.map((cell) => side.luma[cell]));
  const otherLight = light - mean(gains);
  const changes = side.channels.map(({ values }, k) =>
    Math.abs(mean(cells.map((cell, i) => values[cell] - other.channels[k].values[theres[i]]))),
  );
  const mayBeGloss =
    Math.min(...changes) > 0.3 * Math.max(...changes) && Math.min(light, otherLight) > VOID;
  if (likeness > SAME_SURFACE && cells.length >= LEAST_CELLS) {
    // 1 if the detail is dimmed just as the light is, and 0 if it is not dimmed at all.
    const dimming = Math.log(contrast) / Math.log((light + 1) / (otherLight + 1));
    if (dimming > 0.45) return { kind: 'darker', isOwn: !isLighter };
    if (mayBeGloss) return { kind: 'highlight', isOwn: isLighter };
  }
  if (!isLighter) return { kind: 'darker' };
  const mayBeSame = isOtherPlain || Math.max(likeness, found.likeness) > MAYBE_SAME;
  return { kind: mayBeGloss && mayBeSame && fades(side, cells, gains) ? 'highlight' : 'other' };
}

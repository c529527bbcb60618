// Finds what only one eye has. At an ordinary occlusion, one eye has cells to spare and the other has
// none. Where something is missing, both have cells in the one place, and their colours differ.
import { BLACK } from './border.ts';
import type { Grids } from './grids.ts';
import { lightingOf, shadowIn, type Kind } from './lighting.ts';
import { both, type Both } from './plane.ts';
import { regionsOf, type Region } from './regions.ts';
import {
  across,
  colourGap,
  eachGap,
  groupsOf,
  isAnchored,
  SAME_COLOUR,
  type Side,
} from './sides.ts';
import { mean, median, quantiles } from './statistics.ts';

const OTHER_COLOUR = 1.4 * SAME_COLOUR;
/** A cell is part of a region if this many of the 25 about it conflict. */
const CROWD = 17;
const LEAST_CELLS = 24;
/** To stand out this many times more in one eye is to be plainly that eye's. */
const CLEAR = 3;

/** For each cell that conflicts with the other eye, the shift of its surroundings; NaN elsewhere. */
function conflictsOf(side: Side, other: Side): Float32Array {
  const conflicts = new Float32Array(side.shifts.length).fill(NaN);
  const usual = median(side.shifts.filter((_, cell) => side.isMatched[cell]));
  eachGap(side, (first, last, before, after) => {
    // A void matches at any shift, so a surface at the gap's other end is the better guide.
    const ends = [before, after].filter((cell) => cell !== undefined);
    const known = ends.filter((cell) => side.isKnown[cell]);
    const shifts = (known.length > 0 ? known : ends).map((cell) => side.shifts[cell]);
    const [from = usual, to = from] = shifts;
    for (let cell = first; cell <= last; cell++) {
      const between = from + ((to - from) * (cell - first + 1)) / (last - first + 2);
      const differsAt = (shift: number): boolean => {
        const there = across(side, cell, other, shift);
        return there >= 0 && colourGap(side, cell, other, there) > OTHER_COLOUR;
      };
      if (!side.isInside[cell] || !differsAt(from) || !differsAt(to) || !differsAt(between))
        continue;
      // If the other eye has matched that place, something there hides this cell.
      if (!other.isMatched[across(side, cell, other, Math.min(from, to))])
        conflicts[cell] = between;
    }
  });
  return conflicts;
}

function crowdsIn(conflicts: Float32Array, width: number): number[][] {
  const marks = new Uint8Array(conflicts.length);
  for (let cell = 2 * width + 2; cell < marks.length - 2 * width - 2; cell++) {
    if (Number.isNaN(conflicts[cell])) continue;
    let count = 0;
    for (let row = cell - 2 * width; row <= cell + 2 * width; row += width)
      for (let each = row - 2; each <= row + 2; each++)
        count += Number(!Number.isNaN(conflicts[each]));
    marks[cell] = Number(count >= CROWD);
  }
  return groupsOf(marks, width).filter((group) => group.length >= LEAST_CELLS);
}

const MOST_SAMPLES = 400;

/** Whether the other eye has the region at some other depth: a thin or very near thing, or a glint. */
function isElsewhere(
  side: Side,
  other: Side,
  cells: readonly number[],
  otherConflicts: Float32Array,
): boolean {
  const some = cells.filter((_, i) => i % Math.ceil(cells.length / MOST_SAMPLES) === 0);
  for (let shift = -side.width >> 1; shift < side.width >> 1; shift++) {
    let [misses, unclaimed] = [0, 0];
    for (let i = 0; i < some.length && misses < 0.25 * some.length; i++) {
      const there = across(side, some[i], other, shift);
      if (there < 0 || colourGap(side, some[i], other, there) > OTHER_COLOUR) misses++;
      else unclaimed += Number(!Number.isNaN(otherConflicts[there]));
    }
    if (misses < 0.25 * some.length && unclaimed > 0.3 * some.length) return true;
  }
  return false;
}

/** How far outside a region its surroundings are read, in cells. */
const AROUND = 4;

/** How much a region stands out from its surroundings in each eye: at its outline, and as a whole. */
function prominenceOf(side: Side, other: Side, cells: readonly number[], shift: number) {
  const members = new Set(cells);
  const outline = cells.flatMap((cell) =>
    [1, -1, side.width, -side.width]
      .filter((step) => !members.has(cell + step) && !members.has(cell + AROUND * step))
      .map((step) => [cell, cell + AROUND * step]),
  );
  const seen = outline.filter(
    ([, outside]) => side.isInside[outside] && across(side, outside, other, shift) >= 0,
  );
  const [own, others] = [side, other].map(({ channels }, eye) => {
    const by = eye * side.way * Math.round(shift);
    const contrasts = channels.map(({ values }) => {
      const edge = mean(
        seen.map(([inside, outside]) => Math.abs(values[inside + by] - values[outside + by])),
      );
      const whole =
        mean(cells.map((cell) => values[cell + by])) -
        mean(seen.map(([, outside]) => values[outside + by]));
      return edge + Math.abs(whole);
    });
    return Math.max(...contrasts);
  });
  // An edge that both have, such as the outline of what a shadow falls on, is neither's claim.
  const claims = [1, 1];
  for (const [inside, outside] of seen) {
    const by = side.way * Math.round(shift);
    const isEdge = [
      colourGap(side, inside, side, outside) > SAME_COLOUR,
      colourGap(other, inside + by, other, outside + by) > SAME_COLOUR,
    ];
    if (isEdge[0] !== isEdge[1]) claims[isEdge.indexOf(true)]++;
  }
  return {
    ratio: own / (others + 1),
    claim: claims[0] / claims[1],
    meetsEdge: seen.length < outline.length,
  };
}

interface Candidate {
  readonly cells: readonly number[];
  readonly shift: number;
  readonly kind: Kind;
  /** How many times more it stands out in this eye than in the other. */
  readonly ratio: number;
  /** False for a shadow that the other eye has. */
  readonly isOwn?: boolean;
}

/** What a crowd of conflicts is, if it may be something that this eye has and the other lacks. */
function candidatesIn(
  [side, other]: readonly Side[],
  [conflicts, otherConflicts]: readonly Float32Array[],
  { shifts }: Grids,
): Candidate[] {
  const [farthest] = quantiles(
    side.shifts.filter((_, cell) => isAnchored(side, cell)),
    0.01,
  );
  return crowdsIn(conflicts, side.width).flatMap((cells) => {
    const shareThat = (holds: (cell: number) => boolean): number =>
      cells.filter(holds).length / cells.length;
    // At another depth it would be out of the other eye's sight.
    if (
      shareThat((cell) => [0, shifts - 1].some((shift) => across(side, cell, other, shift) < 0)) >
      0.7
    )
      return [];
    const shift = median(cells.map((cell) => conflicts[cell]));
    const { ratio, claim, meetsEdge } = prominenceOf(side, other, cells, shift);
    // Through a narrow gap the eyes see different things, but both see the gap's edges.
    const breadth = cells.length / new Set(cells.map((cell) => Math.floor(cell / side.width))).size;
    const mayBeGap = breadth < shift - farthest || cells.length < 4 * LEAST_CELLS;
    // A headset's hidden-area mask.
    const isMasked = (cell: number): boolean =>
      side.luma[cell] < BLACK ||
      (ratio < CLEAR && other.luma[across(side, cell, other, conflicts[cell])] < BLACK);
    if (meetsEdge && shareThat(isMasked) > 0.5) return [];
    const shadow = shadowIn(side, other, cells, shift);
    if (shadow) return { cells, kind: 'darker', ratio: Infinity, ...shadow };
    const { kind, isOwn } = lightingOf(side, other, cells, conflicts);
    if (!(isOwn ?? (mayBeGap ? ratio > CLEAR : ratio > 0.8 || claim > CLEAR))) return [];
    if (!isOwn && isElsewhere(side, other, cells, otherConflicts)) return [];
    return { cells, shift, kind, ratio: isOwn ? Infinity : ratio * claim };
  });
}

/** Largest first. */
export function findOneEyeRegions(sides: Both<Side>, grids: Grids): Region[] {
  const conflicts = both((eye) => conflictsOf(sides[eye], sides[1 - eye]));
  const candidates = [
    candidatesIn(sides, conflicts, grids),
    candidatesIn(sides.toReversed(), conflicts.toReversed(), grids),
  ];
  const found = sides.flatMap((side, eye) => {
    // A conflict shows in both eyes. The thing is in the one where it stands out more.
    const rivals = new Float32Array(side.shifts.length);
    for (const { cells, ratio } of candidates[1 - eye])
      for (const cell of cells) rivals[cell] = ratio;
    const kept = candidates[eye].filter(({ cells, shift, ratio }) => {
      const lost = cells.filter((cell) => rivals[cell + side.way * Math.round(shift)] > ratio);
      return lost.length < 0.3 * cells.length;
    });
    return kept.map(({ cells, shift, kind, isOwn = true }) =>
      isOwn
        ? { eye, cells, shift, kind }
        : { eye: 1 - eye, cells: cells.map((cell) => cell + side.way * shift), shift, kind },
    );
  });
  return regionsOf(sides, found);
}

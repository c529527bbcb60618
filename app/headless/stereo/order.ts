// Whether the first picture is the left eye's. Swapped eyes match as well as sound ones, but their
// depth is inside out.
import { clamp } from '../../core/geometry.ts';
import type { Both } from './plane.ts';
import { eachGap, isAnchored, type Side } from './sides.ts';
import { dot, mean, sum } from './statistics.ts';

/** In cells. A smaller step in depth may be noise. */
const LEAST_STEP = 1.5;
/** A squared difference of colour that noise could make. */
const NOISE = 70;
/** Rows along one outline agree with each other, so those of a block share a vote of at most this. */
const MOST_VOTE = 2;

/**
 * The strip that one eye sees beside a nearer thing is more of what lies behind, so it has the
 * colour of its far side. Returns by how many standard errors that holds.
 */
function occlusionEvidence(sides: Both<Side>): number {
  const votes = new Map<number, number>();
  for (const side of sides) {
    const { shifts, width, channels, isInside, way } = side;
    const colourOf = (first: number, last: number): number[] =>
      channels.map(({ values }) => mean([...values.subarray(first, last + 1)]));
    eachGap(side, (first, last, before, after) => {
      if (before === undefined || after === undefined || !isInside[first] || !isInside[last])
        return;
      const step = -way * (shifts[after] - shifts[before]);
      if (step < LEAST_STEP || Math.abs(last - first + 1 - step) > 2 + step / 3) return;
      const strip = colourOf(first, last);
      // Past the two cells that smoothing blurs.
      const [left, right] = [colourOf(before - 4, before - 2), colourOf(after + 2, after + 4)].map(
        (colour) => sum(colour.map((value, k) => (value - strip[k]) ** 2)),
      );
      const vote = (way * (left - right)) / (left + right + NOISE) || 0;
      const block = way * (1 + ((first % width) >> 4) + width * (Math.floor(first / width) >> 3));
      votes.set(block, (votes.get(block) ?? 0) + vote);
    });
  }
  const all = [...votes.values()].map((vote) => clamp(vote, -MOST_VOTE, MOST_VOTE));
  return sum(all) / Math.sqrt(dot(all, all) + MOST_VOTE ** 2);
}

/** The ground is below, so lower things are mostly nearer. Returns that correlation. */
function groundEvidence(side: Side): number {
  const { shifts, width } = side;
  const cells = [...shifts.keys()].filter((cell) => isAnchored(side, cell));
  const [rows, nearness] = [
    cells.map((cell) => cell / width),
    cells.map((cell) => shifts[cell]),
  ].map((values) => {
    const middle = mean(values);
    return values.map((value) => value - middle);
  });
  return (
    dot(rows, nearness) /
    Math.sqrt((dot(rows, rows) + 1) * (dot(nearness, nearness) + cells.length / 4 + 1))
  );
}

/** `beyond`: all is beyond the given frusta's infinity, as it is if they are wrong or the eyes swapped. */
export type Order = 'right' | 'swapped' | 'beyond' | 'untold';

/** In standard errors. The ground and the sign together stay short of it, so it takes occlusions. */
const SURE = 3;

/** `tolerance` is how far the range of disparity may be out. */
export function orderOf(
  sides: Both<Side>,
  { min, max }: { min: number; max: number },
  tolerance: number,
  knowsFrusta: boolean,
): Order {
  // Swapped parallel eyes put all below 0, but so do sound ones that converge in front of everything.
  const sign =
    Number(min > -tolerance && max > tolerance) - Number(max < tolerance && min < -tolerance);
  const evidence = occlusionEvidence(sides) + 1.5 * groundEvidence(sides[0]) + 0.5 * sign;
  if (evidence < -SURE) return 'swapped';
  if (evidence > SURE || sign > 0) return 'right';
  return knowsFrusta && sign < 0 ? 'beyond' : 'untold';
}

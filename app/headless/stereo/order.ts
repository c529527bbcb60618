// Whether the first picture is the left eye's. Swapped eyes match as well as sound ones, but their
// depth is inside out, which shows in three ways.
import { clamp } from '../../core/geometry.ts';
import type { Both } from './plane.ts';
import { eachGap, isAnchored, type Side } from './sides.ts';
import { dot, mean, quantiles, sum } from './statistics.ts';

/** How far from a step in depth the edge in colour is sought, in cells. */
const REACH = 3;

/**
 * The strip that one eye sees beside a nearer thing is more of what lies behind, so the edge in
 * colour is at the strip's near end. Returns by how many standard errors that holds.
 */
export function occlusionEvidence(sides: Both<Side>): number {
  const votes = new Map<number, number>();
  for (const side of sides) {
    const { shifts, width, channels, isInside, way } = side;
    const edgeAt = (cell: number): number =>
      sum(channels.map(({ values }) => Math.abs(values[cell + 1] - values[cell - 1]))) ** 2 || 0;
    eachGap(side, (first, last, before, after) => {
      if (before === undefined || after === undefined || !isInside[first] || !isInside[last])
        return;
      const step = -way * (shifts[after] - shifts[before]);
      if (step < 2.5 || Math.abs(last - first + 1 - step) > 2 + step / 3) return;
      let [left, right] = [0, 0];
      for (let k = -REACH; k < Math.min(REACH, (last - first) / 2); k++) {
        left = Math.max(left, edgeAt(first + k));
        right = Math.max(right, edgeAt(last - k));
      }
      // Rows along one outline agree with each other, so they share a vote.
      const place = way * (1 + ((first % width) >> 4) + width * (Math.floor(first / width) >> 3));
      votes.set(place, (votes.get(place) ?? 0) + (way * (left - right)) / (left + right + 200));
    });
  }
  const all = [...votes.values()];
  return sum(all) / Math.sqrt(sum(all.map((vote) => vote ** 2)) + 10);
}

/** The ground is below, so lower things are mostly nearer. Returns that correlation. */
export function groundEvidence(side: Side): number {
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

/** Parallel eyes give every point a disparity above 0. Eyes that converge need not. */
function signEvidence({ min, max }: { min: number; max: number }, tolerance: number): number {
  return Number(min > -tolerance && max > tolerance) - Number(max < tolerance && min < -tolerance);
}

export interface Order {
  /** Above 0 for the right order, and below for swapped eyes. Within 1 of it, there is no telling. */
  readonly evidence: number;
  /** Whether that rests on the sign of the disparity, with few occlusions to go by. */
  readonly isBySign: boolean;
}

/** Chance gives up to this many standard errors. */
const CHANCE = 2;

const SHEET_PIXELS = 0.05;

/** Whether these disparities are of a few flat layers just behind the screen, as a map's are. */
function areSheets(disparities: readonly number[], height: number): boolean {
  const [least, most] = quantiles(disparities, 0.02, 0.98);
  // A sheet has several times the share that evenly spread depths would give it.
  const leastShare = Math.max(0.04, Math.min(0.3, (2.5 * 2 * SHEET_PIXELS) / (most - least)));
  const isOnSheet = (disparity: number): boolean =>
    disparities.filter((each) => Math.abs(each - disparity) < SHEET_PIXELS).length >
    leastShare * disparities.length;
  return -least < height / 40 && disparities.filter(isOnSheet).length > disparities.length / 4;
}

/** `ofFeatures` are their disparities, and `tolerance` is how far the range may be out. */
export function orderOf(
  sides: Both<Side>,
  range: { min: number; max: number },
  {
    ofFeatures,
    tolerance,
    height,
    knowsFrusta,
  }: { ofFeatures: readonly number[]; tolerance: number; height: number; knowsFrusta: boolean },
): Order {
  const sign = signEvidence(range, tolerance);
  const isFlat =
    range.max - range.min < 1.5 * tolerance || (sign < 0 && areSheets(ofFeatures, height));
  const errors = occlusionEvidence(sides);
  const occlusions = clamp(errors - clamp(errors, -CHANCE, CHANCE), -8, 8);
  return {
    evidence:
      (knowsFrusta ? 4 : isFlat ? 0 : 2.5) * sign + occlusions + 1.4 * groundEvidence(sides[0]),
    isBySign: Math.abs(occlusions) < 1,
  };
}

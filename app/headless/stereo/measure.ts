// Measures how two eyes' pictures differ, with no device.
import type { PerspectiveCamera } from '../../core/camera.ts';
import type { Bitmap } from '../../core/colour.ts';
import { maxDifference } from '../../core/difference.ts';
import { clamp } from '../../core/geometry.ts';
import { checkpoint, type Job } from '../../core/job.ts';
import { rectifiers } from '../../scene/eye-planes.ts';
import { shiftBy } from '../../scene/homography.ts';
import { findCorners, type Match } from './corners.ts';
import { matchFeatures, usualLevel } from './features.ts';
import { offsetOf, type Fit, type Frame } from './geometry.ts';
import { rectify, type Grids } from './grids.ts';
import { findOneEyeRegions } from './one-eye.ts';
import { orderOf, type Order } from './order.ts';
import { both, pyramidOf, type Both, type Plane } from './plane.ts';
import type { Region } from './regions.ts';
import { findShifts } from './semi-global.ts';
import { isAnchored, sidesOf, type Side } from './sides.ts';
import { quantiles } from './statistics.ts';
import { equalise, swatchesOf, toneOf, type Tone } from './tone.ts';

export interface DisparityRange {
  readonly min: number;
  readonly median: number;
  readonly max: number;
}

export interface Measured {
  readonly frame: Frame;
  readonly knowsFrusta: boolean;
  readonly isIdentical: boolean;
  readonly matches: readonly Match[];
  readonly fit: Fit;
  readonly grids: Grids;
  readonly sides: Both<Side>;
  readonly disparity: DisparityRange;
  readonly order: Order;
  readonly tone: Tone;
  readonly regions: readonly Region[];
}

/** Why a pair could not be matched. */
export type Unmatched =
  | { readonly why: 'plain' | 'unrelated' | 'flipped' }
  | { readonly why: 'blank'; readonly eye: number };

/** A picture with this many corners has detail enough to be matched. */
const AMPLE_CORNERS = 100;

function flipped({ width, height, values }: Plane): Plane {
  const rows = new Float32Array(values.length);
  for (let y = 0; y < height; y++)
    rows.set(values.subarray(y * width, (y + 1) * width), (height - 1 - y) * width);
  return { width, height, values: rows };
}

async function whyUnmatched(pyramids: Both<Plane[]>, frame: Frame, job: Job): Promise<Unmatched> {
  const counts = pyramids.map((each) => findCorners(each[usualLevel(each)], AMPLE_CORNERS).length);
  const [least, most] = [Math.min(...counts), Math.max(...counts)];
  if (least === 0 && most >= AMPLE_CORNERS / 4) return { why: 'blank', eye: counts.indexOf(0) };
  if (await matchFeatures([pyramids[0], pyramids[1].map(flipped)], frame, false, job))
    return { why: 'flipped' };
  return { why: least < AMPLE_CORNERS ? 'plain' : 'unrelated' };
}

/** Where to search: somewhat past the features' range, since a plain thing may be nearer than any. */
function searchRange(disparities: readonly number[], width: number): number[] {
  const [least, most] = quantiles(disparities, 0.03, 0.97);
  const margin = 0.4 * (most - least) + 0.03 * width + 2;
  return [Math.floor(least - margin), Math.ceil(most + margin)];
}

/** A speck may be a mismatch, so the ends leave out this share of the cells. */
const SPECKS = 0.005;
/** So may this share, if no feature has a disparity like theirs. */
const PATCHES = 0.03;

function rangeOf(
  side: Side,
  { least, step }: Grids,
  ofFeatures: readonly number[],
): DisparityRange {
  const anchored = side.shifts.filter((_, cell) => isAnchored(side, cell));
  const all =
    anchored.length > ofFeatures.length
      ? anchored.map((shift) => least + shift * step)
      : ofFeatures;
  const [min, low, median, high, max] = quantiles(
    all,
    SPECKS,
    PATCHES,
    0.5,
    1 - PATCHES,
    1 - SPECKS,
  );
  const [far, near] = quantiles(ofFeatures, 0, 1);
  const margin = 0.1 * (high - low) + step / 2;
  return { min: clamp(far - margin, min, low), median, max: clamp(near + margin, high, max) };
}

/** With `eyes`, what their frusta account for is taken out first, and disparity is 0 at infinity. */
export async function measurePair(
  pictures: Both<Bitmap>,
  eyes: readonly PerspectiveCamera[] | undefined,
  job: Job = {},
): Promise<Measured | Unmatched> {
  const size = { width: pictures[0].width, height: pictures[0].height };
  const known = eyes && rectifiers(eyes, size);
  const frame = {
    size,
    expected: both((eye) => known?.[eye] ?? shiftBy(-size.width / 2, -size.height / 2)),
  };
  await checkpoint(job, 'Matching features', 0);
  const pyramids = both((eye) => pyramidOf(pictures[eye]));
  const features = await matchFeatures(pyramids, frame, !!eyes, job);
  if (!features) return whyUnmatched(pyramids, frame, job);

  const { matches, fit } = features;
  const disparities = matches.map((match) => -offsetOf(fit.rectifiers, match)[0]);
  const grids = rectify(pictures, fit.rectifiers, searchRange(disparities, size.width));
  const swatches = swatchesOf(grids.grids, matches);
  const tone = toneOf(swatches);
  equalise(grids.grids, swatches, tone);
  await checkpoint(job, 'Matching rows', 0.4);
  const sides = sidesOf(grids.grids, await findShifts(grids, job));
  await checkpoint(job, 'Comparing regions', 0.9);
  const disparity = rangeOf(sides[0], grids, disparities);
  return {
    ...{ frame, matches, fit, grids, sides, disparity, tone },
    knowsFrusta: !!eyes,
    isIdentical: maxDifference(...pictures) === 0,
    order: orderOf(sides, disparity, grids.step, !!eyes),
    regions: findOneEyeRegions(sides, grids),
  };
}

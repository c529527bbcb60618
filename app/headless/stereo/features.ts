// Matches features of two pictures precisely, and fits the geometry between them.
import { checkpoint, type Job } from '../../core/job.ts';
import { chain, inverse, shiftBy } from '../../scene/homography.ts';
import { matchCorners, type Match } from './corners.ts';
import {
  consensusOf,
  fitGeometry,
  fitTerms,
  inliersOf,
  offsetOf,
  type Fit,
  type Frame,
} from './geometry.ts';
import type { Both, Plane } from './plane.ts';
import { track } from './track.ts';

/** Corners are sought at the first level with no more pixels than this. */
const SEARCHED_PIXELS = 400_000;
const LEAST_MATCHES = 12;
/** With fewer, the levels on either side are tried too. */
const AMPLE_MATCHES = 80;
/** Unrelated pictures give pairs of corners too, of which few agree. */
const LEAST_AGREEMENT = 0.3;

export const usualLevel = (pyramid: readonly Plane[]): number =>
  pyramid.findIndex(
    ({ values }, level) => values.length <= SEARCHED_PIXELS || level === pyramid.length - 1,
  );

function matchesAt(pyramids: Both<readonly Plane[]>, level: number, frame: Frame): Match[] {
  const all = matchCorners(pyramids, level);
  const rough = consensusOf(all, frame);
  if (rough.length < Math.max(LEAST_MATCHES / 2, LEAST_AGREEMENT * all.length)) return [];
  const terms = rough.length < AMPLE_MATCHES ? [] : (['roll', 'scale', 'cant'] as const);
  const { rectifiers } = fitTerms(rough, frame, ['vertical', ...terms]);
  const back = inverse(rectifiers[1]);
  return rough.flatMap((match) => {
    const toSecond = chain(rectifiers[0], shiftBy(offsetOf(rectifiers, match)[0], 0), back);
    return track(pyramids, match, level, toSecond) ?? [];
  });
}

/** Nothing, if too few features are common to both. */
export async function matchFeatures(
  pyramids: Both<readonly Plane[]>,
  frame: Frame,
  knowsFrusta: boolean,
  job: Job,
): Promise<{ matches: Match[]; fit: Fit } | undefined> {
  const usual = usualLevel(pyramids[0]);
  const all: Match[] = [];
  for (const level of [usual, usual + 1, usual - 1]) {
    if (all.length >= AMPLE_MATCHES || !pyramids[0][level]) continue;
    await checkpoint(job, 'Matching features', 0.15);
    const isNew = ({ x1, y1 }: Match): boolean =>
      all.every((known) => Math.hypot(known.x1 - x1, known.y1 - y1) > 4);
    all.push(...matchesAt(pyramids, level, frame).filter(isNew));
  }
  if (all.length < LEAST_MATCHES) return undefined;
  await checkpoint(job, 'Matching features', 0.3);
  const fit = fitGeometry(all, frame, knowsFrusta);
  const matches = inliersOf(all, fit);
  return matches.length < LEAST_MATCHES ? undefined : { matches, fit };
}

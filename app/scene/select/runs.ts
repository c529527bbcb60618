// Goes through the splats or points that may lie in a convex region, and skips the rest by runs.
import type { Transform } from '../../core/geometry.ts';
import { checkpoint, type Job } from '../../core/job.ts';
import type { Keeps } from '../cut.ts';
import type { Placed } from '../placed.ts';
import type { SplatScene } from '../splats.ts';

/** Splats or points, as a project shows them. */
export interface Shown {
  /** Its place among the project's objects. */
  readonly object: number;
  readonly cloud: Placed & { readonly count: number };
  /** The same cloud, if it is of splats. */
  readonly splats?: SplatScene;
  /** Of a point's disc, in the cloud's own units. 0 for splats. */
  readonly discRadius: number;
  readonly transform: Transform;
  readonly isDrawn: Keeps;
}

/** Gives a x + b y + c z + d for a point. */
export type Row = readonly [a: number, b: number, c: number, d: number];

const RUN = 512;
/** A run's middle, half its extent, and how far its splats reach past that. */
const STRIDE = 7;
/** The longest that input waits. */
const SLICE_MS = 12;

/** The same row, for a cloud's own offsets in place of the project's coordinates. */
export function ownRow([a, b, c, d]: Row, { cloud, transform }: Shown): Row {
  const { turn, scale, shift } = transform;
  const [x, y, z] = [0, 3, 6].map((k) => scale * (a * turn[k] + b * turn[k + 1] + c * turn[k + 2]));
  const [p, q, r] = cloud.origin;
  return [x, y, z, d + a * shift[0] + b * shift[1] + c * shift[2] + x * p + y * q + z * r];
}

/** Calls `step` with 0 up to `count`, or until it returns false, and lets the window breathe. */
export async function inSlices(
  count: number,
  job: Job,
  activity: string,
  step: (index: number) => boolean | void,
): Promise<void> {
  for (let index = 0, due = performance.now() + SLICE_MS; index < count; index++) {
    if (step(index) === false) return;
    if (index % 16 > 0 || performance.now() < due) continue;
    await checkpoint(job, activity, index / count);
    due = performance.now() + SLICE_MS;
  }
}

function measureRun({ cloud, splats }: Shown, run: number, bounds: Float64Array): void {
  const { positions } = cloud;
  const end = 3 * Math.min(cloud.count, RUN * (run + 1));
  for (let axis = 0; axis < 3; axis++) {
    let least = Infinity;
    let most = -Infinity;
    for (let at = 3 * RUN * run + axis; at < end; at += 3) {
      if (positions[at] < least) least = positions[at];
      if (positions[at] > most) most = positions[at];
    }
    bounds[STRIDE * run + axis] = (least + most) / 2;
    bounds[STRIDE * run + 3 + axis] = (most - least) / 2;
  }
  if (!splats) return;
  const { scales } = splats;
  let largest = 0;
  for (let at = 3 * RUN * run; at < end; at++) if (scales[at] > largest) largest = scales[at];
  bounds[STRIDE * run + 6] = 3 * largest;
}

const measured = new WeakMap<Float32Array, Float64Array>();

/** Measured once for a cloud. */
export async function runBounds(shown: Shown, job: Job): Promise<Float64Array> {
  const { positions, count } = shown.cloud;
  let bounds = measured.get(positions);
  if (bounds) return bounds;
  const runs = Math.ceil(count / RUN);
  bounds = new Float64Array(STRIDE * runs);
  await inSlices(runs, job, 'Measuring', (run) => measureRun(shown, run, bounds));
  measured.set(positions, bounds);
  return bounds;
}

/**
 * Calls `work` for each run that may have a centre where all of `sides` are at least 0. They take
 * the cloud's own offsets. Given `reach`, also for those that come within it or their splats' own.
 */
export async function eachRun(
  shown: Shown,
  { sides, reach }: { sides: readonly Row[]; reach?: number },
  job: Job,
  activity: string,
  work: (first: number, end: number) => void,
): Promise<void> {
  const bounds = await runBounds(shown, job);
  const lengths = sides.map(([a, b, c]) => Math.hypot(a, b, c));
  await inSlices(bounds.length / STRIDE, job, activity, (run) => {
    const at = STRIDE * run;
    const beyond = reach === undefined ? 0 : reach + bounds[at + 6];
    for (let side = 0; side < sides.length; side++) {
      const row = sides[side];
      let most = row[3] + beyond * lengths[side];
      for (let k = 0; k < 3; k++)
        most += row[k] * bounds[at + k] + Math.abs(row[k]) * bounds[at + 3 + k];
      if (most < 0) return;
    }
    work(RUN * run, Math.min(shown.cloud.count, RUN * (run + 1)));
  });
}

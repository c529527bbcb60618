// What the writers of splats and points have in common.
import { FileError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { counted } from '../core/text.ts';
import { BATCH, inBatches } from '../scene/batches.ts';
import type { PointScene } from '../scene/points.ts';
import type { SplatScene } from '../scene/splats.ts';
import { findSubject } from '../scene/subject.ts';
import type { Write } from './output-file.ts';

export const SPZ_VERSIONS = [2, 3] as const;
export const SOG_VERSIONS = [2, 3] as const;

export interface Destination {
  readonly write: Write;
  readonly job: Job;
  /** Those of the PLY that the scene came from. */
  readonly comments: readonly string[];
  readonly spzVersion?: (typeof SPZ_VERSIONS)[number];
  readonly sogVersion?: (typeof SOG_VERSIONS)[number];
}

/** Takes a scene that is already in its format's axes, and returns notes on what it lost. */
export type Writer = (scene: SplatScene, to: Destination) => Promise<string[]>;

/** Writes `count` records of `stride` bytes. `fill` puts a run of them at the start of `buffer`. */
export async function writeRecords(
  { write, job }: Pick<Destination, 'write' | 'job'>,
  count: number,
  stride: number,
  fill: (buffer: ArrayBuffer, first: number, end: number) => void,
): Promise<void> {
  const buffer = new ArrayBuffer(Math.min(count, BATCH) * stride);
  await inBatches(count, job, 'Writing', (first, end) => {
    fill(buffer, first, end);
    return write(new Uint8Array(buffer, 0, (end - first) * stride));
  });
}

/** The share of the subject's size by which a float may round a position without its showing. */
const UNSEEN_SHARE = 5e-5;

/** Whether the scene is so far from zero that its own coordinates need more than a float. */
export function needsDoubles(scene: SplatScene | PointScene): boolean {
  const rounding = Math.max(...scene.origin.map(Math.abs)) * 2 ** -24;
  return rounding > 0 && rounding > UNSEEN_SHARE * findSubject(scene).radius;
}

/** Positions that a format cannot hold. The conversion adds what to do about it. */
export class OutOfReach extends FileError {
  constructor(
    cause: string,
    readonly culprit: 'distance' | 'strays',
  ) {
    super(cause);
  }
}

export function requireFloats(scene: SplatScene): void {
  if (!needsDoubles(scene)) return;
  throw new OutOfReach(
    'the scene lies too far from zero for the floats of this format',
    'distance',
  );
}

export const roughly = (value: number): number => Number(value.toPrecision(2));

export const clippedNote = (count: number, what: string, range: string): string | false =>
  count > 0 && `clipped ${counted(count, what)} to ${range}`;

export const lostFilterNote = ({ antialiasVariance }: SplatScene): string | false =>
  antialiasVariance !== undefined &&
  `this format cannot say that the scene is anti-aliased; view it with --antialias ${antialiasVariance}`;

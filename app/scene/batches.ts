import { checkpoint, type Job } from '../core/job.ts';

/** So many splats or points take a few milliseconds, whatever is done to them. */
export const BATCH = 2 ** 14;

/** Works through `count` items a run at a time, and lets the window breathe between runs. */
export async function inBatches(
  count: number,
  job: Job,
  activity: string,
  work: (first: number, end: number) => void | Promise<void>,
): Promise<void> {
  for (let first = 0; first < count; first += BATCH) {
    const end = Math.min(first + BATCH, count);
    await work(first, end);
    await checkpoint(job, activity, end / count);
  }
}

/** One of several equal parts of a job, so that its progress runs from 0 to 1 only once. */
export const partOf = (job: Job, part: number, parts: number): Job => ({
  signal: job.signal,
  onProgress: (activity, fraction) => job.onProgress?.(activity, (part + fraction) / parts),
});

/** The stretch of a job between two fractions of it. */
export const spanOf = (job: Job, from: number, to: number): Job => ({
  signal: job.signal,
  onProgress: (activity, fraction) => job.onProgress?.(activity, from + (to - from) * fraction),
});

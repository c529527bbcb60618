import { setImmediate } from 'node:timers/promises';

/** A long piece of work's link to whoever is waiting for it. */
export interface Job {
  readonly signal?: AbortSignal;
  readonly onProgress?: (activity: string, fraction: number) => void;
}

/** Reports progress, lets the window handle its events, and throws if the job was cancelled. */
export async function checkpoint(job: Job, activity: string, fraction: number): Promise<void> {
  job.onProgress?.(activity, fraction);
  await setImmediate();
  job.signal?.throwIfAborted();
}

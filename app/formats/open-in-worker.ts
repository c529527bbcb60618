// Reads a scene on another thread, so that a window loses no frames to it and it loses none to them.
import { Worker } from 'node:worker_threads';
import { Failure, FileError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import type { OpenOptions } from './format.ts';
import { openScene, type Opened } from './open.ts';

export interface WorkerRequest {
  readonly path: string;
  readonly options: OpenOptions;
}

export type WorkerReply =
  | { readonly progress: [activity: string, fraction: number] }
  | { readonly opened: Opened }
  | { readonly failure: { exitStatus: number; message: string } };

/** Maps and sequences are more than plain data, which is all that can pass between threads. */
const PLAIN_DATA = /(\.(ply|spz|k?splat|sog|glb|gltf|obj|la[sz]|xyz)|meta\.json)$/i;

/** As `openScene`. The scene's arrays are handed over, not copied. */
export function openInWorker(
  path: string,
  job: Job = {},
  options: OpenOptions = {},
): Promise<Opened> {
  if (!PLAIN_DATA.test(path)) return openScene(path, job, options);
  const workerData: WorkerRequest = { path, options: { lod: options.lod } };
  const worker = new Worker(new URL('../../dist/formats/worker.js', import.meta.url), {
    workerData,
  });
  const cancel = (): void => void worker.terminate();
  job.signal?.addEventListener('abort', cancel);
  return new Promise<Opened>((resolve, reject) => {
    worker.on('message', (reply: WorkerReply) => {
      if ('progress' in reply) job.onProgress?.(...reply.progress);
      else if ('opened' in reply) resolve(reply.opened);
      else reject(new Failure(reply.failure.exitStatus, reply.failure.message));
    });
    worker.on('error', (error) => reject(new FileError(`${path}: ${error.message}`)));
    worker.on('exit', () => reject(new FileError(`${path}: reading was stopped`)));
  }).finally(() => job.signal?.removeEventListener('abort', cancel));
}

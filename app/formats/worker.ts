// The other end of open-in-worker.ts.
import { parentPort, workerData } from 'node:worker_threads';
import { Failure } from '../core/errors.ts';
import { partsOf } from '../scene/group.ts';
import type { WorkerReply, WorkerRequest } from './open-in-worker.ts';
import { openScene } from './open.ts';

/** Smaller arrays may be slices of Node's shared pool, which cannot be handed over. */
const LEAST_HANDED_OVER = 2 ** 16;

const { path, options } = workerData as WorkerRequest;
const reply = (message: WorkerReply, handedOver: ArrayBuffer[] = []): void =>
  parentPort?.postMessage(message, handedOver);

try {
  const opened = await openScene(
    path,
    { onProgress: (...progress) => reply({ progress }) },
    options,
  );
  const arrays = partsOf(opened.scene)
    .flatMap((part): unknown[] => Object.values(part))
    .filter((value) => ArrayBuffer.isView(value));
  const buffers = new Set(
    arrays
      .map(({ buffer }) => buffer as ArrayBuffer)
      .filter(({ byteLength }) => byteLength >= LEAST_HANDED_OVER),
  );
  reply({ opened: { ...opened, ply: undefined } }, [...buffers]);
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  reply({ failure: { exitStatus: error.exitStatus, message: error.message } });
}

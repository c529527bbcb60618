// The decoder's heap cannot shrink, and it never frees a stream that is left unfinished. So large
// data is decoded on a thread, whose memory goes with it.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { FileError } from '../../core/errors.ts';
import type { Pieces } from '../bytes.ts';

const WORKER = new URL('../../../dist/formats/thread/zstd-worker.js', import.meta.url);

const AT_ONCE_BYTES = 32 * 2 ** 20;

const damaged = (): FileError => new FileError('its zstd data is cut off or damaged');

async function* onThread(packed: Uint8Array): Pieces {
  const worker = new Worker(WORKER, { workerData: packed });
  try {
    for (;;) {
      worker.postMessage('more');
      const [pieces] = (await once(worker, 'message')) as [Uint8Array[] | null];
      if (!pieces) throw damaged();
      if (pieces.length === 0) return;
      yield* pieces;
    }
  } finally {
    await worker.terminate();
  }
}

/** `mostBytes` is the most that the data may unpack to. */
export async function* unzstd(packed: Uint8Array, mostBytes: number): Pieces {
  if (packed.length + mostBytes > AT_ONCE_BYTES) return yield* onThread(packed);
  const decoder = new (await import('zstddec/stream')).ZSTDDecoder();
  await decoder.init();
  const bytes = decoder.decode(packed, mostBytes || 1);
  // It reports any error by returning nothing.
  if (bytes.length === 0 && mostBytes > 0) throw damaged();
  yield bytes;
}

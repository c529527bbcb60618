// The other end of zstd.ts. Each message asks for more: some pieces, none at the end, or null for damage.
import { parentPort, workerData } from 'node:worker_threads';
import { ZSTDDecoder } from 'zstddec/stream';

const SLICE_BYTES = 2 ** 18;
const PIECES_AN_ANSWER = 16;

const packed = workerData as Uint8Array;
const slices = Array.from({ length: Math.ceil(packed.length / SLICE_BYTES) }, (_, i) =>
  packed.subarray(i * SLICE_BYTES, (i + 1) * SLICE_BYTES),
);
const decoder = new ZSTDDecoder();
await decoder.init();
const stream = decoder.decodeStreaming(slices);
// The decoder answers damage with empty pieces for ever. Sound data gives one a slice at most.
let emptiesLeft = slices.length + 1;

function nextPieces(): Uint8Array[] {
  const pieces = [];
  while (pieces.length < PIECES_AN_ANSWER) {
    const next = stream.next();
    if (next.done) break;
    if (next.value.length > 0) pieces.push(next.value);
    else if (emptiesLeft-- === 0) throw new Error('no progress');
  }
  return pieces;
}

parentPort?.on('message', () => {
  try {
    const pieces = nextPieces();
    parentPort?.postMessage(
      pieces,
      pieces.map(({ buffer }) => buffer as ArrayBuffer),
    );
  } catch {
    parentPort?.postMessage(null);
  }
});

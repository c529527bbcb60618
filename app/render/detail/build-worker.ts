// The other end of builder.ts.
import { parentPort, workerData } from 'node:worker_threads';
import { buffersIn, yieldToFrames } from '../../core/threads.ts';
import { memoryAt } from '../../native/ffi.ts';
import { buildTree } from '../../scene/detail/build.ts';
import { mergeTree } from '../../scene/detail/merge.ts';
import type { SplatScene } from '../../scene/splats.ts';
import type { BuildOrder } from './builder.ts';

const { lent, splats } = workerData as BuildOrder;
const arrays = Object.fromEntries(
  Object.entries(lent).map(([name, { address, bytes }]) => [
    name,
    new Float32Array(memoryAt(BigInt(address), bytes)),
  ]),
);
const { positions, bounds, order } = arrays;

yieldToFrames();
const result = splats
  ? mergeTree({ ...splats, ...arrays } as unknown as SplatScene, {
      ...splats,
      bounds,
      order: new Uint32Array(order.buffer),
    })
  : await buildTree({ positions }, true);
parentPort?.postMessage(result, buffersIn(result));

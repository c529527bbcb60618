// A thread of worker-pool.ts.
import { parentPort, workerData } from 'node:worker_threads';
import { memoryAt } from '../../../native/ffi.ts';
import { countBins, fillBins } from './bin-tasks.ts';
import { Signal, type Order, type Place, type Task } from './orders.ts';
import { breakTies, countDigits, scatter } from './radix-sort.ts';

const TASKS: Record<string, Task<never>> = { countDigits, scatter, breakTies, countBins, fillBins };

const { signals, share } = workerData as { signals: Int32Array; share: number };

/** V8 counts each new view as that much new memory, and would collect garbage every frame. */
const arrays = new Map<number, Int32Array>();
const MOST_KEPT = 64;

function arrayAt({ address, length }: Place): Int32Array {
  if (length === 0) return new Int32Array();
  let array = arrays.get(address);
  if (array?.length === length) return array;
  if (arrays.size === MOST_KEPT) arrays.clear();
  arrays.set(address, (array = new Int32Array(memoryAt(BigInt(address), 4 * length))));
  return array;
}

parentPort?.on('message', ({ task, shares, work }: Order) => {
  try {
    const entries = Object.entries(work).map(([name, value]) => [
      name,
      typeof value === 'number' ? value : arrayAt(value),
    ]);
    TASKS[task](Object.fromEntries(entries) as never, share, shares);
  } catch {
    Atomics.store(signals, Signal.FAILED, 1);
  }
  Atomics.sub(signals, Signal.BUSY, 1);
  Atomics.notify(signals, Signal.BUSY);
});

Atomics.store(signals, Signal.FIRST_READY + share, 1);

// Splits a loop among threads, and waits for them all. They reach its arrays by address, since a
// device's mapped memory cannot be made into a SharedArrayBuffer.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Scope } from '../../../core/scope.ts';
import { addressOf } from '../../../native/ffi.ts';
import { Signal, type Order, type Place, type Task, type Work } from './orders.ts';

const WORKER = new URL('../../../../dist/render/splats/host/worker.js', import.meta.url);

/** Each has a JavaScript heap of its own. */
const MOST_SHARES = 8;
/** Fewer take less time than waking a thread does. */
const LEAST_ITEMS_A_SHARE = 2 ** 15;

export class WorkerPool {
  /** Into how many parts `run` splits its work. This thread takes the first. */
  shares = 1;

  private readonly workers: Worker[] = [];
  private readonly signals = new Int32Array(
    new SharedArrayBuffer(4 * (Signal.FIRST_READY + MOST_SHARES)),
  );
  private readonly places = new WeakMap<Int32Array, Place>();
  private readonly orders = new WeakMap<object, Order>();
  private hasWorked = false;

  constructor(
    scope: Scope,
    readonly threads = Math.min(availableParallelism(), MOST_SHARES),
  ) {
    scope.defer('sorting threads', () => this.workers.forEach((each) => void each.terminate()));
  }

  /**
   * Sets `shares` for a frame of this many items. Workers start at the second frame, so that a
   * single picture does not pay for them, and join in once they are ready.
   */
  plan(items: number): void {
    const { workers, signals } = this;
    const wanted = Math.min(this.threads, Math.floor(items / LEAST_ITEMS_A_SHARE));
    while (this.hasWorked && workers.length < wanted - 1) {
      const worker = new Worker(WORKER, { workerData: { signals, share: workers.length + 1 } });
      // One that cannot start is never ready, and the others take its share.
      worker.on('error', () => {}).unref();
      workers.push(worker);
    }
    this.hasWorked = true;
    this.shares = 1;
    while (this.shares < wanted && Atomics.load(signals, Signal.FIRST_READY + this.shares))
      this.shares++;
  }

  /** `task` must be one that worker.ts lists. */
  run<Given extends Work<Given>>(task: Task<Given>, work: Given): void {
    const { shares, signals } = this;
    Atomics.store(signals, Signal.BUSY, shares - 1);
    const order = shares > 1 && this.orderFor(task.name, work);
    for (let share = 1; share < shares; share++) this.workers[share - 1].postMessage(order);
    try {
      task(work, 0, shares);
    } finally {
      // No memory may be freed while a worker has its address.
      for (let busy; (busy = Atomics.load(signals, Signal.BUSY));)
        Atomics.wait(signals, Signal.BUSY, busy);
    }
    if (Atomics.load(signals, Signal.FAILED)) throw new Error(`${task.name} failed on a thread`);
  }

  private orderFor<Given extends Work<Given>>(task: string, work: Given): Order {
    const order = this.orders.get(work) ?? { task, shares: 0, work: {} };
    this.orders.set(work, order);
    order.task = task;
    order.shares = this.shares;
    for (const name in work) {
      const value: number | Int32Array = work[name];
      order.work[name] = typeof value === 'number' ? value : this.placeOf(value);
    }
    return order;
  }

  private placeOf(array: Int32Array): Place {
    const place = this.places.get(array) ?? {
      address: addressOf(array.buffer as ArrayBuffer) + array.byteOffset,
      length: array.length,
    };
    this.places.set(array, place);
    return place;
  }
}

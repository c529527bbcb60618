// The layer may speak from a thread of its own, while ours is inside a Vulkan call that waits for
// that thread. A callback on our thread would then never run. So debug-thread.ts takes each
// message, and passes it on.
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { Scope } from '../core/scope.ts';

export interface DebugMessage {
  /** A VUID, or one of the layer's own ids such as SYNC-HAZARD-WRITE-AFTER-READ. */
  readonly id: string;
  readonly text: string;
}

/** `pUserData` tells one messenger's messages from another's. */
export type Letter = [pUserData: bigint, message: DebugMessage];

const THREAD = new URL('../../dist/native/debug-thread.js', import.meta.url);
const MOST_START_MS = 30_000;

const listeners = new Map<bigint, (message: DebugMessage) => void>();
let lastListener = 0n;

const hear = ([pUserData, message]: Letter): void => listeners.get(pUserData)?.(message);

function startThread() {
  const [address, answer] = [0, 1].map(() => new BigInt64Array(new SharedArrayBuffer(16)));
  const { port1: letters, port2: port } = new MessageChannel();
  new Worker(THREAD, { workerData: { address, answer, port }, transferList: [port] }).unref();
  letters.on('message', hear).unref();
  if (Atomics.wait(address, 0, 0n, MOST_START_MS) === 'timed-out')
    throw new Error("the thread for the layer's messages did not start");
  return { forVulkan: address[0], forOpenXr: address[1], answer, letters };
}

let thread: ReturnType<typeof startThread> | undefined;

/** Messages arrive when the event loop next turns. This brings those so far at once. */
export function deliverMessages(): void {
  for (let next; thread && (next = receiveMessageOnPort(thread.letters));)
    hear(next.message as Letter);
}

/** While this is on, the layer keeps each call that has an error from the driver. */
export function stopFaultyCalls(isOn: boolean): void {
  Atomics.store((thread ??= startThread()).answer, 0, BigInt(isOn));
}

/** Two members of a messenger's description. Every message has been heard once `scope` closes. */
export function debugCallback(scope: Scope, onMessage: (message: DebugMessage) => void) {
  const pfnUserCallback = (thread ??= startThread()).forVulkan;
  const pUserData = ++lastListener;
  listeners.set(pUserData, onMessage);
  scope.defer('message listener', () => {
    deliverMessages();
    listeners.delete(pUserData);
  });
  return { pfnUserCallback, pUserData };
}

/** The same two for an OpenXR messenger. */
export function openXrCallback(scope: Scope, onMessage: (message: DebugMessage) => void) {
  const { pUserData } = debugCallback(scope, onMessage);
  return { userCallback: thread!.forOpenXr, userData: pUserData };
}

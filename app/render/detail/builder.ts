// Builds a scene's levels of detail on a thread. That reads the scene's arrays by their addresses:
// they never change, and a copy would double the memory.
import { Worker } from 'node:worker_threads';
import type { LoadContext } from '../../gpu/drawable.ts';
import { addressOf } from '../../native/ffi.ts';
import type { Merged, Tree } from '../../scene/detail/tree.ts';
import type { SplatScene } from '../../scene/splats.ts';

const WORKER = new URL('../../../dist/render/detail/build-worker.js', import.meta.url);

export type Lent = Record<string, { address: number; bytes: number }>;

export interface BuildOrder {
  readonly lent: Lent;
  /** For merging splats. Without it, the thread puts points in spatial order. */
  readonly splats?: { shDegree: number; count: number; levels: readonly number[] };
}

interface Building {
  readonly worker: Worker;
  readonly result: Promise<unknown>;
  users: number;
}

function start(arrays: Record<string, ArrayBufferView>, splats: BuildOrder['splats']): Building {
  const lent = Object.entries(arrays).map(([name, { buffer, byteOffset, byteLength: bytes }]) => [
    name,
    { address: addressOf(buffer as ArrayBuffer) + byteOffset, bytes },
  ]);
  const workerData: BuildOrder = { lent: Object.fromEntries(lent) as Lent, splats };
  const worker = new Worker(WORKER, { workerData });
  // One promise, since a busy main thread hears the answer and the exit in the same tick.
  const result = new Promise((resolve) => {
    worker.once('message', resolve);
    // With no memory for it, drafts go on being samples of the scene.
    worker.on('error', () => {});
    // This holds the arrays, so that their addresses stay good until then.
    worker.once('exit', () => resolve(void arrays));
  });
  return { worker, result, users: 0 };
}

async function build(
  { gpu, scope }: LoadContext,
  scene: object,
  ...order: Parameters<typeof start>
) {
  // By scene, so that loading it again, as an edit or another tab may, builds nothing.
  const built = gpu.cached('levels of detail', () => new WeakMap<object, Building>());
  const building = built.get(scene) ?? start(...order);
  built.set(scene, building);
  let isDone = false;
  building.users++;
  scope.defer('detail thread', () => {
    if (--building.users > 0 || isDone) return;
    built.delete(scene);
    void building.worker.terminate();
  });
  const result = await building.result;
  isDone = true;
  return result;
}

/** These give nothing if the scene is closed first. */
export function mergeOnThread(context: LoadContext, scene: SplatScene, tree: Tree) {
  const { positions, scales, rotations, opacities, harmonics, shDegree } = scene;
  const { order, bounds, count, levels } = tree;
  const arrays = { positions, scales, rotations, opacities, harmonics, bounds, order: order! };
  return build(context, scene, arrays, { shDegree, count, levels }) as Promise<Merged | undefined>;
}

export const orderOnThread = (context: LoadContext, scene: { positions: Float32Array }) =>
  build(context, scene, { positions: scene.positions }, undefined) as Promise<Tree | undefined>;

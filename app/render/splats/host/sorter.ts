// On a software device the "GPU" is this same CPU, and a plain loop sorts far faster than shaders
// that imitate a GPU's way. Reading the keys back costs nothing there.
import { memoryBarrier, Uses } from '../../../gpu/barriers.ts';
import { createMappedBuffer } from '../../../gpu/buffer.ts';
import type { Frame } from '../../../gpu/frame.ts';
import { DrawCommand } from '../../../gpu/generated/splats/quad.vert.ts';
import { vkCmdPipelineBarrier2 } from '../../../native/vulkan.ts';
import { WorkerPool } from './worker-pool.ts';
import { RadixSort } from './radix-sort.ts';
import {
  DRAW_COMMAND,
  QUADS_AN_INSTANCE,
  wordBuffer,
  type Sorter,
  type CreateSorter,
} from '../sorter.ts';

const TO_HOST = memoryBarrier(Uses.compute, Uses.hostRead);

export class HostSorter implements Sorter {
  readonly keys;
  readonly ranks;
  readonly order;
  readonly drawCommand;
  readonly pool: WorkerPool;
  visible = 0;

  private readonly orders: readonly Int32Array[];
  private readonly keyWords: readonly Int32Array[];
  private readonly rankWords: Int32Array;
  private readonly command: DrawCommand;
  private readonly radix: RadixSort;

  constructor(...[{ gpu, scope, layers: views }, slots]: Parameters<CreateSorter>) {
    // The device keeps it, so that the frames of a sequence share its threads.
    this.pool = gpu.cached(WorkerPool, (lasting) => new WorkerPool(lasting));
    this.keys = createMappedBuffer(gpu, scope, wordBuffer('depth keys', slots * views), 'readback');
    this.ranks = createMappedBuffer(gpu, scope, wordBuffer('ranks', slots), 'readback');
    this.rankWords = new Int32Array(this.ranks.contents);
    this.order = createMappedBuffer(
      gpu,
      scope,
      wordBuffer('splat order', slots * views),
      'readback',
    );
    this.drawCommand = createMappedBuffer(gpu, scope, DRAW_COMMAND, 'upload');
    const byView = (contents: ArrayBuffer): Int32Array[] =>
      Array.from({ length: views }, (_, view) => new Int32Array(contents, 4 * view * slots, slots));
    this.keyWords = byView(this.keys.contents);
    this.orders = byView(this.order.contents);
    this.command = new DrawCommand(this.drawCommand.contents);
    this.command.words.fill(0);
    this.command.indexCount = QUADS_AN_INSTANCE * 6;
    this.radix = new RadixSort(this.pool, slots);
  }

  sort(frame: Frame, length: number, views: number, breaksTies: boolean): void {
    const ranks = breaksTies ? this.rankWords : undefined;
    this.pool.plan(length);
    vkCmdPipelineBarrier2(frame.commands, TO_HOST);
    // This also waits for the frame before, so nothing is still reading the old order.
    frame.waitForPasses();
    frame.step('sort');
    for (let view = 0; view < views; view++) {
      this.visible = this.radix.sort(this.keyWords[view], length, this.orders[view], ranks);
    }
    this.command.instanceCount = Math.ceil(this.visible / QUADS_AN_INSTANCE) + 1;
    this.command.visibleSplats = this.visible;
  }
}

export const createHostSorter: CreateSorter = (context, slots) => new HostSorter(context, slots);

// On a software device the "GPU" is this same CPU, and a plain loop sorts far faster than shaders
// that imitate a GPU's way. Reading the keys back costs nothing there.
import type { Scope } from '../../../core/scope.ts';
import { memoryBarrier, Uses } from '../../../gpu/barriers.ts';
import { createMappedBuffer } from '../../../gpu/buffer.ts';
import type { Frame } from '../../../gpu/frame.ts';
import type { Gpu } from '../../../gpu/gpu.ts';
import { vkCmdPipelineBarrier2 } from '../../../native/vulkan.ts';
import { Crew } from './crew.ts';
import { RadixSort } from './radix-sort.ts';
import {
  DRAW_COMMAND,
  QUADS_AN_INSTANCE,
  wordBuffer,
  type Sorter,
  type SortMethod,
} from '../sorter.ts';

const TO_HOST = memoryBarrier(Uses.compute, Uses.hostRead);

export class HostSorter implements Sorter {
  readonly keys;
  readonly order;
  readonly drawCommand;
  visible = 0;

  private readonly orders: readonly Int32Array[];
  private readonly keyWords: readonly Int32Array[];
  private readonly command: Uint32Array;
  private readonly radix: RadixSort;

  constructor(
    gpu: Gpu,
    scope: Scope,
    private readonly crew: Crew,
    slots: number,
    views: number,
  ) {
    this.keys = createMappedBuffer(gpu, scope, wordBuffer('depth keys', slots * views), 'readback');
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
    this.command = new Uint32Array(this.drawCommand.contents).fill(0);
    this.radix = new RadixSort(crew, slots);
  }

  sort(frame: Frame, length: number, views: number): void {
    this.crew.plan(length);
    vkCmdPipelineBarrier2(frame.commands, TO_HOST);
    // This also waits for the frame before, so nothing is still reading the old order.
    frame.flush();
    for (let view = 0; view < views; view++) {
      this.visible = this.radix.sort(this.keyWords[view], length, this.orders[view]);
    }
    this.command[0] = QUADS_AN_INSTANCE * 6;
    this.command[1] = Math.ceil(this.visible / QUADS_AN_INSTANCE) + 1;
    this.command[5] = this.visible;
  }
}

export const hostSort: SortMethod = {
  shaders: [],
  pipelines(gpu, scope) {
    const crew = new Crew(scope);
    return (owner, slots, views) => new HostSorter(gpu, owner, crew, slots, views);
  },
};

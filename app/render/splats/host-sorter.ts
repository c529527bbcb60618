// On a software device the "GPU" is this same CPU, and a plain loop sorts far faster than shaders
// that imitate a GPU's way. Reading the keys back costs nothing there.
import { memoryBarrier, Uses } from '../../gpu/barriers.ts';
import { createMappedBuffer } from '../../gpu/buffer.ts';
import { vkCmdPipelineBarrier2 } from '../../native/vulkan.ts';
import {
  CULLED,
  DRAW_COMMAND,
  QUADS_AN_INSTANCE,
  wordBuffer,
  type CreateSorter,
} from './sorter.ts';

const BITS = 11;
const DIGITS = 1 << BITS;
const MASK = DIGITS - 1;

/** A stable radix sort in three rounds, with its scratch space. */
export class RadixSort {
  private readonly places = new Int32Array(3 * DIGITS);
  private readonly spareKeys: Int32Array;
  private readonly spareOrder: Int32Array;

  constructor(capacity: number) {
    this.spareKeys = new Int32Array(capacity);
    this.spareOrder = new Int32Array(capacity);
  }

  /** Fills `order` and returns how many keys were not culled. It overwrites `keys`. */
  sort(keys: Int32Array, order: Int32Array): number {
    const { places, spareKeys, spareOrder } = this;
    places.fill(0);
    let count = 0;
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i];
      if (key === (CULLED | 0)) continue;
      keys[count] = key;
      spareOrder[count++] = i;
      places[key & MASK]++;
      places[DIGITS + ((key >>> BITS) & MASK)]++;
      places[2 * DIGITS + (key >>> (2 * BITS))]++;
    }
    this.scatter(0, count, keys, spareOrder, spareKeys, order);
    this.scatter(1, count, spareKeys, order, keys, spareOrder);
    this.scatter(2, count, keys, spareOrder, spareKeys, order);
    return count;
  }

  private scatter(
    round: number,
    count: number,
    keys: Int32Array,
    values: Int32Array,
    sortedKeys: Int32Array,
    sortedValues: Int32Array,
  ): void {
    const { places } = this;
    const [first, shift] = [round * DIGITS, round * BITS];
    for (let digit = first, sum = 0; digit < first + DIGITS; digit++) {
      const seen = places[digit];
      places[digit] = sum;
      sum += seen;
    }
    for (let i = 0; i < count; i++) {
      const key = keys[i];
      const place = places[first + ((key >>> shift) & MASK)]++;
      sortedKeys[place] = key;
      sortedValues[place] = values[i];
    }
  }
}

const KEYS_TO_HOST = memoryBarrier(Uses.compute, Uses.hostRead);

export const createHostSorter: CreateSorter = (gpu, scope, count) => {
  const keys = createMappedBuffer(gpu, scope, wordBuffer('depth keys', count), 'readback');
  const order = createMappedBuffer(gpu, scope, wordBuffer('splat order', count), 'readback');
  const drawCommand = createMappedBuffer(gpu, scope, DRAW_COMMAND, 'upload');
  const keyWords = new Int32Array(keys.contents, 0, count);
  const orderWords = new Int32Array(order.contents, 0, count);
  const command = new Uint32Array(drawCommand.contents).fill(0);
  const radix = new RadixSort(count);
  return {
    keys,
    order,
    drawCommand,
    sort(frame) {
      vkCmdPipelineBarrier2(frame.commands, KEYS_TO_HOST);
      // This also waits for the frame before, so nothing is still reading the old order.
      frame.flush();
      const visible = radix.sort(keyWords, orderWords);
      command[0] = QUADS_AN_INSTANCE * 6;
      command[1] = Math.ceil(visible / QUADS_AN_INSTANCE);
      command[5] = visible;
    },
  };
};

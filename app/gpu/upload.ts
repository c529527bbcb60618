// Fills buffers and images through the staging ring, a run at a time, so that a large scene never
// needs twice its size.
import type { Bitmap } from '../core/colour.ts';
import type { Size } from '../core/geometry.ts';
import { checkpoint, type Job } from '../core/job.ts';
import type { Scope } from '../core/scope.ts';
import {
  VK,
  vkCmdBlitImage,
  vkCmdCopyBuffer,
  vkCmdCopyBufferToImage,
  vkCmdPipelineBarrier2,
  type VkBufferCopy,
  type VkCommandBuffer,
  type VkFormat,
} from '../native/vulkan.ts';
import { either, imageBarrier, memoryBarrier, Uses, type Use } from './barriers.ts';
import { createBuffer, type GpuBuffer } from './buffer.ts';
import type { Gpu } from './gpu.ts';
import { createImage, type Image } from './image.ts';
import { SEGMENT_BYTES, stagingRingOf, type Staged } from './staging.ts';

/** Items of one size, which `write` puts at the start of `staging`, a run at a time. */
export interface Items {
  readonly count: number;
  readonly stride: number;
  write(staging: ArrayBuffer, first: number, count: number): void;
}

export function bytesOf(array: ArrayBufferView, stride = 1): Items {
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  return {
    count: bytes.length / stride,
    stride,
    write(staging, first, count) {
      new Uint8Array(staging).set(bytes.subarray(first * stride, (first + count) * stride));
    },
  };
}

type CopyRun = (from: Staged, first: number, count: number) => void;

/** Yields the share that is done, after each run. */
function* stage(
  gpu: Gpu,
  items: Items,
  copy: CopyRun,
  start = 0,
  end = items.count,
): Generator<number> {
  const perRun = Math.floor(SEGMENT_BYTES / items.stride);
  for (let first = start; first < end; first += perRun) {
    const count = Math.min(perRun, end - first);
    const staged = stagingRingOf(gpu).take(count * items.stride);
    items.write(staged.memory, first, count);
    copy(staged, first, count);
    yield (first + count) / end;
  }
}

async function inSteps(runs: Iterable<number>, job: Job): Promise<void> {
  for (const share of runs) await checkpoint(job, 'Uploading', share);
}

/** Frames that were submitted before still see the old contents. */
function copyRegions(from: Staged, to: GpuBuffer, use: Use, regions: VkBufferCopy[]): void {
  const { commands, buffer } = from;
  vkCmdPipelineBarrier2(commands, memoryBarrier(either(use, Uses.copyTarget), Uses.copyTarget));
  vkCmdCopyBuffer(commands, buffer, to.handle, regions);
  vkCmdPipelineBarrier2(commands, memoryBarrier(Uses.copyTarget, use));
}

const copyInto =
  (to: GpuBuffer, { stride }: Items, use: Use): CopyRun =>
  (from, first, count) =>
    copyRegions(from, to, use, [
      { srcOffset: from.offset, dstOffset: first * stride, size: count * stride },
    ]);

export interface BufferUpload {
  readonly label: string;
  readonly usage: number;
  /** How frames will read it. */
  readonly use: Use;
  readonly items: Items;
}

export async function uploadBuffer(
  gpu: Gpu,
  scope: Scope,
  { label, usage, use, items }: BufferUpload,
  job: Job,
): Promise<GpuBuffer> {
  const buffer = createBuffer(gpu, scope, {
    label,
    size: items.count * items.stride,
    usage: usage | VK.BUFFER_USAGE_TRANSFER_DST_BIT,
  });
  await inSteps(stage(gpu, items, copyInto(buffer, items, use)), job);
  return buffer;
}

/** Rewrites the items from `first` up to `end` of an uploaded buffer, for the next submission. */
export function patchBuffer(
  gpu: Gpu,
  buffer: GpuBuffer,
  { use, items }: Pick<BufferUpload, 'use' | 'items'>,
  first: number,
  end: number,
): void {
  const runs = stage(gpu, items, copyInto(buffer, items, use), first, end);
  while (!runs.next().done);
}

/** The same, with each item going to a place of its own. */
export function scatterItems(
  gpu: Gpu,
  buffer: GpuBuffer,
  { use, items }: Pick<BufferUpload, 'use' | 'items'>,
  places: readonly number[],
): void {
  const { stride } = items;
  const runs = stage(gpu, items, (from, first, count) => {
    const regions = [];
    for (let i = 0; i < count; i++) {
      const place = places[first + i];
      if (i > 0 && place === places[first + i - 1] + 1) regions[regions.length - 1].size += stride;
      else
        regions.push({
          srcOffset: from.offset + i * stride,
          dstOffset: place * stride,
          size: stride,
        });
    }
    copyRegions(from, buffer, use, regions);
  });
  while (!runs.next().done);
}

export const colourLevel = (mipLevel = 0) => ({
  aspectMask: VK.IMAGE_ASPECT_COLOR_BIT,
  mipLevel,
  layerCount: 1,
});

/** Halves each level into the next, and leaves them all ready to sample. */
function finishLevels(commands: VkCommandBuffer, { handle, size, range }: Image): void {
  const only = (baseMipLevel: number) => ({
    handle,
    range: { ...range, baseMipLevel, levelCount: 1 },
  });
  const corners = (level: number) => [
    { x: 0, y: 0, z: 0 },
    { x: Math.max(1, size.width >> level), y: Math.max(1, size.height >> level), z: 1 },
  ];
  const { copySource, copyTarget, fragmentRead } = Uses;
  const last = range.levelCount - 1;
  for (let level = 0; level < last; level++) {
    const region = {
      srcSubresource: colourLevel(level),
      srcOffsets: corners(level),
      dstSubresource: colourLevel(level + 1),
      dstOffsets: corners(level + 1),
    };
    vkCmdPipelineBarrier2(commands, imageBarrier(only(level), copyTarget, copySource));
    vkCmdBlitImage(
      commands,
      handle,
      copySource.layout,
      handle,
      copyTarget.layout,
      [region],
      VK.FILTER_LINEAR,
    );
    vkCmdPipelineBarrier2(commands, imageBarrier(only(level), copySource, fragmentRead));
  }
  vkCmdPipelineBarrier2(commands, imageBarrier(only(last), copyTarget, fragmentRead));
}

export const rowsOf = ({ width, height, pixels }: Bitmap) => ({
  size: { width, height },
  rows: bytesOf(pixels, width * 4),
});

export interface TextureUpload {
  readonly label: string;
  /** R8G8B8A8, as SRGB or UNORM. Every device can filter and blit both. */
  readonly format: VkFormat;
  readonly size: Size;
  readonly rows: Items;
  readonly mipmapped: boolean;
}

export async function uploadTexture(
  gpu: Gpu,
  scope: Scope,
  { label, format, size, rows, mipmapped }: TextureUpload,
  job: Job,
): Promise<Image> {
  const { width, height } = size;
  const image = createImage(gpu, scope, {
    label,
    format,
    size: { width, height },
    mipLevels: mipmapped ? Math.floor(Math.log2(Math.max(width, height))) + 1 : 1,
    usage:
      VK.IMAGE_USAGE_SAMPLED_BIT |
      VK.IMAGE_USAGE_TRANSFER_DST_BIT |
      VK.IMAGE_USAGE_TRANSFER_SRC_BIT,
  });
  const runs = stage(gpu, rows, ({ commands, buffer, offset }, first, count) => {
    if (first === 0) {
      vkCmdPipelineBarrier2(commands, imageBarrier(image, Uses.nothing, Uses.copyTarget));
    }
    const region = {
      bufferOffset: offset,
      imageSubresource: colourLevel(),
      imageOffset: { y: first },
      imageExtent: { width, height: count, depth: 1 },
    };
    vkCmdCopyBufferToImage(commands, buffer, image.handle, Uses.copyTarget.layout, [region]);
    if (first + count === height) finishLevels(commands, image);
  });
  await inSteps(runs, job);
  return image;
}

// Brings what is in a Target back to the host.
import type { Bitmap } from '../core/colour.ts';
import type { Rectangle, Size } from '../core/geometry.ts';
import { fromHalf } from '../core/half.ts';
import type { Scope } from '../core/scope.ts';
import {
  VK,
  vkCmdCopyImageToBuffer,
  vkCmdPipelineBarrier2,
  type VkCommandBuffer,
  type VkImageSubresourceRange,
} from '../native/vulkan.ts';
import { memoryBarrier, Uses } from './barriers.ts';
import { createMappedBuffer, type MappedBuffer } from './buffer.ts';
import { framesOf, type Frame } from './frame.ts';
import type { Gpu } from './gpu.ts';
import { createImage, texelBytes, type Image } from './image.ts';
import { Output } from './output.ts';
import type { Target } from './target.ts';

const label = 'read-back';

export const createReadBuffer = (gpu: Gpu, scope: Scope, size: number): MappedBuffer =>
  createMappedBuffer(
    gpu,
    scope,
    { label, size, usage: VK.BUFFER_USAGE_TRANSFER_DST_BIT },
    'readback',
  );

/** From an image that is ready to be copied. */
export function copyOut(
  commands: VkCommandBuffer,
  from: Pick<Image, 'handle'> & { range: VkImageSubresourceRange },
  to: MappedBuffer,
  part: { x: number; y: number; layer: number } & Size,
): void {
  const { x, y, layer, width, height } = part;
  const { aspectMask, baseArrayLayer = 0 } = from.range;
  const region = {
    imageSubresource: { aspectMask, baseArrayLayer: baseArrayLayer + layer, layerCount: 1 },
    imageOffset: { x, y },
    imageExtent: { width, height, depth: 1 },
  };
  vkCmdPipelineBarrier2(commands, memoryBarrier(Uses.copyTarget, Uses.copyTarget));
  vkCmdCopyImageToBuffer(commands, from.handle, Uses.copySource.layout, to.handle, [region]);
  vkCmdPipelineBarrier2(commands, memoryBarrier(Uses.copyTarget, Uses.hostRead));
}

/** Encodes layers of one size as a window would show them, and reads those bytes. */
export class Capturer {
  private readonly image: Image;
  private readonly output: Output;
  private readonly buffer: MappedBuffer;

  constructor(gpu: Gpu, scope: Scope, size: Size) {
    const format = VK.FORMAT_R8G8B8A8_UNORM;
    const usage = VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK.IMAGE_USAGE_TRANSFER_SRC_BIT;
    this.image = createImage(gpu, scope, { label, format, size, usage });
    this.buffer = createReadBuffer(gpu, scope, size.width * size.height * 4);
    const images = { label, handles: [this.image.handle], format, size };
    this.output = new Output(gpu, scope, { ...images, use: Uses.copySource, keepsAlpha: true });
  }

  /** Submits the frame, and waits for it. */
  capture(frame: Frame, target: Target, layer: number): Bitmap {
    const { image, buffer } = this;
    const { width, height } = image.size;
    this.output.draw(frame, target, 0, layer);
    frame.pass(label);
    copyOut(frame.commands, image, buffer, { x: 0, y: 0, width, height, layer: 0 });
    frame.submit();
    frame.wait();
    return {
      width,
      height,
      pixels: new Uint8Array(buffer.contents, 0, 4 * width * height).slice(),
    };
  }
}

/** Four floats for each texel of an area, row by row, before any encoding. */
export function readTexels(
  gpu: Gpu,
  scope: Scope,
  target: Target,
  area: Rectangle,
  layer = 0,
): Float32Array {
  const [bytes, count] = [texelBytes(target.format.colour), area.width * area.height];
  const buffer = createReadBuffer(gpu, scope, bytes * count);
  const frame = framesOf(gpu).begin();
  frame.pass(label);
  target.colour.useAs(frame.commands, Uses.copySource);
  copyOut(frame.commands, target.colour.image, buffer, { ...area, layer });
  target.finish(frame.commands);
  frame.submit();
  frame.wait();
  return bytes === 16
    ? new Float32Array(buffer.contents, 0, 4 * count).slice()
    : new Float32Array(new Uint16Array(buffer.contents, 0, 4 * count)).map(fromHalf);
}

export const readTexel = (
  gpu: Gpu,
  scope: Scope,
  target: Target,
  { x, y, layer }: { x: number; y: number; layer: number },
): number[] => [...readTexels(gpu, scope, target, { x, y, width: 1, height: 1 }, layer)];

// Brings what is in a Target back to the host.
import type { Bitmap } from '../core/colour.ts';
import type { Size } from '../core/geometry.ts';
import { fromHalf } from '../core/half.ts';
import type { Scope } from '../core/scope.ts';
import {
  VK,
  vkCmdCopyImageToBuffer,
  vkCmdPipelineBarrier2,
  type VkCommandBuffer,
} from '../native/vulkan.ts';
import { memoryBarrier, TrackedImage, Uses } from './barriers.ts';
import { createMappedBuffer, type MappedBuffer } from './buffer.ts';
import { createRecorder } from './commands.ts';
import { Encoder } from './encoder.ts';
import type { Frame } from './frame.ts';
import type { Gpu } from './gpu.ts';
import { createImage, texelBytes } from './image.ts';
import { Pass } from './pass.ts';
import type { Target } from './target.ts';
import { colourLevel } from './upload.ts';

const label = 'read-back';

const createReadBuffer = (gpu: Gpu, scope: Scope, size: number): MappedBuffer =>
  createMappedBuffer(
    gpu,
    scope,
    { label, size, usage: VK.BUFFER_USAGE_TRANSFER_DST_BIT },
    'readback',
  );

function copyOut(
  commands: VkCommandBuffer,
  from: TrackedImage,
  to: MappedBuffer,
  part: { x: number; y: number; layer: number } & Size,
): void {
  const { x, y, layer, width, height } = part;
  const region = {
    imageSubresource: { ...colourLevel(), baseArrayLayer: from.image.range.baseArrayLayer + layer },
    imageOffset: { x, y },
    imageExtent: { width, height, depth: 1 },
  };
  from.useAs(commands, Uses.copySource);
  vkCmdPipelineBarrier2(commands, memoryBarrier(Uses.copyTarget, Uses.copyTarget));
  vkCmdCopyImageToBuffer(commands, from.image.handle, Uses.copySource.layout, to.handle, [region]);
  vkCmdPipelineBarrier2(commands, memoryBarrier(Uses.copyTarget, Uses.hostRead));
}

/** Encodes layers of one size as a window would show them, and reads those bytes. */
export class Capturer {
  private readonly encoder: Encoder;
  private readonly pass: Pass;
  private readonly buffer: MappedBuffer;

  constructor(
    gpu: Gpu,
    scope: Scope,
    readonly size: Size,
  ) {
    const format = VK.FORMAT_R8G8B8A8_UNORM;
    const usage = VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK.IMAGE_USAGE_TRANSFER_SRC_BIT;
    this.pass = new Pass(
      new TrackedImage(createImage(gpu, scope, { label, format, size, usage }), Uses.copySource),
    );
    this.buffer = createReadBuffer(gpu, scope, size.width * size.height * 4);
    this.encoder = new Encoder(gpu, scope, format, 'file');
  }

  capture(frame: Frame, target: Target, layer: number): Bitmap {
    const { pass, buffer } = this;
    const { width, height } = this.size;
    const whole = { x: 0, y: 0, width, height };
    frame.run((commands) => {
      pass.colour.discard();
      pass.begin(commands);
      this.encoder.draw(frame, target, layer, whole);
      pass.end(commands);
      copyOut(commands, pass.colour, buffer, { ...whole, layer: 0 });
    });
    return {
      width,
      height,
      pixels: new Uint8Array(buffer.contents, 0, 4 * width * height).slice(),
    };
  }
}

/** One texel's four floats, before any encoding. */
export function readTexel(
  gpu: Gpu,
  scope: Scope,
  target: Target,
  at: { x: number; y: number; layer: number },
): number[] {
  const buffer = createReadBuffer(gpu, scope, 16);
  createRecorder(gpu, scope, label).run((commands) => {
    copyOut(commands, target.colour, buffer, { ...at, width: 1, height: 1 });
    target.finish(commands);
  });
  const isFull = texelBytes(target.format.colour) === 16;
  return isFull
    ? [...new Float32Array(buffer.contents)]
    : [...new Uint16Array(buffer.contents, 0, 4)].map(fromHalf);
}

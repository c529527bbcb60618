import type { Size } from '../../core/geometry.ts';
import type { Scope } from '../../core/scope.ts';
import { TrackedImage, Uses } from '../../gpu/barriers.ts';
import { createMappedBuffer, type MappedBuffer } from '../../gpu/buffer.ts';
import { FRAMES_IN_FLIGHT, type Frame } from '../../gpu/frame.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { createImage } from '../../gpu/image.ts';
import { colourLevel } from '../../gpu/upload.ts';
import { VK, vkCmdCopyBufferToImage } from '../../native/vulkan.ts';
import { createContext, type Context2d } from './canvas.ts';

/** A canvas, and a texture that holds what was painted on it, premultiplied. */
export class CanvasTexture {
  readonly context: Context2d;
  readonly texture: TrackedImage;
  private readonly staging: readonly MappedBuffer[];

  constructor(
    gpu: Gpu,
    scope: Scope,
    label: string,
    readonly size: Size,
  ) {
    this.context = createContext(size);
    const usage = VK.IMAGE_USAGE_SAMPLED_BIT | VK.IMAGE_USAGE_TRANSFER_DST_BIT;
    const image = createImage(gpu, scope, { label, format: VK.FORMAT_R8G8B8A8_UNORM, size, usage });
    this.texture = new TrackedImage(image, Uses.fragmentRead);
    const description = {
      label,
      size: size.width * size.height * 4,
      usage: VK.BUFFER_USAGE_TRANSFER_SRC_BIT,
    };
    this.staging = Array.from({ length: FRAMES_IN_FLIGHT }, () =>
      createMappedBuffer(gpu, scope, description, 'upload'),
    );
  }

  /** Outside a pass. The texture keeps what was painted until this is called again. */
  paint({ commands, slot }: Frame, paint: (context: Context2d) => void): void {
    const { context, texture, size } = this;
    context.reset();
    paint(context);
    new Uint8Array(this.staging[slot].contents).set(context.canvas.data());
    texture.discard();
    texture.useAs(commands, Uses.copyTarget);
    const region = { imageSubresource: colourLevel(), imageExtent: { ...size, depth: 1 } };
    vkCmdCopyBufferToImage(
      commands,
      this.staging[slot].handle,
      texture.image.handle,
      Uses.copyTarget.layout,
      [region],
    );
    texture.useAs(commands, Uses.fragmentRead);
  }
}

import type { Rectangle, Size } from '../../core/geometry.ts';
import type { Scope } from '../../core/scope.ts';
import { TrackedImage, Uses } from '../../gpu/barriers.ts';
import { createMappedBuffer, type MappedBuffer } from '../../gpu/buffer.ts';
import { DescriptorSet } from '../../gpu/descriptors.ts';
import { FRAMES_IN_FLIGHT, type Frame } from '../../gpu/frame.ts';
import * as COVER from '../../gpu/generated/output/cover.vert.ts';
import * as SHEET from '../../gpu/generated/overlay/sheet.frag.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { createImage, createSampler, isSrgb, UNFILTERED } from '../../gpu/image.ts';
import { limitTo } from '../../gpu/pass.ts';
import {
  drawCover,
  graphicsPipeline,
  PREMULTIPLIED,
  type PassFormat,
  type Pipeline,
} from '../../gpu/pipeline.ts';
import { colourLevel } from '../../gpu/upload.ts';
import { VK, vkCmdCopyBufferToImage } from '../../native/vulkan.ts';
import { createContext, type Context2d } from './canvas.ts';

const label = 'overlay';

export const sheetPipeline = (
  gpu: Gpu,
  pass: PassFormat,
  blend = PREMULTIPLIED,
): Pipeline<'sheet'> =>
  graphicsPipeline(gpu, {
    vertex: COVER,
    fragment: SHEET,
    constants: { FORMAT_ENCODES: isSrgb(pass.colour) },
    pass,
    blend,
  });

/** A canvas, and the texture that shows it pixel for pixel. */
export class Sheet {
  readonly context: Context2d;
  private readonly texture: TrackedImage;
  private readonly staging: readonly MappedBuffer[];
  private readonly set: DescriptorSet;
  private readonly place: Rectangle;

  constructor(
    gpu: Gpu,
    scope: Scope,
    private readonly pipeline: Pipeline<'sheet'>,
    readonly size: Size,
  ) {
    this.context = createContext(size);
    this.place = { x: 0, y: 0, width: size.width, height: size.height };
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
    const sampler = createSampler(gpu, scope, label, UNFILTERED);
    this.set = new DescriptorSet(gpu, scope, pipeline.layout, {
      sheet: { view: image.view, sampler },
    });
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

  /** With its top left at `x` and `y`. It leaves the viewport on itself. */
  draw(frame: Frame, x: number, y: number): void {
    const { place } = this;
    place.x = x;
    place.y = y;
    limitTo(frame.commands, place);
    this.pipeline.bind(frame, this.set);
    drawCover(frame);
  }
}

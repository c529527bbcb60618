import type { Size } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import { VK, type VkCommandBuffer, type VkImageCopy } from '../native/vulkan.ts';
import { TrackedImage, Uses } from './barriers.ts';
import type { ImageBinding } from './descriptors.ts';
import type { Gpu } from './gpu.ts';
import { createImage, createSampler, UNFILTERED } from './image.ts';
import type { Target } from './target.ts';

/** A copy of the picture so far. A shader may not read the image that it is drawing into. */
export class Backdrop {
  readonly binding: Required<ImageBinding>;
  readonly size: Size;
  private readonly copy: TrackedImage;

  constructor(gpu: Gpu, scope: Scope, { size, layers, format }: Target) {
    this.size = size;
    const label = 'backdrop';
    const usage = VK.IMAGE_USAGE_SAMPLED_BIT | VK.IMAGE_USAGE_TRANSFER_DST_BIT;
    const image = createImage(gpu, scope, { label, format: format.colour, size, layers, usage });
    this.copy = new TrackedImage(image, Uses.fragmentRead);
    this.binding = { view: image.view, sampler: createSampler(gpu, scope, label, UNFILTERED) };
  }

  /** Outside a pass. */
  take(commands: VkCommandBuffer, { colour, size }: Target): void {
    const { copy } = this;
    const region: VkImageCopy = {
      srcSubresource: colour.image.range,
      dstSubresource: copy.image.range,
      extent: { ...size, depth: 1 },
    };
    copy.discard();
    colour.copyTo(commands, copy, [region]);
    copy.useAs(commands, Uses.fragmentRead);
  }
}

import {
  VK,
  vkCmdBeginRendering,
  vkCmdEndRendering,
  vkCmdPipelineBarrier2,
  vkCmdSetScissor,
  vkCmdSetViewport,
  type VkCommandBuffer,
  type VkDependencyInfo,
  type VkRect2D,
  type VkRenderingInfo,
  type VkViewport,
} from '../native/vulkan.ts';
import { discarding, imageBarrier, Uses, type Use } from './barriers.ts';
import type { Image } from './image.ts';

/**
 * Dynamic rendering into one image, with the barriers that a render pass object would have implied.
 * `reader` is how the image is used between one such pass and the next.
 */
export class Pass {
  /** Premultiplied, and in the image's own colour space. */
  readonly clearColour = [0, 0, 0, 0];

  private readonly before: VkDependencyInfo;
  private readonly after: VkDependencyInfo;
  private readonly rendering: VkRenderingInfo;
  private readonly viewports: readonly VkViewport[];
  private readonly scissors: readonly VkRect2D[];

  constructor(image: Image, reader: Use, viewMask = 0) {
    this.before = imageBarrier(image, discarding(reader), Uses.colourAttachment);
    this.after = imageBarrier(image, Uses.colourAttachment, reader);
    this.viewports = [{ ...image.size, minDepth: 0, maxDepth: 1 }];
    this.scissors = [{ extent: image.size }];
    this.rendering = {
      renderArea: { extent: image.size },
      layerCount: 1,
      viewMask,
      pColorAttachments: [
        {
          imageView: image.view,
          imageLayout: Uses.colourAttachment.layout,
          loadOp: VK.ATTACHMENT_LOAD_OP_CLEAR,
          storeOp: VK.ATTACHMENT_STORE_OP_STORE,
          clearValue: { color: { float32: this.clearColour } },
        },
      ],
    };
  }

  begin(commands: VkCommandBuffer): void {
    vkCmdPipelineBarrier2(commands, this.before);
    vkCmdBeginRendering(commands, this.rendering);
    vkCmdSetViewport(commands, 0, this.viewports);
    vkCmdSetScissor(commands, 0, this.scissors);
  }

  end(commands: VkCommandBuffer): void {
    vkCmdEndRendering(commands);
    vkCmdPipelineBarrier2(commands, this.after);
  }
}

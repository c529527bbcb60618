// Not part of the tutorial: a window has one layer, so several are shown side by side.
import { UnavailableError } from '../core/errors.ts';
import { discarding, imageBarrier, Uses } from '../gpu/barriers.ts';
import {
  VK,
  vkCmdCopyImage,
  vkCmdPipelineBarrier2,
  type VkCommandBuffer,
} from '../native/vulkan.ts';
import type { HasSwapchain } from './06-swapchain.ts';
import type { HasAttachments, Image } from './08-attachments.ts';

/** From an image that is ready to be copied, to one that has just been acquired. */
export function copyLayers(
  commands: VkCommandBuffer,
  { attachments: { extent, layers }, swapchain }: HasAttachments & HasSwapchain,
  from: Image,
  to: Image,
): void {
  if (!(swapchain.capabilities.supportedUsageFlags & VK.IMAGE_USAGE_TRANSFER_DST_BIT))
    throw new UnavailableError("this display's images cannot be copied to");
  const { copySource, copyTarget, presentation } = Uses;
  vkCmdPipelineBarrier2(commands, imageBarrier(to, discarding(presentation), copyTarget));
  const oneLayer = { aspectMask: VK.IMAGE_ASPECT_COLOR_BIT, layerCount: 1 };
  const regions = Array.from({ length: layers }, (_, layer) => {
    const x = layer * extent.width;
    const width = Math.min(extent.width, swapchain.extent.width - x);
    return {
      srcSubresource: { ...oneLayer, baseArrayLayer: layer },
      dstSubresource: oneLayer,
      dstOffset: { x },
      extent: { width, height: extent.height, depth: 1 },
    };
  }).filter((region) => region.extent.width > 0);
  vkCmdCopyImage(commands, from.handle, copySource.layout, to.handle, copyTarget.layout, regions);
  vkCmdPipelineBarrier2(commands, imageBarrier(to, copyTarget, presentation));
}

import { sizeText } from '../core/geometry.ts';
import {
  VK,
  vkCmdCopyBufferToImage,
  vkCmdPipelineBarrier2,
  vkCreateSampler,
  type VkImageView,
  type VkSampler,
} from '../native/vulkan.ts';
import type { HasPhysicalDevice } from './04-physical-device.ts';
import type { HasDevice } from './05-device.ts';
import { createImage } from './08-attachments.ts';
import { upload } from './11-buffers.ts';
import type { Stage } from './stage.ts';

export interface HasTexture {
  readonly textureView: VkImageView;
  readonly sampler: VkSampler;
}

/** So few texels that the sampler's filter shows. */
const EXTENT = { width: 64, height: 64 };
const SQUARE = 8;

const CHECKER = Uint8Array.from({ length: 4 * EXTENT.width * EXTENT.height }, (_, byte) => {
  const [x, y] = [(byte >> 2) % EXTENT.width, (byte >> 2) / EXTENT.width];
  const isDark = (Math.floor(x / SQUARE) + Math.floor(y / SQUARE)) % 2 === 1;
  return isDark && byte % 4 < 3 ? 170 : 255;
});

export const textureStage: Stage<HasPhysicalDevice & HasDevice, HasTexture> = {
  name: 'texture',
  chapter: 'Images; Image view and sampler',
  explanation:
    "An image's texels lie in an order that only the driver knows, and that order depends on " +
    'its layout. So an upload takes three steps: a barrier into the layout for copying, the ' +
    'copy, and a barrier into the layout for sampling. A sampler says how to filter it.',

  run(input, scope) {
    const { device, objects, choices = {} } = input;
    const { handle, view, range } = createImage(input, scope, 'checker', {
      // Its bytes are encoded as sRGB, and this format gives the shader linear light.
      format: VK.FORMAT_R8G8B8A8_SRGB,
      extent: EXTENT,
      layers: 1,
      usage: VK.IMAGE_USAGE_SAMPLED_BIT | VK.IMAGE_USAGE_TRANSFER_DST_BIT,
    });

    upload(input, scope, CHECKER, (commands, staging) => {
      const beforeCopying = {
        image: handle,
        subresourceRange: range,
        oldLayout: VK.IMAGE_LAYOUT_UNDEFINED,
        newLayout: VK.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
        dstStageMask: VK.PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
        dstAccessMask: VK.ACCESS_2_TRANSFER_WRITE_BIT,
      };
      vkCmdPipelineBarrier2(commands, { pImageMemoryBarriers: [beforeCopying] });

      vkCmdCopyBufferToImage(commands, staging, handle, VK.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, [
        {
          imageSubresource: { aspectMask: VK.IMAGE_ASPECT_COLOR_BIT, layerCount: 1 },
          imageExtent: { ...EXTENT, depth: 1 },
        },
      ]);

      const beforeSampling = {
        image: handle,
        subresourceRange: range,
        oldLayout: VK.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
        srcStageMask: VK.PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
        srcAccessMask: VK.ACCESS_2_TRANSFER_WRITE_BIT,
        newLayout: VK.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
        dstStageMask: VK.PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
        dstAccessMask: VK.ACCESS_2_SHADER_READ_BIT,
      };
      vkCmdPipelineBarrier2(commands, { pImageMemoryBarriers: [beforeSampling] });
    });

    const { filter = VK.FILTER_LINEAR, addressing = VK.SAMPLER_ADDRESS_MODE_REPEAT } = choices;
    const sampler = vkCreateSampler(device, {
      magFilter: filter,
      minFilter: filter,
      addressModeU: addressing,
      addressModeV: addressing,
    });
    return { textureView: view, sampler: objects.own(scope, 'VkSampler', 'checker', sampler) };
  },

  describe: ({ facts }) => ({
    texture: `a checker of ${sizeText(EXTENT)}`,
    'largest image': facts.limits.maxImageDimension2D,
  }),
};

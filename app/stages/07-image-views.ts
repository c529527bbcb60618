import { VK, vkCreateImageView, type VkImageView } from '../native/vulkan.ts';
import type { HasDevice } from './05-device.ts';
import type { HasSwapchain } from './06-swapchain.ts';
import type { Stage } from './stage.ts';

export interface HasImageViews {
  readonly windowViews: readonly VkImageView[];
}

export const imageViewsStage: Stage<HasDevice & HasSwapchain, HasImageViews> = {
  name: 'image-views',
  needsWindow: true,
  chapter: 'Image views',
  explanation:
    'An image is only storage. To draw into one or read from one takes a view, which says ' +
    'which of its layers and mip levels are meant, and in what format. Each image of the ' +
    'swapchain gets a plain 2D view of its one layer.',

  run({ device, objects, swapchain }, scope) {
    const windowViews = swapchain.images.map((image, index) => {
      const view = vkCreateImageView(device, {
        image,
        viewType: VK.IMAGE_VIEW_TYPE_2D,
        format: swapchain.format,
        // Whatever is left out is 0, here and in every struct: the first level, and the first layer.
        subresourceRange: { aspectMask: VK.IMAGE_ASPECT_COLOR_BIT, levelCount: 1, layerCount: 1 },
      });
      return objects.own(scope, 'VkImageView', `window image ${index}`, view);
    });
    return { windowViews };
  },

  describe: ({ windowViews }) => ({ views: windowViews.length }),
};

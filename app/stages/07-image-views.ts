import { createImageView, wholeImage, type Image } from '../gpu/image.ts';
import type { HasDevice } from './05-device.ts';
import type { HasSwapchain } from './06-swapchain.ts';
import type { Stage } from './stage.ts';

export interface HasImageViews {
  readonly windowImages: readonly Image[];
}

export const imageViewsStage: Stage<HasDevice & HasSwapchain, HasImageViews> = {
  name: 'image-views',
  needsWindow: true,
  chapter: 'Image views',
  explanation:
    'An image is only storage. To draw into one or read from one takes a view, which says ' +
    'which of its layers and mip levels are meant, and in what format. Each image of the ' +
    'swapchain gets a plain 2D view of its one layer.',

  run: ({ gpu, swapchain: { images, format, extent } }, scope) => ({
    windowImages: images.map((handle, index) => {
      const image = { handle, format, size: extent, range: wholeImage() };
      return { ...image, view: createImageView(gpu, scope, `window image ${index}`, image) };
    }),
  }),

  describe: ({ windowImages }) => ({ views: windowImages.length }),
};

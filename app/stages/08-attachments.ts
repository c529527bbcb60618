import { sizeText } from '../core/geometry.ts';
import { createTarget, type Target } from '../gpu/target.ts';
import { enumName } from '../native/vulkan.ts';
import type { HasDevice } from './05-device.ts';
import type { HasSwapchain } from './06-swapchain.ts';
import type { Stage } from './stage.ts';

export interface HasTarget {
  readonly target: Target;
}

export const attachmentsStage: Stage<HasDevice & Partial<HasSwapchain>, HasTarget> = {
  name: 'attachments',
  chapter: 'Render passes; Framebuffers',
  explanation:
    'Scenes are drawn offscreen, into a float image with a layer for each view. Older Vulkan ' +
    'described such images in advance, with a render pass object and a framebuffer. Dynamic ' +
    'rendering needs neither: vkCmdBeginRendering names the views as it goes, and we record the ' +
    'layout transitions ourselves.',

  run: ({ gpu, swapchain, size, pictureSize, layers, choices }, scope) => ({
    target: createTarget(
      gpu,
      scope,
      pictureSize ?? swapchain?.extent ?? size,
      layers,
      choices?.targetFormat,
    ),
  }),

  describe: ({ target }) => ({
    size: sizeText(target.size),
    format: enumName('VkFormat', target.format.colour),
    layers: target.layers,
    'view mask': `0b${target.format.viewMask.toString(2)}`,
  }),
};

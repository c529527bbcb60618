import {
  VK,
  vkCreateFence,
  vkCreateSemaphore,
  type VkFence,
  type VkSemaphore,
} from '../native/vulkan.ts';
import type { HasDevice } from './05-device.ts';
import type { HasSwapchain } from './06-swapchain.ts';
import type { HasCommands } from './14-commands.ts';
import type { Stage } from './stage.ts';

export interface HasSync {
  /** One a frame. Its submit signals it; the CPU waits, before it records that frame again. */
  readonly frameFinished: readonly VkFence[];
  /** One a frame. The swapchain signals it when an image is free; the frame's submit waits. */
  readonly imageAcquired: readonly VkSemaphore[];
  /**
   * The frame's submit signals it; presentation waits. There is one an image, not one a frame,
   * because only getting that image back shows that presentation has finished with it.
   */
  readonly imageDrawn: readonly VkSemaphore[];
}

export const syncStage: Stage<HasDevice & Partial<HasSwapchain> & HasCommands, HasSync> = {
  name: 'sync',
  chapter: 'Frames in flight',
  explanation:
    'The CPU, the device and the screen run at their own pace. A fence tells the CPU that a ' +
    "frame's commands have finished, so that their buffer can be reused. Semaphores order the " +
    'device and the screen: draw only once an image is free, and show it only once it is drawn.',

  run({ device, objects, commandBuffers, swapchain }, scope) {
    const frameFinished = commandBuffers.map((_, slot) => {
      // It starts signalled, so that the first wait, with nothing submitted yet, returns at once.
      const fence = vkCreateFence(device, { flags: VK.FENCE_CREATE_SIGNALED_BIT });
      return objects.own(scope, 'VkFence', `frame ${slot} finished`, fence);
    });
    const semaphores = (length: number, label: string): VkSemaphore[] =>
      Array.from({ length }, (_, index) =>
        objects.own(scope, 'VkSemaphore', `${label} ${index}`, vkCreateSemaphore(device, {})),
      );
    return {
      frameFinished,
      imageAcquired: semaphores(swapchain ? commandBuffers.length : 0, 'image acquired'),
      imageDrawn: semaphores(swapchain?.images.length ?? 0, 'image drawn'),
    };
  },

  describe: ({ frameFinished, imageAcquired, imageDrawn }) => ({
    'fences, one a frame': frameFinished.length,
    'acquire semaphores, one a frame': imageAcquired.length,
    'present semaphores, one an image': imageDrawn.length,
  }),
};

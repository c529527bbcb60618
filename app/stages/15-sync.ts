import { createFence, createSemaphore } from '../gpu/commands.ts';
import { Frame } from '../gpu/frame.ts';
import { Presenter, type PresentSemaphores } from '../gpu/presenter.ts';
import type { HasDevice } from './05-device.ts';
import type { HasSwapchain } from './06-swapchain.ts';
import type { HasImageViews } from './07-image-views.ts';
import type { HasCommands } from './14-commands.ts';
import type { Stage } from './stage.ts';

export interface HasSync {
  readonly frames: readonly Frame[];
  readonly semaphores: PresentSemaphores;
  /** Only with a window. */
  readonly presenter?: Presenter;
}

type Needs = HasDevice & Partial<HasSwapchain & HasImageViews> & HasCommands;

export const syncStage: Stage<Needs, HasSync> = {
  name: 'sync',
  chapter: 'Frames in flight',
  explanation:
    'The CPU, the device and the screen run at their own pace. A fence tells the CPU that a ' +
    "frame's commands have finished, so that their buffer can be reused. Semaphores order the " +
    'device and the screen: draw only once an image is free, and show it only once it is drawn.',

  run({ gpu, commandBuffers, timers, swapchain, windowImages = [] }, scope) {
    const frames = commandBuffers.map((commands, slot) => {
      const fence = createFence(gpu, scope, `frame ${slot} finished`);
      return new Frame(gpu, commands, fence, timers[slot], slot);
    });
    const several = (count: number, label: string) =>
      Array.from({ length: count }, (_, i) => createSemaphore(gpu, scope, `${label} ${i}`));
    const semaphores = {
      imageAcquired: several(swapchain ? frames.length : 0, 'image acquired'),
      imageDrawn: several(swapchain?.images.length ?? 0, 'image drawn'),
    };
    const presenter =
      swapchain && new Presenter(gpu, swapchain.handle, windowImages, frames, semaphores);
    return { frames, semaphores, presenter };
  },

  describe: ({ frames, semaphores }) => ({
    'fences, one a frame': frames.length,
    'acquire semaphores, one a frame': semaphores.imageAcquired.length,
    'present semaphores, one an image': semaphores.imageDrawn.length,
  }),
};

import {
  VK,
  vkAcquireNextImageKHR,
  vkQueuePresentKHR,
  VulkanError,
  type VkPresentInfoKHR,
  type VkSemaphore,
  type VkSubmitInfo2,
  type VkSwapchainKHR,
} from '../native/vulkan.ts';
import { TrackedImage, Uses } from './barriers.ts';
import type { Frame } from './frame.ts';
import { WAIT_NANOSECONDS, type Gpu } from './gpu.ts';
import type { Image } from './image.ts';
import { Pass } from './pass.ts';

export interface PresentSemaphores {
  /** One a frame. The swapchain signals it when an image is free; the frame's submit waits. */
  readonly imageAcquired: readonly VkSemaphore[];
  /**
   * The frame's submit signals it; presentation waits. There is one an image, not one a frame,
   * because only getting that image back shows that presentation has finished with it.
   */
  readonly imageDrawn: readonly VkSemaphore[];
}

/** One of the swapchain's images, ready to draw in. */
export interface WindowImage {
  readonly pass: Pass;
  /** By frame slot. */
  readonly submits: readonly (readonly VkSubmitInfo2[])[];
  readonly present: VkPresentInfoKHR;
}

/** Borrows images from the swapchain, and hands them back to be shown. */
export class Presenter {
  /** The swapchain no longer suits the window, and must be made again. */
  stale = false;
  private readonly images: readonly WindowImage[];

  constructor(
    private readonly gpu: Gpu,
    private readonly swapchain: VkSwapchainKHR,
    images: readonly Image[],
    frames: readonly Frame[],
    private readonly semaphores: PresentSemaphores,
  ) {
    const { imageAcquired, imageDrawn } = semaphores;
    const stageMask = Uses.presentation.stages;
    this.images = images.map((image, index) => ({
      pass: new Pass(new TrackedImage(image, Uses.presentation)),
      submits: frames.map(({ commands, slot }) => [
        {
          pWaitSemaphoreInfos: [{ semaphore: imageAcquired[slot], stageMask }],
          pCommandBufferInfos: [{ commandBuffer: commands }],
          pSignalSemaphoreInfos: [{ semaphore: imageDrawn[index], stageMask }],
        },
      ]),
      present: {
        pWaitSemaphores: [imageDrawn[index]],
        pSwapchains: [swapchain],
        pImageIndices: [index],
      },
    }));
  }

  /** For a frame that has begun, and so is done with its semaphore. Undefined means: skip it. */
  acquire(frame: Frame): WindowImage | undefined {
    const { gpu, swapchain } = this;
    const semaphore = this.semaphores.imageAcquired[frame.slot];
    try {
      const next = vkAcquireNextImageKHR(gpu.device, swapchain, WAIT_NANOSECONDS, semaphore, null);
      if (next.result === VK.SUBOPTIMAL_KHR) this.stale = true;
      else if (next.result !== VK.SUCCESS) return undefined;
      this.images[next.value].pass.colour.discard();
      return this.images[next.value];
    } catch (error) {
      this.noteOutOfDate(error);
      return undefined;
    }
  }

  present(frame: Frame, image: WindowImage): void {
    image.pass.colour.useAs(frame.commands, Uses.presentation);
    frame.submit(image.submits[frame.slot]);
    try {
      if (vkQueuePresentKHR(this.gpu.queue, image.present) === VK.SUBOPTIMAL_KHR) this.stale = true;
    } catch (error) {
      this.noteOutOfDate(error);
    }
  }

  private noteOutOfDate(error: unknown): void {
    if (!(error instanceof VulkanError && error.result === VK.ERROR_OUT_OF_DATE_KHR)) throw error;
    this.stale = true;
  }
}

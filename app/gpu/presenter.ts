import { BLACK, type Rgba } from '../core/colour.ts';
import type { Size } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import {
  VK,
  vkAcquireNextImageKHR,
  vkCreateSemaphore,
  vkQueuePresentKHR,
  VulkanError,
  type VkFormat,
  type VkImage,
  type VkPresentInfoKHR,
  type VkSemaphore,
  type VkSubmitInfo2,
  type VkSwapchainKHR,
} from '../native/vulkan.ts';
import { Uses } from './barriers.ts';
import { framesOf, type Frame } from './frame.ts';
import type { Gpu } from './gpu.ts';
import { Output } from './output.ts';
import { WAIT_NANOSECONDS } from './queue.ts';

export interface Swapchain {
  readonly handle: VkSwapchainKHR;
  readonly images: readonly VkImage[];
  readonly format: VkFormat;
  readonly extent: Size;
}

/** What a window shows. */
export interface Screen {
  /** Draws into targets, and uploads. */
  prepare(frame: Frame): void;
  /** Inside the rendering of the window's image. */
  draw(frame: Frame, output: Output): void;
}

/** The interface and the window's image. Its time includes the wait for the screen. */
export const WINDOW_PASS = 'window';

export const isOutOfDate = (error: unknown): boolean =>
  error instanceof VulkanError && error.result === VK.ERROR_OUT_OF_DATE_KHR;

/** Borrows images from a swapchain, and hands them back. stages/15-sync.ts explains its semaphores. */
export class Presenter {
  /** The swapchain no longer suits the window, and must be made again. */
  stale = false;
  private readonly output: Output;
  /** By frame slot. */
  private readonly imageAcquired: readonly VkSemaphore[];
  /** By image. Its submits are by frame slot. */
  private readonly handOvers: readonly {
    readonly submits: readonly (readonly VkSubmitInfo2[])[];
    readonly present: VkPresentInfoKHR;
  }[];

  constructor(
    private readonly gpu: Gpu,
    scope: Scope,
    private readonly swapchain: Swapchain,
  ) {
    const { handle, images, format, extent: size } = swapchain;
    const use = Uses.presentation;
    this.output = new Output(gpu, scope, { label: 'window', handles: images, format, size, use });
    const createSemaphore = (label: string): VkSemaphore =>
      gpu.own(scope, 'VkSemaphore', label, vkCreateSemaphore(gpu.device, {}));
    const frames = framesOf(gpu).all;
    this.imageAcquired = frames.map(({ slot }) => createSemaphore(`image acquired ${slot}`));
    this.handOvers = images.map((_, index) => {
      const imageDrawn = createSemaphore(`image drawn ${index}`);
      return {
        submits: frames.map(({ commands, slot }) => [
          {
            pWaitSemaphoreInfos: [{ semaphore: this.imageAcquired[slot], stageMask: use.stages }],
            pCommandBufferInfos: [{ commandBuffer: commands }],
            pSignalSemaphoreInfos: [{ semaphore: imageDrawn, stageMask: use.stages }],
          },
        ]),
        present: { pWaitSemaphores: [imageDrawn], pSwapchains: [handle], pImageIndices: [index] },
      };
    });
    scope.defer('images being shown', () => gpu.queue.waitForDevice());
  }

  /** `surround` shows where `screen` draws nothing. Returns nothing if it must be tried again. */
  show(screen: Screen, surround: Rgba = BLACK): Frame | undefined {
    const frame = framesOf(this.gpu).begin();
    screen.prepare(frame);
    // Work that was split by a wait is finished apart from the swapchain's. Otherwise the 1.3.239
    // layer holds it against an earlier frame's uses, and reports a hazard that is not there.
    if (frame.waits > 0) frame.waitForPasses();
    // As late as can be. Preparing may wait for the device, and the 1.3.239 layer crashes if that
    // happens while an image is borrowed.
    const image = this.acquire(frame);
    if (image === undefined) return void frame.submit();
    const { output } = this;
    frame.pass(WINDOW_PASS);
    output.begin(frame, image, 0, surround);
    screen.draw(frame, output);
    output.end(frame, image);
    this.present(frame, image);
    return frame;
  }

  /** For a frame that has begun, and so is done with its semaphore. Undefined means: skip it. */
  private acquire({ slot }: Frame): number | undefined {
    const { gpu, swapchain, imageAcquired } = this;
    try {
      const { result, value } = vkAcquireNextImageKHR(
        gpu.device,
        swapchain.handle,
        WAIT_NANOSECONDS,
        imageAcquired[slot],
        null,
      );
      this.stale ||= result === VK.SUBOPTIMAL_KHR;
      return result === VK.SUCCESS || result === VK.SUBOPTIMAL_KHR ? value : undefined;
    } catch (error) {
      if (!isOutOfDate(error)) throw error;
      this.stale = true;
      return undefined;
    }
  }

  private present(frame: Frame, image: number): void {
    const { submits, present } = this.handOvers[image];
    frame.submit(submits[frame.slot]);
    try {
      if (vkQueuePresentKHR(this.gpu.queue.handle, present) === VK.SUBOPTIMAL_KHR)
        this.stale = true;
    } catch (error) {
      if (!isOutOfDate(error)) throw error;
      this.stale = true;
    }
  }
}

// Counts submissions, so that an object can be freed as soon as the work that may use it is done,
// and nothing need wait for the whole device.
import {
  VK,
  vkQueueWaitIdle,
  vkQueueSubmit2,
  vkWaitForFences,
  type VkDevice,
  type VkFence,
  type VkQueue,
  type VkSubmitInfo2,
} from '../native/vulkan.ts';

/** Waits are short and repeated, since a driver may overflow on the longest. */
export const WAIT_NANOSECONDS = 100_000_000n;

/** As the array that Vulkan's calls take, so that no frame has to build one. */
export type Fence = readonly [VkFence];

/** Stands for the submission that will take what is being recorded now. */
const NOT_YET_SUBMITTED = Infinity;

export class Queue {
  /** Submissions are numbered from 1. */
  submitted = 0;
  completed = 0;
  /** Submits work that must run before any other's, such as uploads. */
  beforeSubmit?: () => void;

  /** Of the submissions after `completed`, in order. */
  private readonly fences: Fence[] = [];
  /** Oldest first, which is the order in which they may be freed. */
  private readonly released: { after: number; readonly free: () => void }[] = [];
  private recordings = 0;

  constructor(
    private readonly device: VkDevice,
    readonly handle: VkQueue,
    readonly family: number,
  ) {}

  /** A command buffer that is being recorded may already name what is released from now on. */
  startRecording(): void {
    this.recordings++;
  }

  endRecording(): void {
    if (--this.recordings > 0) return;
    for (const each of this.released) each.after = Math.min(each.after, this.submitted);
  }

  /** Returns the submission's number. */
  submit(batches: readonly VkSubmitInfo2[], fence: Fence): number {
    vkQueueSubmit2(this.handle, batches, fence[0]);
    this.fences.push(fence);
    return ++this.submitted;
  }

  /** Calls `free` once all that has been recorded so far has run. */
  release(free: () => void): void {
    this.released.push({ after: this.recordings ? NOT_YET_SUBMITTED : this.submitted, free });
    this.freeUpTo(this.completed);
  }

  /** For that submission and those before it. Later ones go on running. */
  waitFor(submission: number): void {
    while (this.completed < submission) this.noteIfDone(WAIT_NANOSECONDS);
    this.freeUpTo(this.completed);
  }

  /** Frees what the device has finished with, and does not wait. */
  collect(): void {
    while (this.released.length > 0 && this.fences.length > 0 && this.noteIfDone(0n));
    this.freeUpTo(this.completed);
  }

  /** For when memory has run out: waits until something can be freed. False if nothing can. */
  reclaim(): boolean {
    const { after = NOT_YET_SUBMITTED } = this.released.at(0) ?? {};
    if (after !== NOT_YET_SUBMITTED) this.waitFor(after);
    return after !== NOT_YET_SUBMITTED;
  }

  /**
   * Only for a swapchain's end: no fence tells when its images have been shown. There is no other
   * queue, and after a failed frame the 1.3.239 layer would crash in vkDeviceWaitIdle.
   */
  waitForDevice(): void {
    vkQueueWaitIdle(this.handle);
    this.fences.length = 0;
    this.freeUpTo((this.completed = this.submitted));
  }

  /** Frees everything, even if the wait fails, as it does on a lost device. */
  close(): void {
    try {
      this.waitFor(this.submitted);
    } finally {
      this.freeUpTo(NOT_YET_SUBMITTED);
    }
  }

  private noteIfDone(nanoseconds: bigint): boolean {
    if (vkWaitForFences(this.device, this.fences[0], true, nanoseconds) === VK.TIMEOUT)
      return false;
    this.fences.shift();
    this.completed++;
    return true;
  }

  private freeUpTo(submission: number): void {
    const { released } = this;
    while (released.length > 0 && released[0].after <= submission) released.shift()?.free();
  }
}

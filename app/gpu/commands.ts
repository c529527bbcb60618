import type { Scope } from '../core/scope.ts';
import {
  VK,
  vkAllocateCommandBuffers,
  vkBeginCommandBuffer,
  vkCreateCommandPool,
  vkCreateFence,
  vkEndCommandBuffer,
  vkResetCommandPool,
  vkResetFences,
  type VkCommandBuffer,
  type VkCommandPool,
  type VkSubmitInfo2,
} from '../native/vulkan.ts';
import type { Gpu } from './gpu.ts';
import type { Fence } from './queue.ts';

const ONE_TIME = { flags: VK.COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT };

/** A command buffer, with a pool to itself since drivers reset a whole pool fastest, and a fence. */
export class Recorder {
  readonly commands: VkCommandBuffer;
  isRecording = false;
  private readonly pool: VkCommandPool;
  private readonly fence: Fence;
  private readonly withoutSemaphores: readonly VkSubmitInfo2[];
  private submission = 0;

  constructor(
    readonly gpu: Gpu,
    scope: Scope,
    label: string,
  ) {
    const { device, queue } = gpu;
    const info = { flags: VK.COMMAND_POOL_CREATE_TRANSIENT_BIT, queueFamilyIndex: queue.family };
    this.pool = gpu.own(scope, 'VkCommandPool', label, vkCreateCommandPool(device, info));
    [this.commands] = vkAllocateCommandBuffers(device, {
      commandPool: this.pool,
      level: VK.COMMAND_BUFFER_LEVEL_PRIMARY,
      commandBufferCount: 1,
    });
    gpu.list(scope, 'VkCommandBuffer', label, this.commands);
    this.fence = [gpu.own(scope, 'VkFence', label, vkCreateFence(device, {}))];
    this.withoutSemaphores = [{ pCommandBufferInfos: [{ commandBuffer: this.commands }] }];
  }

  /** For its own last submission. */
  wait(): void {
    this.gpu.queue.waitFor(this.submission);
  }

  begin(): void {
    const { device, queue } = this.gpu;
    this.wait();
    queue.collect();
    vkResetCommandPool(device, this.pool, 0);
    vkBeginCommandBuffer(this.commands, ONE_TIME);
    // A recording that failed half way was never submitted, and still counts.
    if (!this.isRecording) queue.startRecording();
    this.isRecording = true;
  }

  submit(batches = this.withoutSemaphores): void {
    const { device, queue } = this.gpu;
    this.isRecording = false;
    try {
      queue.beforeSubmit?.();
      vkEndCommandBuffer(this.commands);
      vkResetFences(device, this.fence);
      this.submission = queue.submit(batches, this.fence);
    } finally {
      queue.endRecording();
    }
  }
}

import type { Scope } from '../core/scope.ts';
import {
  VK,
  vkAllocateCommandBuffers,
  vkBeginCommandBuffer,
  vkCreateCommandPool,
  vkCreateFence,
  vkCreateSemaphore,
  vkEndCommandBuffer,
  vkResetCommandPool,
  vkResetFences,
  type VkCommandBuffer,
  type VkCommandPool,
  type VkFence,
  type VkSemaphore,
  type VkSubmitInfo2,
} from '../native/vulkan.ts';
import type { Gpu } from './gpu.ts';

export interface PooledCommands {
  readonly pool: VkCommandPool;
  readonly commands: VkCommandBuffer;
}

/** A command buffer with a pool to itself, since drivers reset a whole pool fastest. */
export function createCommandBuffer(gpu: Gpu, scope: Scope, label: string): PooledCommands {
  const pool = vkCreateCommandPool(gpu.device, {
    flags: VK.COMMAND_POOL_CREATE_TRANSIENT_BIT,
    queueFamilyIndex: gpu.queueFamily,
  });
  const [commands] = vkAllocateCommandBuffers(gpu.device, {
    commandPool: gpu.own(scope, 'VkCommandPool', label, pool),
    level: VK.COMMAND_BUFFER_LEVEL_PRIMARY,
    commandBufferCount: 1,
  });
  gpu.list(scope, 'VkCommandBuffer', label, commands);
  return { pool, commands };
}

/** It starts signalled, so that the first wait, with nothing submitted yet, returns at once. */
export function createFence(gpu: Gpu, scope: Scope, label: string): VkFence {
  const fence = vkCreateFence(gpu.device, { flags: VK.FENCE_CREATE_SIGNALED_BIT });
  return gpu.own(scope, 'VkFence', label, fence);
}

export const createSemaphore = (gpu: Gpu, scope: Scope, label: string): VkSemaphore =>
  gpu.own(scope, 'VkSemaphore', label, vkCreateSemaphore(gpu.device, {}));

const ONE_TIME = { flags: VK.COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT };

/** A command buffer with the fence that says when the device has finished with it. */
export class Recorder {
  readonly commands: VkCommandBuffer;
  private readonly pool: VkCommandPool;
  private readonly fences: readonly VkFence[];
  private readonly withoutSemaphores: readonly VkSubmitInfo2[];

  constructor(
    private readonly gpu: Gpu,
    { pool, commands }: PooledCommands,
    fence: VkFence,
  ) {
    this.pool = pool;
    this.commands = commands;
    this.fences = [fence];
    this.withoutSemaphores = [{ pCommandBufferInfos: [{ commandBuffer: commands }] }];
  }

  wait(): void {
    this.gpu.waitFor(this.fences);
  }

  begin(): void {
    this.wait();
    vkResetCommandPool(this.gpu.device, this.pool, 0);
    vkBeginCommandBuffer(this.commands, ONE_TIME);
  }

  submit(batches = this.withoutSemaphores): void {
    vkEndCommandBuffer(this.commands);
    // Reset only now: a fence that was reset for a frame that is then skipped would never signal.
    vkResetFences(this.gpu.device, this.fences);
    this.gpu.submit(batches, this.fences[0]);
  }

  /** Records, submits and waits: for work outside the frame loop. */
  run(record: (commands: VkCommandBuffer) => void): void {
    this.begin();
    record(this.commands);
    this.submit();
    this.wait();
  }
}

export function createRecorder(gpu: Gpu, scope: Scope, label: string): Recorder {
  return new Recorder(gpu, createCommandBuffer(gpu, scope, label), createFence(gpu, scope, label));
}

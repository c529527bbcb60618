import type { Scope } from '../core/scope.ts';
import type { VkDevice, VkPhysicalDevice, VkQueue } from '../native/vulkan.ts';
import { readDeviceFacts, type DeviceFacts } from './device-facts.ts';
import { MemoryPool } from './memory-pool.ts';
import { Objects } from './objects.ts';
import { Queue } from './queue.ts';

/** Vulkan 1.3 makes all of these mandatory, but whoever makes the device must still ask for each. */
export const FEATURES = {
  VkPhysicalDeviceVulkan11Features: { multiview: true },
  VkPhysicalDeviceVulkan13Features: {
    dynamicRendering: true,
    synchronization2: true,
  },
};

/** A device with FEATURES, which the stages made or another program did. */
export interface DeviceHandles {
  readonly physicalDevice: VkPhysicalDevice;
  readonly device: VkDevice;
  /** Of a family that has both graphics and compute. */
  readonly queue: VkQueue;
  readonly queueFamily: number;
  /** Whether its instance has VK_EXT_debug_utils. */
  readonly hasDebugUtils?: boolean;
}

/** A logical device with one queue. It frees all that was made through it, but not the device. */
export class Gpu extends Objects {
  readonly facts: DeviceFacts;
  readonly queue: Queue;
  readonly memory = new MemoryPool(this);
  private readonly cache = new Map<unknown, unknown>();
  private readonly cacheScope: Scope;

  constructor(scope: Scope, handles: DeviceHandles) {
    const { physicalDevice, device, queue, queueFamily, hasDebugUtils = false } = handles;
    super(device, hasDebugUtils);
    this.facts = readDeviceFacts(physicalDevice);
    this.queue = new Queue(device, queue, queueFamily);
    scope.defer('submissions', () => this.queue.close());
    this.cacheScope = scope.child('cache');
  }

  /** Once the submissions that may use it are done. */
  override release(free: () => void): void {
    this.queue.release(free);
  }

  /** Made on first use, and kept for the device's life: pipelines, and the like. */
  cached<T>(key: unknown, make: (scope: Scope) => T): T {
    if (!this.cache.has(key)) this.cache.set(key, this.cacheScope.buildNow('cached', make));
    return this.cache.get(key) as T;
  }
}

import { FileError } from '../core/errors.ts';
import type { Scope } from '../core/scope.ts';
import { grouped, mebibytes } from '../core/text.ts';
import { VK, VulkanError, type Filled, type VkMemoryRequirements } from '../native/vulkan.ts';
import type { DeviceFacts } from './device-facts.ts';
import type { Gpu } from './gpu.ts';
import type { Allocation } from './memory-pool.ts';

/** Who touches the memory: only the device, the host by writing, or the host by reading too. */
export type Residence = 'device' | 'upload' | 'readback';

// Vulkan promises a type that is both, so nothing here needs vkFlushMappedMemoryRanges.
const MAPPABLE = VK.MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK.MEMORY_PROPERTY_HOST_COHERENT_BIT;

const FLAGS_BEST_FIRST: Record<Residence, readonly number[]> = {
  device: [VK.MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0],
  upload: [MAPPABLE],
  readback: [MAPPABLE | VK.MEMORY_PROPERTY_HOST_CACHED_BIT, MAPPABLE],
};

/** Drivers list types so that the first that has the wanted flags is the one to use. */
export function chooseMemoryType(
  types: DeviceFacts['memoryTypes'],
  allowedBits: number,
  residence: Residence,
): number {
  for (const wanted of FLAGS_BEST_FIRST[residence]) {
    const index = types.findIndex(
      ({ flags }, i) => ((allowedBits >>> i) & 1) === 1 && (flags & wanted) === wanted,
    );
    if (index >= 0) return index;
  }
  throw new Error(`the driver offers no ${residence} memory`);
}

export const tooLarge = (gpu: Gpu, what: string): FileError =>
  new FileError(`too large for ${gpu.facts.name}: ${what}`);

/** Refuses a size before a buffer or image is made with it, since that alone would be invalid. */
export function checkAllocationSize(gpu: Gpu, label: string, bytes: number): void {
  const most = gpu.facts.limits.maxMemoryAllocationSize;
  if (bytes <= most) return;
  throw tooLarge(gpu, `the ${label} would take ${mebibytes(bytes)}, past its ${mebibytes(most)}`);
}

export function allocate(
  gpu: Gpu,
  scope: Scope,
  label: string,
  kind: 'buffers' | 'images',
  requirements: Filled<VkMemoryRequirements>,
  residence: Residence,
): Allocation {
  const { size, memoryTypeBits } = requirements;
  const memoryTypeIndex = chooseMemoryType(gpu.facts.memoryTypes, memoryTypeBits, residence);
  const noRoom = tooLarge(gpu, `it has no room for the ${label} (${mebibytes(size)})`);
  if (size > gpu.facts.memoryTypes[memoryTypeIndex].heapBytes) throw noRoom;
  const most = gpu.facts.limits.maxMemoryAllocationCount;
  let failure: FileError;
  gpu.queue.collect();
  // What has been released, and waits for a frame to end, may be all the room that is needed.
  do {
    try {
      if (gpu.memory.allocations < most)
        return gpu.memory.take(scope, label, kind, memoryTypeIndex, requirements);
      failure = tooLarge(gpu, `it allows only ${grouped(most)} allocations`);
    } catch (error) {
      if (!(error instanceof VulkanError && error.result === VK.ERROR_OUT_OF_DEVICE_MEMORY))
        throw error;
      failure = noRoom;
    }
  } while (gpu.queue.reclaim());
  throw failure;
}

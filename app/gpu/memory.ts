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

/** Of VK_AMD_device_coherent_memory, whose types are listed even if it is not switched on. */
const DEVICE_COHERENT_AMD = 0x40;

const FLAGS_BEST_FIRST: Record<Residence, readonly number[]> = {
  device: [VK.MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0],
  upload: [MAPPABLE],
  readback: [MAPPABLE | VK.MEMORY_PROPERTY_HOST_CACHED_BIT, MAPPABLE],
};

/** Each needs a feature or a kind of image that we do not have. */
const UNUSABLE =
  VK.MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT | VK.MEMORY_PROPERTY_PROTECTED_BIT | DEVICE_COHERENT_AMD;

/** The types that will do, best first. Of those with the same flags, drivers list the best first. */
function memoryTypesFor(
  types: DeviceFacts['memoryTypes'],
  allowedBits: number,
  residence: Residence,
): number[] {
  const allowed = [...types.keys()].filter(
    (index) => (allowedBits >>> index) & 1 && !(types[index].flags & UNUSABLE),
  );
  const suited = FLAGS_BEST_FIRST[residence].flatMap((wanted) =>
    allowed.filter((index) => (types[index].flags & wanted) === wanted),
  );
  if (suited.length === 0) throw new Error(`the driver offers no ${residence} memory`);
  return [...new Set(suited)];
}

export const chooseMemoryType = (...needs: Parameters<typeof memoryTypesFor>): number =>
  memoryTypesFor(...needs)[0];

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
  const { memoryTypes, limits } = gpu.facts;
  const most = limits.maxMemoryAllocationCount;
  gpu.queue.collect();
  // An integrated GPU's own heap may be small, beside gigabytes that are nearly as quick.
  for (const type of memoryTypesFor(memoryTypes, memoryTypeBits, residence)) {
    if (size > memoryTypes[type].heapBytes) continue;
    // What has been released, and waits for a frame to end, may be all the room that is needed.
    do {
      try {
        if (gpu.memory.allocations < most)
          return gpu.memory.take(scope, label, kind, type, requirements);
      } catch (error) {
        if (!(error instanceof VulkanError && error.result === VK.ERROR_OUT_OF_DEVICE_MEMORY))
          throw error;
      }
    } while (gpu.queue.reclaim());
  }
  throw gpu.memory.allocations < most
    ? tooLarge(gpu, `it has no room for the ${label} (${mebibytes(size)})`)
    : tooLarge(gpu, `it allows only ${grouped(most)} allocations`);
}

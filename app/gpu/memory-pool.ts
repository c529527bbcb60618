// Hands out device memory. A driver allows only some thousands of allocations, and each is slow, so
// small resources share blocks. A block is filled from its start, and freed with its last resource.
import type { Scope } from '../core/scope.ts';
import { memoryAt } from '../native/ffi.ts';
import {
  VK,
  vkAllocateMemory,
  vkFreeMemory,
  vkMapMemory,
  type Filled,
  type VkDeviceMemory,
  type VkMemoryRequirements,
} from '../native/vulkan.ts';
import type { Objects } from './objects.ts';

const LARGEST_SHARED = 2 ** 20;
const BLOCK_BYTES = 4 * 2 ** 20;

interface Block {
  readonly memory: VkDeviceMemory;
  readonly size: number;
  used: number;
  residents: number;
  /** Memory may be mapped only once at a time, so that is done for the whole block. */
  address?: bigint;
}

export interface Allocation {
  readonly memory: VkDeviceMemory;
  readonly offset: number;
  /** For host-visible memory: some of its bytes, which must not be touched once its scope closes. */
  map(bytes: number, start?: number): ArrayBuffer;
}

export class MemoryPool {
  /** The block that is being filled, for each memory type and kind of resource. */
  private readonly filling = new Map<string, Block>();

  /** How many allocations the driver has given and not had back. */
  allocations = 0;

  constructor(private readonly objects: Objects) {}

  /** Buffers and images never share a block, so bufferImageGranularity never comes into it. */
  take(
    scope: Scope,
    label: string,
    kind: 'buffers' | 'images',
    type: number,
    { size, alignment }: Filled<VkMemoryRequirements>,
  ): Allocation {
    const { objects, filling } = this;
    const key = `${kind} ${type}`;
    const isShared = size < LARGEST_SHARED;
    const blockLabel = isShared ? `small ${kind}` : label;
    const last = isShared ? filling.get(key) : undefined;
    const next = last ? Math.ceil(last.used / alignment) * alignment : 0;
    const fits = last && next + size <= last.size;
    const block = fits ? last : this.allocate(blockLabel, type, isShared ? BLOCK_BYTES : size);
    const offset = fits ? next : 0;
    if (isShared) filling.set(key, block);
    block.used = offset + size;
    block.residents++;

    scope.defer(fits ? `share of memory for ${label}` : `VkDeviceMemory ${blockLabel}`, () =>
      objects.release(() => {
        if (--block.residents > 0) return;
        if (filling.get(key) === block) filling.delete(key);
        this.allocations--;
        vkFreeMemory(objects.device, block.memory);
      }),
    );
    return {
      memory: block.memory,
      offset,
      map(bytes, start = 0) {
        block.address ??= vkMapMemory(objects.device, block.memory, 0, block.size, 0);
        return memoryAt(block.address + BigInt(offset + start), bytes);
      },
    };
  }

  private allocate(label: string, memoryTypeIndex: number, size: number): Block {
    const memory = vkAllocateMemory(this.objects.device, { allocationSize: size, memoryTypeIndex });
    this.allocations++;
    this.objects.name(VK.OBJECT_TYPE_DEVICE_MEMORY, memory, label);
    return { memory, size, used: 0, residents: 0 };
  }
}

import type { Scope } from '../core/scope.ts';
import {
  vkBindBufferMemory,
  vkCreateBuffer,
  vkGetBufferMemoryRequirements,
  type VkBuffer,
} from '../native/vulkan.ts';
import type { Gpu } from './gpu.ts';
import type { Allocation } from './memory-pool.ts';
import { allocate, checkAllocationSize, type Residence } from './memory.ts';

export interface BufferDescription {
  readonly label: string;
  readonly size: number;
  readonly usage: number;
}

export interface GpuBuffer {
  readonly handle: VkBuffer;
  readonly size: number;
}

export interface MappedBuffer extends GpuBuffer {
  /** The buffer's own memory. It must not be touched once its scope has closed. */
  readonly contents: ArrayBuffer;
  /** A part of `contents`. */
  readonly part: (start: number, bytes: number) => ArrayBuffer;
}

function createWithMemory(
  gpu: Gpu,
  scope: Scope,
  description: BufferDescription,
  residence: Residence,
): GpuBuffer & { allocation: Allocation } {
  const { label, usage } = description;
  // Vulkan has no empty buffers, but a scene may be empty.
  const size = Math.max(description.size, 16);
  checkAllocationSize(gpu, label, size);
  // Opened first, so that the memory outlives what is bound to it.
  const memoryScope = scope.child('memory');
  const handle = gpu.own(scope, 'VkBuffer', label, vkCreateBuffer(gpu.device, { size, usage }));
  const requirements = vkGetBufferMemoryRequirements(gpu.device, handle);
  const allocation = allocate(gpu, memoryScope, label, 'buffers', requirements, residence);
  vkBindBufferMemory(gpu.device, handle, allocation.memory, allocation.offset);
  return { handle, size, allocation };
}

/** A buffer in the device's own memory. */
export const createBuffer = (gpu: Gpu, scope: Scope, description: BufferDescription): GpuBuffer =>
  createWithMemory(gpu, scope, description, 'device');

/** A buffer that stays mapped for its whole life; freeing the memory unmaps it. */
export function createMappedBuffer(
  gpu: Gpu,
  scope: Scope,
  description: BufferDescription,
  residence: 'upload' | 'readback',
): MappedBuffer {
  const { handle, size, allocation } = createWithMemory(gpu, scope, description, residence);
  return {
    handle,
    size,
    contents: allocation.map(size),
    part: (start, bytes) => allocation.map(bytes, start),
  };
}

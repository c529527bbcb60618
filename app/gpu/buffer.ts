import type { Scope } from '../core/scope.ts';
import { memoryAt } from '../native/ffi.ts';
import {
  vkBindBufferMemory,
  vkCreateBuffer,
  vkCreateBufferView,
  vkGetBufferMemoryRequirements,
  vkMapMemory,
  type VkBuffer,
  type VkBufferView,
  type VkDeviceMemory,
  type VkFormat,
} from '../native/vulkan.ts';
import type { Gpu } from './gpu.ts';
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
}

function createWithMemory(
  gpu: Gpu,
  scope: Scope,
  description: BufferDescription,
  residence: Residence,
): GpuBuffer & { memory: VkDeviceMemory } {
  const { label, usage } = description;
  // Vulkan has no empty buffers, but a scene may be empty.
  const size = Math.max(description.size, 16);
  checkAllocationSize(gpu, label, size);
  const handle = gpu.own(scope, 'VkBuffer', label, vkCreateBuffer(gpu.device, { size, usage }));
  const requirements = vkGetBufferMemoryRequirements(gpu.device, handle);
  const memory = allocate(gpu, scope, label, requirements, residence);
  vkBindBufferMemory(gpu.device, handle, memory, 0);
  return { handle, size, memory };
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
  const { handle, size, memory } = createWithMemory(gpu, scope, description, residence);
  return { handle, size, contents: memoryAt(vkMapMemory(gpu.device, memory, 0, size, 0), size) };
}

/** A buffer as shaders see it through imageLoad and imageStore: a row of texels. */
export interface Texels {
  readonly texels: VkBufferView;
}

/** Lavapipe reads a texel several times faster than the same bytes from a storage buffer. */
export function viewAsTexels(
  gpu: Gpu,
  scope: Scope,
  label: string,
  buffer: GpuBuffer,
  format: VkFormat,
): Texels {
  const view = vkCreateBufferView(gpu.device, {
    buffer: buffer.handle,
    format,
    range: buffer.size,
  });
  return { texels: gpu.own(scope, 'VkBufferView', label, view) };
}

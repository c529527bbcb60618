// Large arrays for shaders, as common/arrays.glsl declares them. They are storage buffers, except
// on a device that reads texel buffers faster.
import type { Scope } from '../core/scope.ts';
import { VK, vkCreateBufferView, type VkBufferView } from '../native/vulkan.ts';
import type { GpuBuffer } from './buffer.ts';
import type { Gpu } from './gpu.ts';

export interface Texels {
  readonly texels: VkBufferView;
}

export type ShaderArray = GpuBuffer | Texels;

/** By the number of 32-bit words in an element. */
const FORMATS = { 1: VK.FORMAT_R32_UINT, 2: VK.FORMAT_R32G32_UINT, 4: VK.FORMAT_R32G32B32A32_UINT };
export type ElementWords = keyof typeof FORMATS;

export const ARRAY_USAGE =
  VK.BUFFER_USAGE_STORAGE_BUFFER_BIT | VK.BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;

/** What to put in a descriptor set for a buffer that was made with ARRAY_USAGE. */
export function asArray(
  gpu: Gpu,
  scope: Scope,
  label: string,
  buffer: GpuBuffer,
  words: ElementWords,
): ShaderArray {
  if (!gpu.facts.quirks.prefersTexels) return buffer;
  const info = { buffer: buffer.handle, format: FORMATS[words], range: buffer.size };
  return { texels: gpu.own(scope, 'VkBufferView', label, vkCreateBufferView(gpu.device, info)) };
}

/** The most elements that one array can have. */
export function mostElements({ facts }: Gpu, words: ElementWords): number {
  const { maxTexelBufferElements, maxStorageBufferRange, maxMemoryAllocationSize } = facts.limits;
  const bound = facts.quirks.prefersTexels
    ? 4 * words * maxTexelBufferElements
    : maxStorageBufferRange;
  return Math.floor(Math.min(bound, maxMemoryAllocationSize) / (4 * words));
}

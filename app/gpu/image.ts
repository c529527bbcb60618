import { sizeText, type Size } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import {
  VK,
  vkBindImageMemory,
  vkCreateImage,
  vkCreateImageView,
  vkCreateSampler,
  vkGetImageMemoryRequirements,
  vkGetPhysicalDeviceFormatProperties,
  type VkFilter,
  type VkFormat,
  type VkImage,
  type VkImageSubresourceRange,
  type VkImageView,
  type VkSampler,
  type VkSamplerAddressMode,
} from '../native/vulkan.ts';
import type { Gpu } from './gpu.ts';
import { allocate, checkAllocationSize, tooLarge } from './memory.ts';

export interface ImageDescription {
  readonly label: string;
  readonly format: VkFormat;
  readonly size: Size;
  readonly usage: number;
  /** With a count, even 1, the image's view is an array, which shaders index by layer. */
  readonly layers?: number;
  readonly mipLevels?: number;
  /** A count is its own VkSampleCountFlagBits. */
  readonly samples?: number;
}

export interface Image {
  readonly handle: VkImage;
  readonly format: VkFormat;
  readonly size: Size;
  /** Every level and layer. */
  readonly range: Required<VkImageSubresourceRange>;
  readonly view: VkImageView;
}

const TEXEL_BYTES: Partial<Record<number, number>> = {
  [VK.FORMAT_R16G16B16A16_SFLOAT]: 8,
  [VK.FORMAT_R32G32B32A32_SFLOAT]: 16,
  [VK.FORMAT_R32G32B32A32_UINT]: 16,
};

export const texelBytes = (format: VkFormat): number => TEXEL_BYTES[format] ?? 4;

/** Whether the hardware encodes what a shader writes to this format. */
export const isSrgb = (format: VkFormat): boolean =>
  format === VK.FORMAT_B8G8R8A8_SRGB || format === VK.FORMAT_R8G8B8A8_SRGB;

export function supportsFormat(
  { facts }: Pick<Gpu, 'facts'>,
  format: VkFormat,
  features: number,
): boolean {
  const { optimalTilingFeatures } = vkGetPhysicalDeviceFormatProperties(facts.handle, format);
  return (optimalTilingFeatures & features) === features;
}

export const wholeImage = (levelCount = 1, layerCount = 1): Image['range'] => ({
  aspectMask: VK.IMAGE_ASPECT_COLOR_BIT,
  baseMipLevel: 0,
  levelCount,
  baseArrayLayer: 0,
  layerCount,
});

export function createImageView(
  gpu: Gpu,
  scope: Scope,
  label: string,
  { handle, format, range }: Pick<Image, 'handle' | 'format' | 'range'>,
  viewType = VK.IMAGE_VIEW_TYPE_2D,
): VkImageView {
  const info = { image: handle, viewType, format, subresourceRange: range };
  return gpu.own(scope, 'VkImageView', label, vkCreateImageView(gpu.device, info));
}

export function createImage(gpu: Gpu, scope: Scope, description: ImageDescription): Image {
  const { label, format, size, usage, layers, mipLevels = 1, samples = 1 } = description;
  const arrayLayers = layers ?? 1;
  const { maxImageDimension2D, maxFramebufferWidth, maxFramebufferHeight } = gpu.facts.limits;
  const isDrawnIn = usage & VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  const most = Math.min(
    maxImageDimension2D,
    ...(isDrawnIn ? [maxFramebufferWidth, maxFramebufferHeight] : []),
  );
  if (size.width > most || size.height > most) {
    throw tooLarge(gpu, `the ${label} would be ${sizeText(size)}, past its ${most} pixels a side`);
  }
  checkAllocationSize(
    gpu,
    label,
    size.width * size.height * arrayLayers * samples * texelBytes(format),
  );

  // Opened first, so that the memory outlives what is bound to it.
  const memoryScope = scope.child('memory');
  const created = vkCreateImage(gpu.device, {
    imageType: VK.IMAGE_TYPE_2D,
    format,
    extent: { width: size.width, height: size.height, depth: 1 },
    mipLevels,
    arrayLayers,
    samples,
    tiling: VK.IMAGE_TILING_OPTIMAL,
    usage,
    initialLayout: VK.IMAGE_LAYOUT_UNDEFINED,
  });
  const handle = gpu.own(scope, 'VkImage', label, created);
  const requirements = vkGetImageMemoryRequirements(gpu.device, handle);
  const { memory, offset } = allocate(gpu, memoryScope, label, 'images', requirements, 'device');
  vkBindImageMemory(gpu.device, handle, memory, offset);

  const range = wholeImage(mipLevels, arrayLayers);
  if (usage & VK.IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)
    range.aspectMask = VK.IMAGE_ASPECT_DEPTH_BIT;
  const image = { handle, format, size, range };
  const viewType = layers ? VK.IMAGE_VIEW_TYPE_2D_ARRAY : VK.IMAGE_VIEW_TYPE_2D;
  return { ...image, view: createImageView(gpu, scope, label, image, viewType) };
}

export interface Sampling {
  readonly filter: VkFilter;
  readonly addressing: VkSamplerAddressMode;
  /** For the second axis, where it differs. */
  readonly addressingV?: VkSamplerAddressMode;
  /** Coordinates count texels, not widths of the image, and only the first level is read. */
  readonly inTexels?: boolean;
}

/** For images that shaders read with texelFetch, which ignores the sampler's settings. */
export const UNFILTERED: Sampling = {
  filter: VK.FILTER_NEAREST,
  addressing: VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
};

const LOD_CLAMP_NONE = 1000;

export function createSampler(
  gpu: Gpu,
  scope: Scope,
  label: string,
  sampling: Sampling,
): VkSampler {
  const { filter, addressing, addressingV = addressing, inTexels } = sampling;
  const blendsLevels = filter === VK.FILTER_LINEAR && !inTexels;
  const sampler = vkCreateSampler(gpu.device, {
    magFilter: filter,
    minFilter: filter,
    mipmapMode: blendsLevels ? VK.SAMPLER_MIPMAP_MODE_LINEAR : VK.SAMPLER_MIPMAP_MODE_NEAREST,
    addressModeU: addressing,
    addressModeV: addressingV,
    addressModeW: addressing,
    maxLod: inTexels ? 0 : LOD_CLAMP_NONE,
    unnormalizedCoordinates: inTexels,
  });
  return gpu.own(scope, 'VkSampler', label, sampler);
}

import { UsageError } from '../core/errors.ts';
import type { Size } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import { VK, vkGetPhysicalDeviceFormatProperties, type VkFormat } from '../native/vulkan.ts';
import { Uses } from './barriers.ts';
import type { Gpu } from './gpu.ts';
import { createImage, type Image } from './image.ts';
import { Pass } from './pass.ts';
import type { PassFormat } from './pipeline.ts';

/** A view mask has 32 bits. Shaders size their camera arrays to match. */
export const MOST_VIEWS = 32;

/**
 * What every scene is drawn into: an offscreen float image with a layer for each view. A mono
 * picture is one layer. Windows and PNGs are both made from this, so they cannot differ.
 */
export interface Target {
  readonly size: Size;
  readonly layers: number;
  readonly format: PassFormat;
  readonly colour: Image;
  readonly pass: Pass;
}

/**
 * Eight bits cannot hold a sum of hundreds of faint splats. GPUs blend half floats fastest, and
 * all can. Lavapipe truncates when it blends them, which darkens the picture, and is quicker with
 * full floats anyway.
 */
function chooseColourFormat({ facts }: Gpu): VkFormat {
  const full = VK.FORMAT_R32G32B32A32_SFLOAT;
  const features = vkGetPhysicalDeviceFormatProperties(facts.handle, full).optimalTilingFeatures;
  const blends = (features & VK.FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) !== 0;
  return facts.isCpu && blends ? full : VK.FORMAT_R16G16B16A16_SFLOAT;
}

export function createTarget(gpu: Gpu, scope: Scope, size: Size, layers: number): Target {
  const most = Math.min(gpu.facts.limits.maxMultiviewViewCount, MOST_VIEWS);
  if (layers > most) {
    throw new UsageError(`${layers} views were asked for, and ${gpu.facts.name} allows ${most}`);
  }
  const format = { colour: chooseColourFormat(gpu), viewMask: 2 ** layers - 1 };
  const colour = createImage(gpu, scope, {
    label: 'picture',
    format: format.colour,
    size,
    layers,
    usage: VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK.IMAGE_USAGE_SAMPLED_BIT,
  });
  return { size, layers, format, colour, pass: new Pass(colour, Uses.fragmentRead, format.viewMask) };
}

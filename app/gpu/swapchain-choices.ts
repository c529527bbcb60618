// The choices that a swapchain needs, as pure functions of what the surface offers.
import { UnavailableError } from '../core/errors.ts';
import { clamp, type Size } from '../core/geometry.ts';
import {
  VK,
  type Filled,
  type VkFormat,
  type VkSurfaceCapabilitiesKHR,
  type VkSurfaceFormatKHR,
} from '../native/vulkan.ts';

export type Capabilities = Filled<VkSurfaceCapabilitiesKHR>;
export type SurfaceFormat = Filled<VkSurfaceFormatKHR>;

/** Wayland reports this width: the window will take whatever size the swapchain has. */
export const EXTENT_LEFT_OPEN = 0xffffffff;

/** `framebuffer` is in pixels, not window units. An empty result means no swapchain can be made. */
export function chooseExtent(capabilities: Capabilities, framebuffer: Size): Size {
  const { currentExtent, minImageExtent: least, maxImageExtent: most } = capabilities;
  if (currentExtent.width !== EXTENT_LEFT_OPEN) return currentExtent;
  if (framebuffer.width === 0 || framebuffer.height === 0) return framebuffer;
  return {
    width: clamp(framebuffer.width, least.width, most.width),
    height: clamp(framebuffer.height, least.height, most.height),
  };
}

/** One more than the least, so that we need not wait for the driver. A most of 0 is no limit. */
export const chooseImageCount = (
  { minImageCount, maxImageCount }: Capabilities,
  wanted = minImageCount + 1,
): number => clamp(wanted, minImageCount, maxImageCount || Infinity);

/** What is wanted, if it is on offer. Another device may not have what the last one did. */
export const chooseFrom = <T>(offered: readonly T[], wanted: T | undefined, otherwise: T): T =>
  offered.find((each) => each === wanted) ?? otherwise;

/** UNORM first: the encoder's bytes then reach the screen as they are, the same as in a PNG. */
const FORMATS_BEST_FIRST = [
  VK.FORMAT_B8G8R8A8_UNORM,
  VK.FORMAT_R8G8B8A8_UNORM,
  VK.FORMAT_B8G8R8A8_SRGB,
  VK.FORMAT_R8G8B8A8_SRGB,
  VK.FORMAT_A2R10G10B10_UNORM_PACK32,
  VK.FORMAT_A2B10G10R10_UNORM_PACK32,
];

/** Those that show sRGB, best first. */
export function usableFormats(offered: readonly SurfaceFormat[]): VkFormat[] {
  const srgb = offered.filter(({ colorSpace }) => colorSpace === VK.COLOR_SPACE_SRGB_NONLINEAR_KHR);
  const usable = FORMATS_BEST_FIRST.filter((wanted) =>
    srgb.some(({ format }) => format === wanted),
  );
  if (usable.length > 0) return usable;
  throw new UnavailableError('the display offers no 8-bit or 10-bit sRGB format');
}

/** The lowest bit on offer. That is OPAQUE where there is a choice; our alpha is 1 regardless. */
export const chooseCompositeAlpha = ({ supportedCompositeAlpha: bits }: Capabilities): number =>
  bits & -bits;

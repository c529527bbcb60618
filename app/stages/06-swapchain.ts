import { isEmpty, sizeText, type Size } from '../core/geometry.ts';
import {
  chooseCompositeAlpha,
  chooseExtent,
  chooseImageCount,
  chooseFrom,
  usableFormats,
  EXTENT_LEFT_OPEN,
  type Capabilities,
} from '../gpu/swapchain-choices.ts';
import {
  enumName,
  VK,
  vkCreateSwapchainKHR,
  vkGetPhysicalDeviceSurfaceCapabilitiesKHR,
  vkGetPhysicalDeviceSurfaceFormatsKHR,
  vkGetPhysicalDeviceSurfacePresentModesKHR,
  vkGetSwapchainImagesKHR,
  type VkFormat,
  type VkImage,
  type VkPresentModeKHR,
  type VkSwapchainKHR,
} from '../native/vulkan.ts';
import type { HasSurface } from './03-surface.ts';
import type { HasDevice } from './05-device.ts';
import type { Stage } from './stage.ts';

export interface HasSwapchain {
  readonly swapchain: {
    readonly handle: VkSwapchainKHR;
    readonly images: readonly VkImage[];
    readonly format: VkFormat;
    readonly extent: Size;
    /** The window's size when this was made. It may differ from the extent. */
    readonly framebuffer: Size;
    readonly capabilities: Capabilities;
    readonly offeredFormats: readonly VkFormat[];
    readonly presentMode: VkPresentModeKHR;
    readonly offeredModes: readonly VkPresentModeKHR[];
  };
}

/** A minimised window may have no pixels, and a swapchain must have some. */
export class NoPixelsError extends Error {}

export const swapchainStage: Stage<HasSurface & HasDevice & Partial<HasSwapchain>, HasSwapchain> = {
  name: 'swapchain',
  needsWindow: true,
  chapter: 'Swap chain',
  explanation:
    'The swapchain is a short queue of images that the window system shows in turn: we borrow ' +
    "one, draw in it and give it back. Its extent is in pixels and must lie in the surface's " +
    'range. It cannot be resized, so a resized window needs a new one.',

  run(input, scope) {
    const { physicalDevice: physical, device, objects, window, surface } = input;
    const { swapchain: previous, choices = {}, copiesToWindow } = input;
    const framebuffer = window.framebufferSize;
    const capabilities = vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface);
    const extent = chooseExtent(capabilities, framebuffer);
    if (isEmpty(extent)) throw new NoPixelsError('the window has no pixels');
    const offeredFormats = usableFormats(vkGetPhysicalDeviceSurfaceFormatsKHR(physical, surface));
    const format = chooseFrom(
      offeredFormats,
      choices.surfaceFormat ?? previous?.format,
      offeredFormats[0],
    );
    const offeredModes = vkGetPhysicalDeviceSurfacePresentModesKHR(physical, surface);
    // FIFO is the only mode that every device must have. It waits for the screen.
    const presentMode = chooseFrom(offeredModes, choices.presentMode, VK.PRESENT_MODE_FIFO_KHR);
    const copies = copiesToWindow ? VK.IMAGE_USAGE_TRANSFER_DST_BIT : 0;

    const handle = vkCreateSwapchainKHR(device, {
      surface,
      minImageCount: chooseImageCount(capabilities, choices.imageCount),
      imageFormat: format,
      imageColorSpace: VK.COLOR_SPACE_SRGB_NONLINEAR_KHR,
      imageExtent: extent,
      imageArrayLayers: 1,
      imageUsage: VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT | (copies & capabilities.supportedUsageFlags),
      preTransform: capabilities.currentTransform,
      compositeAlpha: chooseCompositeAlpha(capabilities),
      presentMode,
      clipped: true,
      oldSwapchain: previous?.handle,
    });
    objects.own(scope, 'VkSwapchainKHR', 'window', handle);
    const images = vkGetSwapchainImagesKHR(device, handle);
    images.forEach((image, i) => objects.name(VK.OBJECT_TYPE_IMAGE, image, `window image ${i}`));
    return {
      swapchain: {
        handle,
        images,
        format,
        extent,
        framebuffer,
        capabilities,
        offeredFormats,
        presentMode,
        offeredModes,
      },
    };
  },

  describe({ swapchain }) {
    const { capabilities, extent, format, images, offeredFormats, presentMode, offeredModes } =
      swapchain;
    const { currentExtent, minImageExtent, maxImageExtent, minImageCount, maxImageCount } =
      capabilities;
    return {
      'current extent':
        currentExtent.width === EXTENT_LEFT_OPEN ? 'left open' : sizeText(currentExtent),
      'minimum extent': sizeText(minImageExtent),
      'maximum extent': sizeText(maxImageExtent),
      'chosen extent': sizeText(extent),
      'formats offered': offeredFormats.map((each) => enumName('VkFormat', each)),
      format: `${enumName('VkFormat', format)}; UNORM is preferred, since our bytes then arrive unchanged`,
      'modes offered': offeredModes.map((each) => enumName('VkPresentModeKHR', each)),
      'present mode': `${enumName('VkPresentModeKHR', presentMode)}; FIFO is preferred, since every device has it`,
      images: `${images.length}; the surface allows ${minImageCount} ${maxImageCount ? `to ${maxImageCount}` : 'or more'}`,
    };
  },
};

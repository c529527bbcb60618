import { sizeText, type Size } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import { counted } from '../core/text.ts';
import { chooseMemoryType } from '../gpu/memory.ts';
import { chooseDepthFormat } from '../gpu/target.ts';
import {
  enumName,
  VK,
  vkAllocateMemory,
  vkBindImageMemory,
  vkCreateImage,
  vkCreateImageView,
  vkGetImageMemoryRequirements,
  type VkFormat,
  type VkImage,
  type VkImageSubresourceRange,
  type VkImageView,
} from '../native/vulkan.ts';
import type { HasPhysicalDevice } from './04-physical-device.ts';
import type { HasDevice } from './05-device.ts';
import type { HasSwapchain } from './06-swapchain.ts';
import type { HasImageViews } from './07-image-views.ts';
import { createClassicPass, type ClassicPass } from './render-pass.ts';
import type { HasSize, Stage } from './stage.ts';

export interface Image {
  readonly handle: VkImage;
  readonly view: VkImageView;
  readonly range: VkImageSubresourceRange;
}

export interface Attachments {
  /** Of each layer. Several lie side by side in the window. */
  readonly extent: Size;
  readonly layers: number;
  /** A bit for each layer that one draw reaches. */
  readonly viewMask: number;
  readonly colourFormat: VkFormat;
  readonly depthFormat: VkFormat;
  readonly depth: Image;
  /** Left out when the triangle is drawn straight into the window's own images. */
  readonly offscreen?: Image;
  /** Left out with dynamic rendering. */
  readonly classic?: ClassicPass;
}

export interface HasAttachments {
  readonly attachments: Attachments;
}

/** An image, its memory and a view. The texture is made this way too. */
export function createImage(
  { device, objects, facts }: HasPhysicalDevice & HasDevice,
  scope: Scope,
  label: string,
  {
    format,
    extent,
    layers,
    usage,
  }: { format: VkFormat; extent: Size; layers: number; usage: number },
): Image {
  const handle = vkCreateImage(device, {
    imageType: VK.IMAGE_TYPE_2D,
    format,
    extent: { ...extent, depth: 1 },
    mipLevels: 1,
    arrayLayers: layers,
    samples: VK.SAMPLE_COUNT_1_BIT,
    tiling: VK.IMAGE_TILING_OPTIMAL,
    usage,
    initialLayout: VK.IMAGE_LAYOUT_UNDEFINED,
  });
  objects.own(scope, 'VkImage', label, handle);

  // So far it is only a description. The driver says how much memory it needs, and of which types.
  const { size, memoryTypeBits } = vkGetImageMemoryRequirements(device, handle);
  const memoryTypeIndex = chooseMemoryType(facts.memoryTypes, memoryTypeBits, 'device');
  const memory = vkAllocateMemory(device, { allocationSize: size, memoryTypeIndex });
  objects.own(scope, 'VkDeviceMemory', label, memory);
  vkBindImageMemory(device, handle, memory, 0);

  const isDepth = usage & VK.IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  const aspectMask = isDepth ? VK.IMAGE_ASPECT_DEPTH_BIT : VK.IMAGE_ASPECT_COLOR_BIT;
  const range = { aspectMask, levelCount: 1, layerCount: layers };
  const viewType = layers > 1 ? VK.IMAGE_VIEW_TYPE_2D_ARRAY : VK.IMAGE_VIEW_TYPE_2D;
  const view = vkCreateImageView(device, {
    image: handle,
    viewType,
    format,
    subresourceRange: range,
  });
  return { handle, range, view: objects.own(scope, 'VkImageView', label, view) };
}

type Needs = HasSize & HasPhysicalDevice & HasDevice & Partial<HasSwapchain & HasImageViews>;

export const attachmentsStage: Stage<Needs, HasAttachments> = {
  name: 'attachments',
  chapter: 'Render passes; Framebuffers; Depth buffering',
  explanation:
    'Attachments are the images that a draw writes. The swapchain has colour, so we make depth; ' +
    'for several layers, which no window has, we make colour too. Older Vulkan described them in ' +
    'advance, with a render pass object and a framebuffer. Dynamic rendering needs neither: ' +
    'vkCmdBeginRendering names the views as it goes, and we record the layout transitions ourselves.',
  alsoRead: ['app/stages/render-pass.ts'],

  run(input, scope) {
    const { swapchain, size, choices: { layers = 1, usesRenderPass } = {}, drawsOffscreen } = input;
    const { width, height } = swapchain?.extent ?? size;
    const extent = { width: Math.ceil(width / layers), height };
    const colourFormat = swapchain?.format ?? VK.FORMAT_R8G8B8A8_UNORM;
    const depthFormat = chooseDepthFormat(input);

    const depth = createImage(input, scope, 'depth', {
      format: depthFormat,
      extent,
      layers,
      usage: VK.IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
    });
    const offscreen =
      layers > 1 || drawsOffscreen
        ? createImage(input, scope, 'layers', {
            format: colourFormat,
            extent,
            layers,
            usage: VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK.IMAGE_USAGE_TRANSFER_SRC_BIT,
          })
        : undefined;
    const viewMask = 2 ** layers - 1;
    const images = { extent, layers, viewMask, colourFormat, depthFormat, depth, offscreen };
    const colourViews = offscreen ? [offscreen.view] : (input.windowViews ?? []);
    const classic = usesRenderPass
      ? createClassicPass(input, scope, {
          ...images,
          colourViews,
          isCopied: !!offscreen || !swapchain,
        })
      : undefined;
    return { attachments: { ...images, classic } };
  },

  describe: ({ attachments: { extent, colourFormat, layers, viewMask, offscreen, classic } }) => ({
    size: sizeText(extent),
    format: enumName('VkFormat', colourFormat),
    layers,
    'view mask': `0b${viewMask.toString(2)}`,
    rendering: classic
      ? `a render pass, with ${counted(classic.framebuffers.length, 'framebuffer')}`
      : 'dynamic',
    'colour goes to': offscreen ? 'an image of our own, to be copied' : "the swapchain's images",
  }),
};

// The classic way, which the Vulkan Tutorial teaches: the attachments are described beforehand.
import type { Size } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import {
  VK,
  vkCreateFramebuffer,
  vkCreateRenderPass,
  type VkFormat,
  type VkFramebuffer,
  type VkImageView,
  type VkRenderPass,
} from '../native/vulkan.ts';
import type { HasDevice } from './05-device.ts';

export interface ClassicPass {
  readonly renderPass: VkRenderPass;
  /** One for each colour image. */
  readonly framebuffers: readonly VkFramebuffer[];
}

interface Images {
  readonly extent: Size;
  readonly viewMask: number;
  readonly colourFormat: VkFormat;
  readonly colourViews: readonly VkImageView[];
  /** Whether the colour is copied afterwards. Otherwise it is presented. */
  readonly isCopied: boolean;
  readonly depthFormat: VkFormat;
  readonly depth: { readonly view: VkImageView };
}

const OUTPUT = VK.PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
const TESTS =
  VK.PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK.PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT;

export function createClassicPass(
  { device, objects }: HasDevice,
  scope: Scope,
  images: Images,
): ClassicPass {
  const { extent, viewMask, colourFormat, colourViews, isCopied, depthFormat, depth } = images;
  const cleared = {
    samples: VK.SAMPLE_COUNT_1_BIT,
    loadOp: VK.ATTACHMENT_LOAD_OP_CLEAR,
    stencilLoadOp: VK.ATTACHMENT_LOAD_OP_DONT_CARE,
    stencilStoreOp: VK.ATTACHMENT_STORE_OP_DONT_CARE,
    initialLayout: VK.IMAGE_LAYOUT_UNDEFINED,
  };
  const depthLayout = VK.IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
  const nextUse = isCopied ? VK.PIPELINE_STAGE_TRANSFER_BIT : OUTPUT;

  const renderPass = vkCreateRenderPass(device, {
    pNext:
      viewMask > 1 ? { VkRenderPassMultiviewCreateInfo: { pViewMasks: [viewMask] } } : undefined,
    // The pass moves each image from its first layout, through the subpass's, to its last.
    pAttachments: [
      {
        ...cleared,
        format: colourFormat,
        storeOp: VK.ATTACHMENT_STORE_OP_STORE,
        finalLayout: isCopied
          ? VK.IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
          : VK.IMAGE_LAYOUT_PRESENT_SRC_KHR,
      },
      {
        ...cleared,
        format: depthFormat,
        storeOp: VK.ATTACHMENT_STORE_OP_DONT_CARE,
        finalLayout: depthLayout,
      },
    ],
    pSubpasses: [
      {
        pipelineBindPoint: VK.PIPELINE_BIND_POINT_GRAPHICS,
        pColorAttachments: [{ attachment: 0, layout: VK.IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL }],
        pDepthStencilAttachment: { attachment: 1, layout: depthLayout },
      },
    ],
    // These are its barriers: after the last frame's use of the images, and before the next use.
    pDependencies: [
      {
        srcSubpass: VK.SUBPASS_EXTERNAL,
        srcStageMask: nextUse | TESTS,
        srcAccessMask: VK.ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
        dstSubpass: 0,
        dstStageMask: OUTPUT | TESTS,
        dstAccessMask:
          VK.ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK.ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
      },
      {
        srcSubpass: 0,
        srcStageMask: OUTPUT,
        srcAccessMask: VK.ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        dstSubpass: VK.SUBPASS_EXTERNAL,
        dstStageMask: nextUse,
        dstAccessMask: isCopied ? VK.ACCESS_TRANSFER_READ_BIT : VK.ACCESS_NONE,
      },
    ],
  });
  objects.own(scope, 'VkRenderPass', 'triangle', renderPass);

  // The pass names only formats. A framebuffer says which images stand for them.
  const framebuffers = colourViews.map((view, index) => {
    const info = { renderPass, pAttachments: [view, depth.view], ...extent, layers: 1 };
    return objects.own(
      scope,
      'VkFramebuffer',
      `framebuffer ${index}`,
      vkCreateFramebuffer(device, info),
    );
  });
  return { renderPass, framebuffers };
}

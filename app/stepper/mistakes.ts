// The mistakes that the layer reports. Most are a stage's own code, with one call changed on its way.
import type { Scope } from '../core/scope.ts';
import { messengerInfo } from '../gpu/validation-layer.ts';
import * as vulkan from '../native/vulkan.ts';
import { VK, type CallHook } from '../native/vulkan.ts';
import type { Choices } from '../stages/stage.ts';
import { changing, dropping } from './hooks.ts';
import type { Made } from './stages.ts';

export interface Lesson {
  /** Where the mistake is made. */
  readonly stage: string;
  readonly title: string;
  readonly explanation: string;
  readonly fix: string;
}

export interface Mistake extends Lesson {
  /** Those of the reader's choices that it must overrule, from the attachments on. */
  readonly choices?: Choices;
  /** Sees each call on its way to the layer, and may change it or drop it. */
  readonly tamper?: CallHook;
  /** Runs after the stage, for a mistake that shows only when what the stage made is used. */
  readonly use?: (made: Made, scope: Scope) => unknown;
}

const changingImageBarriers = (changes: Partial<vulkan.VkImageMemoryBarrier2>): CallHook =>
  changing<vulkan.VkDependencyInfo>('vkCmdPipelineBarrier2', 'pDependencyInfo', (info) => ({
    pImageMemoryBarriers: info.pImageMemoryBarriers?.map((barrier) => ({ ...barrier, ...changes })),
  }));

const droppingTransitionTo =
  (layout: vulkan.VkImageLayout): CallHook =>
  ({ args }, proceed) => {
    const barriers = (args.pDependencyInfo as vulkan.VkDependencyInfo | undefined)
      ?.pImageMemoryBarriers;
    return barriers?.[0].newLayout === layout ? undefined : proceed();
  };

/** Each stage's own goes by the stage's name. */
export const MISTAKES: Record<string, Mistake> = {
  instance: {
    stage: 'instance',
    title: 'An extension without the one that it builds on',
    explanation:
      'We asked for VK_KHR_get_surface_capabilities2 and left out VK_KHR_surface. Vulkan never switches a dependency on for you.',
    fix: 'Name every extension that the ones you want require.',
    tamper: changing<vulkan.VkInstanceCreateInfo>(
      'vkCreateInstance',
      'pCreateInfo',
      ({ ppEnabledExtensionNames = [] }) => ({
        ppEnabledExtensionNames: [
          ...ppEnabledExtensionNames.filter((name) => !name.includes('surface')),
          'VK_KHR_get_surface_capabilities2',
        ],
      }),
    ),
  },
  validation: {
    stage: 'validation',
    title: 'A messenger that listens to nothing',
    explanation:
      'We left messageSeverity at zero. Such a messenger would never be called, and its silence would look like a correct program.',
    fix: 'Ask for at least the warning and error severities.',
    // A second messenger, so that the first can hear what the layer says of it.
    use: ({ instance }, scope) =>
      vulkan.vkCreateDebugUtilsMessengerEXT(instance, {
        ...messengerInfo(scope, () => undefined),
        messageSeverity: 0,
      }),
  },
  surface: {
    stage: 'surface',
    title: "The window's handle in place of the surface's",
    explanation:
      'We passed vkDestroySurfaceKHR a number that is not a surface. Handles are all 64 bits, and a driver would simply follow it.',
    fix: 'Keep the handle that glfwCreateWindowSurface returns. Branded types make this a compile error.',
    use: ({ instance, window }) =>
      vulkan.vkDestroySurfaceKHR(instance, window.handle as vulkan.VkSurfaceKHR),
  },
  'physical-device': {
    stage: 'physical-device',
    title: 'Asking about a format without saying what for',
    explanation:
      'We asked whether the device has sRGB images, and left the usage at zero. No format is simply supported: one that can be sampled may not be drawn to, or written by a compute shader.',
    fix: 'Ask with the very usage flags that you will give vkCreateImage.',
    use: ({ facts }) =>
      vulkan.vkGetPhysicalDeviceImageFormatProperties(
        facts.handle,
        VK.FORMAT_R8G8B8A8_SRGB,
        VK.IMAGE_TYPE_2D,
        VK.IMAGE_TILING_OPTIMAL,
        0,
        0,
      ),
  },
  device: {
    stage: 'device',
    title: 'A queue family that the device does not have',
    explanation:
      'We asked for queue family 99. Families are numbered differently on every device, so an index that works on one machine fails on the next.',
    fix: 'Search vkGetPhysicalDeviceQueueFamilyProperties for a family with the flags that you need.',
    tamper: changing<vulkan.VkDeviceCreateInfo>('vkCreateDevice', 'pCreateInfo', () => ({
      pQueueCreateInfos: [{ queueFamilyIndex: 99, pQueuePriorities: [1] }],
    })),
  },
  swapchain: {
    stage: 'swapchain',
    title: "An extent outside the surface's range",
    explanation:
      "We made the extent far wider than the surface allows. The same happens with the window's size on a HiDPI screen, or with a size from before a resize.",
    fix: 'Take currentExtent. Only if that is 0xFFFFFFFF, clamp the framebuffer size between the minimum and maximum extents.',
    tamper: changing<vulkan.VkSwapchainCreateInfoKHR>(
      'vkCreateSwapchainKHR',
      'pCreateInfo',
      ({ imageExtent }) => ({ imageExtent: { ...imageExtent, width: 100_000 } }),
    ),
  },
  'image-views': {
    stage: 'image-views',
    title: "A view past the image's layers",
    explanation:
      "We took the image's place in the swapchain for a layer, and viewed layer 1. Each of the swapchain's images has only layer 0.",
    fix: "Keep baseArrayLayer + layerCount within the image's arrayLayers.",
    tamper: changing<vulkan.VkImageViewCreateInfo>(
      'vkCreateImageView',
      'pCreateInfo',
      ({ subresourceRange }) => ({ subresourceRange: { ...subresourceRange, baseArrayLayer: 1 } }),
    ),
  },
  attachments: {
    stage: 'attachments',
    title: 'An attachment with no pixels',
    explanation:
      'We made the image 0 pixels wide, as a program does that copies the size of a minimised window.',
    fix: 'Skip frames while the window has no pixels, and make the images again when it has.',
    tamper: changing<vulkan.VkImageCreateInfo>('vkCreateImage', 'pCreateInfo', ({ extent }) => ({
      extent: { ...extent, width: 0 },
    })),
  },
  shaders: {
    stage: 'shaders',
    title: 'SPIR-V of the wrong length',
    explanation:
      'We cut a byte off the code, as reading it as text can. SPIR-V is made of 32-bit words, so its size is a multiple of 4.',
    fix: 'Read the file as bytes, and give codeSize in bytes.',
    tamper: changing<vulkan.VkShaderModuleCreateInfo>(
      'vkCreateShaderModule',
      'pCreateInfo',
      ({ pCode }) => ({ pCode: pCode.subarray(0, -1) }),
    ),
  },
  pipeline: {
    stage: 'pipeline',
    title: 'A shader that reads what the layout lacks',
    explanation:
      'We left binding 0, the uniforms, out of the descriptor set layout. The shader still reads it.',
    fix: 'Whenever a shader gains a binding, add it to the layout too.',
    tamper: changing<vulkan.VkDescriptorSetLayoutCreateInfo>(
      'vkCreateDescriptorSetLayout',
      'pCreateInfo',
      ({ pBindings }) => ({ pBindings: pBindings?.slice(1) }),
    ),
  },
  buffers: {
    stage: 'buffers',
    title: 'A buffer bound at an offset that is not aligned',
    explanation:
      'We bound the buffer a byte further on in its memory, as packing buffers end to end would. Each must start at a multiple of the alignment that the driver asks for. It now overruns its memory, too.',
    fix: 'Round the offset up to the alignment that vkGetBufferMemoryRequirements returns.',
    tamper: ({ name, args }, proceed) => {
      if (name === 'vkBindBufferMemory') args.memoryOffset = Number(args.memoryOffset) + 1;
      return proceed();
    },
  },
  texture: {
    stage: 'texture',
    title: 'A copy with no transition for it',
    explanation:
      'We moved the new image straight to the layout in which shaders read it, and left out the transition that the copy needs. A copy names a layout, but does not bring it about.',
    fix: 'Record a barrier to TRANSFER_DST_OPTIMAL before vkCmdCopyBufferToImage, and one to SHADER_READ_ONLY_OPTIMAL after it.',
    // With no barrier at all, new layers would find out only after the driver had the commands.
    tamper: changingImageBarriers({
      newLayout: VK.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
    }),
  },
  hazard: {
    stage: 'texture',
    title: 'A barrier that waits for nothing',
    explanation:
      'We left the source stage and access out of the barrier after the copy. Every layout is right, so the usual checks pass. But changing a layout rewrites the image, and may now start while the copy is still writing it. Such a race works on one GPU and tears on the next. Only synchronization validation sees it.',
    fix: 'Name the earlier work in srcStageMask, and its writes in srcAccessMask: here ALL_TRANSFER and TRANSFER_WRITE.',
    tamper: changingImageBarriers({
      srcStageMask: VK.PIPELINE_STAGE_2_NONE,
      srcAccessMask: VK.ACCESS_2_NONE,
    }),
  },
  descriptors: {
    stage: 'descriptors',
    title: 'A descriptor written to the wrong binding',
    explanation:
      'We counted bindings from 1, so each resource went where the layout expects the next one.',
    fix: "Give each write the binding number, and the type, that the set's layout has for it.",
    tamper: changing<vulkan.VkWriteDescriptorSet>(
      'vkUpdateDescriptorSets',
      'pDescriptorWrites',
      ({ dstBinding = 0 }) => ({ dstBinding: dstBinding + 1 }),
    ),
  },
  commands: {
    stage: 'commands',
    title: 'Recording into a command buffer that was never begun',
    explanation:
      'We recorded a command without calling vkBeginCommandBuffer. A new command buffer is not yet in the recording state.',
    fix: 'Put every vkCmd call between vkBeginCommandBuffer and vkEndCommandBuffer.',
    use: ({ commandBuffers }) =>
      vulkan.vkCmdSetScissor(commandBuffers[0], 0, [{ extent: { width: 1, height: 1 } }]),
  },
  sync: {
    stage: 'sync',
    title: 'A fence that was not reset',
    explanation:
      'We submitted with a fence that was still signalled. The next wait would have returned at once, with the device still at work.',
    fix: 'Call vkResetFences after waiting, just before the submit.',
    tamper: dropping('vkResetFences'),
    use({ device, queue, frameFinished: [fence] }) {
      vulkan.vkResetFences(device, [fence]);
      vulkan.vkQueueSubmit2(queue, [], fence);
    },
  },
  present: {
    stage: 'present',
    title: 'Presenting an image in the wrong layout',
    explanation:
      'We drew by dynamic rendering, and left the image as a colour attachment. A render pass object would change that at its end, to its finalLayout; here nothing does.',
    fix: 'Record a barrier to PRESENT_SRC_KHR after vkCmdEndRendering.',
    choices: { usesRenderPass: false },
    tamper: droppingTransitionTo(VK.IMAGE_LAYOUT_PRESENT_SRC_KHR),
  },
};

import type { Scope } from '../core/scope.ts';
import * as vulkan from '../native/vulkan.ts';
import {
  VK,
  vkSetDebugUtilsObjectNameEXT,
  type VkDevice,
  type VkObjectType,
} from '../native/vulkan.ts';

/** For each kind of object that a device makes: its type for debug names, and its destructor. */
const KINDS = {
  VkBuffer: [VK.OBJECT_TYPE_BUFFER, vulkan.vkDestroyBuffer],
  VkBufferView: [VK.OBJECT_TYPE_BUFFER_VIEW, vulkan.vkDestroyBufferView],
  VkCommandPool: [VK.OBJECT_TYPE_COMMAND_POOL, vulkan.vkDestroyCommandPool],
  VkDescriptorPool: [VK.OBJECT_TYPE_DESCRIPTOR_POOL, vulkan.vkDestroyDescriptorPool],
  VkDescriptorSetLayout: [
    VK.OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT,
    vulkan.vkDestroyDescriptorSetLayout,
  ],
  VkDeviceMemory: [VK.OBJECT_TYPE_DEVICE_MEMORY, vulkan.vkFreeMemory],
  VkFence: [VK.OBJECT_TYPE_FENCE, vulkan.vkDestroyFence],
  VkFramebuffer: [VK.OBJECT_TYPE_FRAMEBUFFER, vulkan.vkDestroyFramebuffer],
  VkImage: [VK.OBJECT_TYPE_IMAGE, vulkan.vkDestroyImage],
  VkImageView: [VK.OBJECT_TYPE_IMAGE_VIEW, vulkan.vkDestroyImageView],
  VkPipeline: [VK.OBJECT_TYPE_PIPELINE, vulkan.vkDestroyPipeline],
  VkPipelineLayout: [VK.OBJECT_TYPE_PIPELINE_LAYOUT, vulkan.vkDestroyPipelineLayout],
  VkQueryPool: [VK.OBJECT_TYPE_QUERY_POOL, vulkan.vkDestroyQueryPool],
  VkRenderPass: [VK.OBJECT_TYPE_RENDER_PASS, vulkan.vkDestroyRenderPass],
  VkSampler: [VK.OBJECT_TYPE_SAMPLER, vulkan.vkDestroySampler],
  VkSemaphore: [VK.OBJECT_TYPE_SEMAPHORE, vulkan.vkDestroySemaphore],
  VkShaderModule: [VK.OBJECT_TYPE_SHADER_MODULE, vulkan.vkDestroyShaderModule],
  VkSwapchainKHR: [VK.OBJECT_TYPE_SWAPCHAIN_KHR, vulkan.vkDestroySwapchainKHR],
} as const;

const LENT_KINDS = {
  VkCommandBuffer: VK.OBJECT_TYPE_COMMAND_BUFFER,
  VkDescriptorSet: VK.OBJECT_TYPE_DESCRIPTOR_SET,
  VkQueue: VK.OBJECT_TYPE_QUEUE,
};

type Kind = keyof typeof KINDS;
type HandleOf<K extends Kind> = NonNullable<Parameters<(typeof KINDS)[K][1]>[1]>;

/** Names what a device makes, and sees that each object is destroyed. */
export class Objects {
  constructor(
    readonly device: VkDevice,
    readonly hasDebugUtils: boolean,
  ) {}

  /** The label shows in validation messages and in tools such as RenderDoc. */
  name(objectType: VkObjectType, objectHandle: bigint, pObjectName: string): void {
    if (!this.hasDebugUtils) return;
    vkSetDebugUtilsObjectNameEXT(this.device, { objectType, objectHandle, pObjectName });
  }

  /** Names a new object, and has it released when `scope` closes. */
  own<K extends Kind>(scope: Scope, kind: K, label: string, handle: HandleOf<K>): HandleOf<K> {
    const [objectType, destroy] = KINDS[kind];
    scope.defer(`${kind} ${label}`, () =>
      this.release(() => destroy(this.device, handle as never)),
    );
    this.name(objectType, handle, label);
    return handle;
  }

  /** Names an object that goes when its pool or device does, and lists it in `scope` until then. */
  list(scope: Scope, kind: keyof typeof LENT_KINDS, label: string, handle: bigint): void {
    scope.defer(`${kind} ${label}`, () => undefined);
    this.name(LENT_KINDS[kind], handle, label);
  }

  /** At once, so the caller must know that the device has finished with it. */
  release(free: () => void): void {
    free();
  }
}

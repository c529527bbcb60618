// The generator emits these commands and the types that they reach, and nothing else.
// To use another command, add it here and run `npm run bindings`.

const words = (text: string): string[] => text.trim().split(/\s+/);

export const COMMANDS = words(`
  vkEnumerateInstanceVersion vkEnumerateInstanceExtensionProperties
  vkEnumerateInstanceLayerProperties vkCreateInstance vkDestroyInstance

  vkCreateDebugUtilsMessengerEXT vkDestroyDebugUtilsMessengerEXT vkSetDebugUtilsObjectNameEXT
  vkCmdBeginDebugUtilsLabelEXT vkCmdEndDebugUtilsLabelEXT

  vkEnumeratePhysicalDevices vkEnumerateDeviceExtensionProperties vkGetPhysicalDeviceProperties
  vkGetPhysicalDeviceProperties2 vkGetPhysicalDeviceFeatures2 vkGetPhysicalDeviceMemoryProperties
  vkGetPhysicalDeviceQueueFamilyProperties vkGetPhysicalDeviceFormatProperties
  vkGetPhysicalDeviceImageFormatProperties

  vkCreateDevice vkDestroyDevice vkGetDeviceQueue vkDeviceWaitIdle vkQueueWaitIdle vkQueueSubmit2

  vkDestroySurfaceKHR vkGetPhysicalDeviceSurfaceSupportKHR
  vkGetPhysicalDeviceSurfaceCapabilitiesKHR vkGetPhysicalDeviceSurfaceFormatsKHR
  vkGetPhysicalDeviceSurfacePresentModesKHR
  vkCreateSwapchainKHR vkDestroySwapchainKHR vkGetSwapchainImagesKHR vkAcquireNextImageKHR
  vkQueuePresentKHR

  vkAllocateMemory vkFreeMemory vkMapMemory
  vkCreateBuffer vkDestroyBuffer vkGetBufferMemoryRequirements vkBindBufferMemory
  vkCreateBufferView vkDestroyBufferView
  vkCreateImage vkDestroyImage vkGetImageMemoryRequirements vkBindImageMemory
  vkCreateImageView vkDestroyImageView vkCreateSampler vkDestroySampler

  vkCreateShaderModule vkDestroyShaderModule vkCreatePipelineLayout vkDestroyPipelineLayout
  vkCreateGraphicsPipelines vkCreateComputePipelines vkDestroyPipeline

  vkCreateDescriptorSetLayout vkDestroyDescriptorSetLayout vkCreateDescriptorPool
  vkDestroyDescriptorPool vkAllocateDescriptorSets vkUpdateDescriptorSets

  vkCreateFence vkDestroyFence vkResetFences vkWaitForFences vkCreateSemaphore vkDestroySemaphore
  vkCreateQueryPool vkDestroyQueryPool vkGetQueryPoolResults

  vkCreateCommandPool vkDestroyCommandPool vkAllocateCommandBuffers vkBeginCommandBuffer
  vkEndCommandBuffer vkResetCommandPool

  vkCmdPipelineBarrier2 vkCmdBeginRendering vkCmdEndRendering vkCmdSetViewport vkCmdSetScissor
  vkCmdSetCullMode vkCmdSetFrontFace
  vkCmdBindPipeline vkCmdBindDescriptorSets vkCmdPushConstants vkCmdBindVertexBuffers
  vkCmdBindIndexBuffer vkCmdDraw vkCmdDrawIndexed vkCmdDrawIndexedIndirect vkCmdDispatch
  vkCmdCopyBuffer vkCmdCopyBufferToImage vkCmdCopyImageToBuffer vkCmdCopyImage vkCmdBlitImage
  vkCmdResetQueryPool vkCmdWriteTimestamp2
`);

/** Types that no command names: those chained through pNext, or handed to a callback. */
export const EXTRA_TYPES = words(`
  VkValidationFeaturesEXT VkDebugUtilsMessengerCallbackDataEXT VkPipelineRenderingCreateInfo
  VkPhysicalDeviceVulkan11Features VkPhysicalDeviceVulkan13Features
  VkPhysicalDeviceVulkan11Properties VkPhysicalDeviceDriverProperties
  VkPhysicalDevicePortabilitySubsetFeaturesKHR
`);

/** Extensions whose enum values are emitted beside those of core Vulkan. */
export const EXTENSIONS = words(`
  VK_KHR_surface VK_KHR_swapchain VK_KHR_portability_enumeration VK_EXT_debug_utils
  VK_EXT_validation_features VK_KHR_portability_subset
`);

/** Counts that mean something even with no array beside them, so the caller gives them. */
export const EXPLICIT_COUNTS = words(`
  VkDescriptorSetLayoutBinding.descriptorCount VkPipelineViewportStateCreateInfo.viewportCount
  VkPipelineViewportStateCreateInfo.scissorCount
`);

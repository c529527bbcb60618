// Vulkan under its own names: vkCreateImage, VkImage, and VK.FORMAT_R8_UNORM for
// VK_FORMAT_R8_UNORM. sType and array counts are filled in, outputs are returned, errors throw.
export * from './generated/commands.ts';
export type * from './generated/types.ts';
export * as VK from './generated/constants.ts';
export { enumName, traceCalls, VulkanError, type Call, type CallHook } from './calls.ts';
export type { Filled } from './codecs.ts';

export * from './versions.ts';

// Vulkan under its own names: vkCreateImage, VkImage, and VK.FORMAT_R8_UNORM for
// VK_FORMAT_R8_UNORM. sType and array counts are filled in, outputs are returned, errors throw.
export * from './generated/commands.ts';
export type * from './generated/types.ts';
export * as VK from './generated/constants.ts';
export { enumName, traceCalls, VulkanError, type Call, type CallHook } from './calls.ts';
export type { Filled } from './codecs.ts';

export const makeApiVersion = (major: number, minor: number, patch = 0): number =>
  (major << 22) | (minor << 12) | patch;

export const apiVersionText = (version: number): string =>
  `${(version >>> 22) & 0x7f}.${(version >>> 12) & 0x3ff}.${version & 0xfff}`;

export const API_VERSION_1_3 = makeApiVersion(1, 3);

import {
  VK,
  vkGetPhysicalDeviceMemoryProperties,
  vkGetPhysicalDeviceProperties2,
  vkGetPhysicalDeviceQueueFamilyProperties,
  type Filled,
  type VkPhysicalDevice,
  type VkPhysicalDeviceLimits,
  type VkPhysicalDeviceVulkan11Properties,
} from '../native/vulkan.ts';

/** Ways in which a driver is not as a GPU's usually is. Each is handled in one place. */
export interface Quirks {
  /** It reads a texel several times faster than the same bytes from a storage buffer. */
  readonly prefersTexels: boolean;
  /** It truncates when it blends them, which darkens a picture. It is quicker with full ones. */
  readonly truncatesHalfFloats: boolean;
  /** Triangles that it must clip can land in the layer of the view before. */
  readonly clipsIntoWrongLayer: boolean;
}

/** What a device can do. Every limit that vitrail works to is read from here. */
export interface DeviceFacts {
  readonly handle: VkPhysicalDevice;
  readonly name: string;
  readonly driver: string;
  readonly apiVersion: number;
  /** Then its memory is the host's, and a plain loop beats a shader that imitates a GPU's way. */
  readonly isCpu: boolean;
  /**
   * The most to put in one submission, in blended pixels or their like. Windows resets a GPU that
   * is busy with one for two seconds, and other systems after a little longer.
   */
  readonly workASubmit: number;
  readonly quirks: Quirks;
  readonly limits: Filled<VkPhysicalDeviceLimits & VkPhysicalDeviceVulkan11Properties>;
  readonly memoryTypes: readonly { readonly flags: number; readonly heapBytes: number }[];
  /** By queue family. */
  readonly timestampBits: readonly number[];
}

/** At a thousand million pixels a second. */
const HALF_A_SECOND_ON_A_SLOW_GPU = 2 ** 29;

/** Only for a device with Vulkan 1.3: an older one does not know the structs that this chains. */
export function readDeviceFacts(handle: VkPhysicalDevice): DeviceFacts {
  const { properties, pNext } = vkGetPhysicalDeviceProperties2(handle);
  const { driverID, driverName, driverInfo } = pNext.VkPhysicalDeviceDriverProperties;
  const memory = vkGetPhysicalDeviceMemoryProperties(handle);
  const isCpu = properties.deviceType === VK.PHYSICAL_DEVICE_TYPE_CPU;
  const isLavapipe = driverID === VK.DRIVER_ID_MESA_LLVMPIPE;
  return {
    handle,
    name: properties.deviceName,
    driver: `${driverName} ${driverInfo}`,
    apiVersion: properties.apiVersion,
    isCpu,
    workASubmit: isCpu ? Infinity : HALF_A_SECOND_ON_A_SLOW_GPU,
    quirks: {
      prefersTexels: isLavapipe,
      truncatesHalfFloats: isCpu,
      clipsIntoWrongLayer: isLavapipe,
    },
    limits: { ...properties.limits, ...pNext.VkPhysicalDeviceVulkan11Properties },
    memoryTypes: memory.memoryTypes.slice(0, memory.memoryTypeCount).map((type) => ({
      flags: type.propertyFlags,
      heapBytes: memory.memoryHeaps[type.heapIndex].size,
    })),
    timestampBits: vkGetPhysicalDeviceQueueFamilyProperties(handle).map(
      (family) => family.timestampValidBits,
    ),
  };
}

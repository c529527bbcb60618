import {
  VK,
  vkEnumerateDeviceExtensionProperties,
  vkGetPhysicalDeviceMemoryProperties,
  vkGetPhysicalDeviceProperties,
  vkGetPhysicalDeviceProperties2,
  vkGetPhysicalDeviceQueueFamilyProperties,
  vkGetPhysicalDeviceSurfaceSupportKHR,
  type Filled,
  type VkPhysicalDevice,
  type VkPhysicalDeviceLimits,
  type VkPhysicalDeviceType,
  type VkPhysicalDeviceVulkan11Properties,
  type VkSurfaceKHR,
} from '../native/vulkan.ts';

export interface QueueFamily {
  readonly graphicsAndCompute: boolean;
  /** True when there is no window to present to. */
  readonly presents: boolean;
  readonly timestampBits: number;
}

/** Enough to choose between devices. */
export interface Candidate {
  readonly handle: VkPhysicalDevice;
  readonly name: string;
  readonly type: VkPhysicalDeviceType;
  readonly apiVersion: number;
  readonly extensions: readonly string[];
  readonly queueFamilies: readonly QueueFamily[];
}

/** What the chosen device can do. Every limit that vitrail works to is read from here. */
export interface DeviceFacts extends Candidate {
  readonly isCpu: boolean;
  /** Lavapipe reads a texel several times faster than the same bytes from a storage buffer. */
  readonly prefersTexels: boolean;
  readonly driver: string;
  readonly limits: Filled<VkPhysicalDeviceLimits & VkPhysicalDeviceVulkan11Properties>;
  readonly memoryTypes: readonly { readonly flags: number; readonly heapBytes: number }[];
}

export function surveyDevice(handle: VkPhysicalDevice, surface?: VkSurfaceKHR): Candidate {
  const { deviceName, deviceType, apiVersion } = vkGetPhysicalDeviceProperties(handle);
  const both = VK.QUEUE_GRAPHICS_BIT | VK.QUEUE_COMPUTE_BIT;
  return {
    handle,
    name: deviceName,
    type: deviceType,
    apiVersion,
    extensions: vkEnumerateDeviceExtensionProperties(handle, null).map(
      (each) => each.extensionName,
    ),
    queueFamilies: vkGetPhysicalDeviceQueueFamilyProperties(handle).map((family, index) => ({
      graphicsAndCompute: (family.queueFlags & both) === both,
      presents: !surface || vkGetPhysicalDeviceSurfaceSupportKHR(handle, index, surface),
      timestampBits: family.timestampValidBits,
    })),
  };
}

/** Only for a device with Vulkan 1.3: an older one does not know the structs that this chains. */
export function readDeviceFacts(candidate: Candidate): DeviceFacts {
  const { properties, pNext } = vkGetPhysicalDeviceProperties2(candidate.handle);
  const { driverID, driverName, driverInfo } = pNext.VkPhysicalDeviceDriverProperties;
  const memory = vkGetPhysicalDeviceMemoryProperties(candidate.handle);
  return {
    ...candidate,
    isCpu: candidate.type === VK.PHYSICAL_DEVICE_TYPE_CPU,
    prefersTexels: driverID === VK.DRIVER_ID_MESA_LLVMPIPE,
    driver: `${driverName} ${driverInfo}`,
    limits: { ...properties.limits, ...pNext.VkPhysicalDeviceVulkan11Properties },
    memoryTypes: memory.memoryTypes.slice(0, memory.memoryTypeCount).map((type) => ({
      flags: type.propertyFlags,
      heapBytes: memory.memoryHeaps[type.heapIndex].size,
    })),
  };
}

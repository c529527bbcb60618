import { queueFamilyOf } from '../gpu/choose-device.ts';
import { FEATURES, type DeviceHandles } from '../gpu/gpu.ts';
import { Objects } from '../gpu/objects.ts';
import {
  VK,
  vkCreateDevice,
  vkDestroyDevice,
  vkGetDeviceQueue,
  vkGetPhysicalDeviceFeatures2,
} from '../native/vulkan.ts';
import { DEBUG_UTILS, type HasInstance } from './01-instance.ts';
import type { HasSurface } from './03-surface.ts';
import type { HasPhysicalDevice } from './04-physical-device.ts';
import type { Stage } from './stage.ts';

export interface HasDevice extends DeviceHandles {
  /** Its `own` gives an object a debug name, and calls its vkDestroy command when a scope closes. */
  readonly objects: Objects;
  readonly deviceExtensions: readonly string[];
}

const SUBSET = 'VK_KHR_portability_subset';

type Needs = HasInstance & Partial<HasSurface> & HasPhysicalDevice;

export const deviceStage: Stage<Needs, HasDevice> = {
  name: 'device',
  chapter: 'Logical device and queues',
  explanation:
    "The logical device is this program's own connection to the chosen hardware, and every " +
    'later object belongs to it. Features are off unless they are named here. Its queues are ' +
    'made with it; one queue takes all of our drawing, compute, copies and presenting.',

  run({ chosen, surface, instanceExtensions, maker }, scope) {
    const physicalDevice = chosen.handle;
    const queueFamily = queueFamilyOf(chosen);
    // A driver built on Metal offers this extension, and then requires it. Its features are
    // ordinary Vulkan elsewhere, such as a vertex stride of 0, so we take all that it has.
    const isSubset = chosen.extensions.includes(SUBSET);
    const subset = isSubset && {
      VkPhysicalDevicePortabilitySubsetFeaturesKHR:
        vkGetPhysicalDeviceFeatures2(physicalDevice).pNext
          .VkPhysicalDevicePortabilitySubsetFeaturesKHR,
    };
    const deviceExtensions = [
      ...(surface ? ['VK_KHR_swapchain'] : []),
      ...(isSubset ? [SUBSET] : []),
    ];
    const info = {
      pNext: { ...FEATURES, ...subset },
      pQueueCreateInfos: [{ queueFamilyIndex: queueFamily, pQueuePriorities: [1] }],
      ppEnabledExtensionNames: deviceExtensions,
    };
    // A headset's runtime must make the device itself.
    const device = maker
      ? maker.createDevice(physicalDevice, info)
      : vkCreateDevice(physicalDevice, info);
    scope.defer(`VkDevice ${chosen.name}`, () => vkDestroyDevice(device));

    const queue = vkGetDeviceQueue(device, queueFamily, 0);
    const hasDebugUtils = instanceExtensions.includes(DEBUG_UTILS);
    const objects = new Objects(device, hasDebugUtils);
    objects.name(VK.OBJECT_TYPE_DEVICE, device, chosen.name);
    objects.list(scope, 'VkQueue', 'main queue', queue);
    return { physicalDevice, device, queue, queueFamily, hasDebugUtils, objects, deviceExtensions };
  },

  describe: ({ chosen, queueFamily, deviceExtensions }) => ({
    'queue family': `${queueFamily} (the device has ${chosen.queueFamilies.length})`,
    features: Object.values(FEATURES).flatMap((group) => Object.keys(group)),
    extensions: deviceExtensions,
  }),
};

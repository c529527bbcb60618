import { queueFamilyOf } from '../gpu/choose-device.ts';
import { Gpu } from '../gpu/gpu.ts';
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

export interface HasDevice {
  readonly gpu: Gpu;
  readonly deviceExtensions: readonly string[];
}

/** Vulkan 1.3 makes all of these mandatory, but a program must still ask for each. */
const FEATURES = {
  VkPhysicalDeviceVulkan11Features: { multiview: true },
  VkPhysicalDeviceVulkan13Features: {
    dynamicRendering: true,
    synchronization2: true,
    computeFullSubgroups: true,
  },
};

const SUBSET = 'VK_KHR_portability_subset';

type Needs = HasInstance & Partial<HasSurface> & HasPhysicalDevice;

export const deviceStage: Stage<Needs, HasDevice> = {
  name: 'device',
  chapter: 'Logical device and queues',
  explanation:
    "The logical device is this program's own connection to the chosen hardware, and every " +
    'later object belongs to it. Features are off unless they are named here. Its queues are ' +
    'made with it; one queue takes all of our drawing, compute, copies and presenting.',

  run({ facts, surface, instanceExtensions }, scope) {
    const queueFamilyIndex = queueFamilyOf(facts);
    // A driver built on Metal offers this extension, and then requires it. Its features are
    // ordinary Vulkan elsewhere, such as a vertex stride of 0, so we take all that it has.
    const isSubset = facts.extensions.includes(SUBSET);
    const subset = isSubset && {
      VkPhysicalDevicePortabilitySubsetFeaturesKHR: vkGetPhysicalDeviceFeatures2(facts.handle).pNext
        .VkPhysicalDevicePortabilitySubsetFeaturesKHR,
    };
    const deviceExtensions = [
      ...(surface ? ['VK_KHR_swapchain'] : []),
      ...(isSubset ? [SUBSET] : []),
    ];
    const device = vkCreateDevice(facts.handle, {
      pNext: { ...FEATURES, ...subset },
      pQueueCreateInfos: [{ queueFamilyIndex, pQueuePriorities: [1] }],
      ppEnabledExtensionNames: deviceExtensions,
    });
    scope.defer(`VkDevice ${facts.name}`, () => vkDestroyDevice(device));

    const queue = vkGetDeviceQueue(device, queueFamilyIndex, 0);
    const gpu = new Gpu(
      device,
      queue,
      queueFamilyIndex,
      facts,
      instanceExtensions.includes(DEBUG_UTILS),
    );
    gpu.name(VK.OBJECT_TYPE_DEVICE, device, facts.name);
    gpu.list(scope, 'VkQueue', 'main queue', queue);
    return { gpu, deviceExtensions };
  },

  describe: ({ gpu, deviceExtensions }) => ({
    'queue family': `${gpu.queueFamily} (the device has ${gpu.facts.queueFamilies.length})`,
    features: Object.values(FEATURES).flatMap((group) => Object.keys(group)),
    extensions: deviceExtensions,
  }),
};

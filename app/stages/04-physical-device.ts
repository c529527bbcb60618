import { UnavailableError } from '../core/errors.ts';
import { chooseDevice, type Candidate, type Verdict } from '../gpu/choose-device.ts';
import { readDeviceFacts, type DeviceFacts } from '../gpu/device-facts.ts';
import {
  apiVersionText,
  VK,
  vkEnumerateDeviceExtensionProperties,
  vkEnumeratePhysicalDevices,
  vkGetPhysicalDeviceProperties,
  vkGetPhysicalDeviceQueueFamilyProperties,
  vkGetPhysicalDeviceSurfaceSupportKHR,
  type VkPhysicalDevice,
  type VkSurfaceKHR,
} from '../native/vulkan.ts';
import type { HasInstance } from './01-instance.ts';
import type { HasSurface } from './03-surface.ts';
import type { Stage } from './stage.ts';

export interface HasPhysicalDevice {
  readonly chosen: Candidate;
  readonly facts: DeviceFacts;
  readonly verdicts: readonly Verdict[];
}

export const verdictText = ({ candidate, chosen, reason }: Verdict, index: number): string =>
  `${index}: ${candidate.name} was ${chosen ? 'chosen' : 'not chosen'}: ${reason}`;

export class NoDeviceError extends UnavailableError {
  constructor(readonly verdicts: readonly Verdict[]) {
    const reasons = verdicts.map(verdictText).join('; ') || 'the drivers found none';
    super(`no usable Vulkan device (${reasons})`);
  }
}

function survey(handle: VkPhysicalDevice, surface?: VkSurfaceKHR): Candidate {
  const { deviceName, deviceType, apiVersion } = vkGetPhysicalDeviceProperties(handle);
  const extensions = vkEnumerateDeviceExtensionProperties(handle, null);
  // Queues come in families, and each family can do only some kinds of work.
  const families = vkGetPhysicalDeviceQueueFamilyProperties(handle);
  const both = VK.QUEUE_GRAPHICS_BIT | VK.QUEUE_COMPUTE_BIT;
  return {
    handle,
    name: deviceName,
    type: deviceType,
    apiVersion,
    extensions: extensions.map(({ extensionName }) => extensionName),
    queueFamilies: families.map(({ queueFlags }, index) => ({
      graphicsAndCompute: (queueFlags & both) === both,
      presents: !surface || vkGetPhysicalDeviceSurfaceSupportKHR(handle, index, surface),
    })),
  };
}

export const physicalDeviceStage: Stage<HasInstance & Partial<HasSurface>, HasPhysicalDevice> = {
  name: 'physical-device',
  chapter: 'Physical devices and queue families',
  explanation:
    'Each GPU, and each software renderer, is a physical device. Nothing is created here: we ' +
    'ask what each can do, rule out those that lack something we need, and take the fastest ' +
    'kind of the rest. Its limits are read once, and all later code works to them.',

  run({ instance, surface, wantedDevice, maker }) {
    const handles = maker
      ? [maker.physicalDeviceOf(instance)]
      : vkEnumeratePhysicalDevices(instance);
    const candidates = handles.map((handle) => survey(handle, surface));
    const verdicts = chooseDevice(candidates, { window: !!surface, requested: wantedDevice });
    const chosen = verdicts.find((verdict) => verdict.chosen)?.candidate;
    if (!chosen) throw new NoDeviceError(verdicts);
    return { chosen, facts: readDeviceFacts(chosen.handle), verdicts };
  },

  describe: ({ facts, verdicts }) => ({
    devices: verdicts.map(verdictText),
    driver: facts.driver,
    'Vulkan version': apiVersionText(facts.apiVersion),
    'largest image': facts.limits.maxImageDimension2D,
    'multiview views': facts.limits.maxMultiviewViewCount,
    'subgroup size': facts.limits.subgroupSize,
  }),
};

import { UnavailableError } from '../core/errors.ts';
import { chooseDevice, type Verdict } from '../gpu/choose-device.ts';
import { readDeviceFacts, surveyDevice, type DeviceFacts } from '../gpu/device-facts.ts';
import { apiVersionText, vkEnumeratePhysicalDevices } from '../native/vulkan.ts';
import type { HasInstance } from './01-instance.ts';
import type { HasSurface } from './03-surface.ts';
import type { Stage } from './stage.ts';

export interface HasPhysicalDevice {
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

export const physicalDeviceStage: Stage<HasInstance & Partial<HasSurface>, HasPhysicalDevice> = {
  name: 'physical-device',
  chapter: 'Physical devices and queue families',
  explanation:
    'Each GPU, and each software renderer, is a physical device. Nothing is created here: we ' +
    'ask what each can do, rule out those that lack something we need, and take the fastest ' +
    'kind of the rest. Its limits are read once, and all later code works to them.',

  run({ instance, surface, device }) {
    const handles = vkEnumeratePhysicalDevices(instance);
    const candidates = handles.map((handle) => surveyDevice(handle, surface));
    const verdicts = chooseDevice(candidates, { window: !!surface, requested: device });
    const winner = verdicts.find(({ chosen }) => chosen);
    if (!winner) throw new NoDeviceError(verdicts);
    return { facts: readDeviceFacts(winner.candidate), verdicts };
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

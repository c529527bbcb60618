import {
  API_VERSION_1_3,
  apiVersionText,
  VK,
  type VkPhysicalDevice,
  type VkPhysicalDeviceType,
} from '../native/vulkan.ts';

/** Enough to choose between devices. */
export interface Candidate {
  readonly handle: VkPhysicalDevice;
  readonly name: string;
  readonly type: VkPhysicalDeviceType;
  readonly apiVersion: number;
  readonly extensions: readonly string[];
  /** Each `presents` when there is no window to present to. */
  readonly queueFamilies: readonly { graphicsAndCompute: boolean; presents: boolean }[];
}

export interface Verdict {
  readonly candidate: Candidate;
  readonly chosen: boolean;
  readonly reason: string;
}

export interface DeviceNeeds {
  readonly window: boolean;
  /** An index in the list, or part of a name. */
  readonly requested?: string;
}

const BEST_FIRST = [
  { type: VK.PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, words: 'a discrete GPU' },
  { type: VK.PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, words: 'an integrated GPU' },
  { type: VK.PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, words: 'a virtual GPU' },
  { type: VK.PHYSICAL_DEVICE_TYPE_OTHER, words: 'a device of unknown kind' },
  { type: VK.PHYSICAL_DEVICE_TYPE_CPU, words: 'a software renderer' },
];

const rankOf = ({ type }: Candidate): number => BEST_FIRST.findIndex((each) => each.type === type);
const kindOf = (candidate: Candidate): string => BEST_FIRST[rankOf(candidate)].words;

/** One queue does everything, so that no resource ever changes hands between families. */
export const queueFamilyOf = ({ queueFamilies }: Candidate): number =>
  queueFamilies.findIndex((family) => family.graphicsAndCompute && family.presents);

function objectionTo(candidate: Candidate, index: number, needs: DeviceNeeds): string | undefined {
  const { requested } = needs;
  if (requested !== undefined) {
    const matches = /^\d+$/.test(requested)
      ? Number(requested) === index
      : candidate.name.toLowerCase().includes(requested.toLowerCase());
    if (!matches) return `it does not match --device ${requested}`;
  }
  if (candidate.apiVersion < API_VERSION_1_3) {
    return `it has Vulkan ${apiVersionText(candidate.apiVersion)}, and 1.3 is needed`;
  }
  if (!candidate.queueFamilies.some((family) => family.graphicsAndCompute)) {
    return 'it has no queue for both graphics and compute';
  }
  if (needs.window && !candidate.extensions.includes('VK_KHR_swapchain')) {
    return 'it lacks VK_KHR_swapchain, which a window needs';
  }
  return queueFamilyOf(candidate) < 0 ? 'it cannot present to this window' : undefined;
}

/** Gives every device a verdict. At most one is chosen. */
export function chooseDevice(candidates: readonly Candidate[], needs: DeviceNeeds): Verdict[] {
  const objections = candidates.map((candidate, index) => objectionTo(candidate, index, needs));
  const usable = candidates.filter((_, index) => !objections[index]);
  const [best] = usable.toSorted((a, b) => rankOf(a) - rankOf(b));

  const compare = (candidate: Candidate): string => {
    if (candidate === best) {
      return `${kindOf(best)}, and the ${usable.length > 1 ? 'best' : 'only'} usable device`;
    }
    return rankOf(candidate) === rankOf(best)
      ? `usable, but ${best.name} is listed first`
      : `usable, but ${kindOf(best)} is preferred to ${kindOf(candidate)}`;
  };
  return candidates.map((candidate, index) => ({
    candidate,
    chosen: candidate === best,
    reason: objections[index] ?? compare(candidate),
  }));
}

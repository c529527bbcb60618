// Which images hold the picture and its depth, as a frame goes on. A renderer may draw in
// multisampled images of its own, and only then in the target.
import type { Target } from '../gpu/target.ts';
import { VK } from '../native/vulkan.ts';
import type * as vk from '../native/vulkan.ts';
import type { Written } from './bound-state.ts';
import type { Ledger } from './ledger.ts';

export interface Attachment extends Written {
  readonly name: string;
  readonly info: vk.VkImageCreateInfo;
}

/** What there is to see after a command. */
export interface Sight {
  /** The last of the frame's actions that changed it, from 1. */
  readonly action: number;
  readonly colour?: Attachment;
  readonly depth?: Attachment;
}

export const isMultisampled = ({ samples = 1 }: vk.VkImageCreateInfo): boolean => samples > 1;

/** `before` itself, if the action changes neither. */
export function sightAfter(
  before: Sight | undefined,
  action: number,
  written: readonly Written[],
  { size, layers, colour, depth }: Target,
  ledger: Ledger,
): Sight | undefined {
  const lastOf = (own: vk.VkImage, usage: number): Attachment | undefined =>
    written
      .map((each) => ({
        ...each,
        name: ledger.nameOf(each.image),
        info: ledger.infoOf<vk.VkImageCreateInfo>(each.image) ?? {},
      }))
      .findLast(({ image, info }) => {
        const fits =
          info.extent?.width === size.width &&
          info.extent.height === size.height &&
          info.arrayLayers === layers;
        return (
          image === own ||
          (fits && isMultisampled(info) && hasUsage(info, usage | VK.IMAGE_USAGE_SAMPLED_BIT))
        );
      });
  const newColour = lastOf(colour.image.handle, VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
  const newDepth = lastOf(depth.image.handle, VK.IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
  if (!newColour && !newDepth) return before;
  // A depth image that has only been cleared says less than the one that the scene was drawn with.
  const keepsDepth =
    newDepth?.isOnlyCleared && before?.depth && before.depth.image !== newDepth.image;
  return {
    action,
    colour: newColour ?? before?.colour,
    depth: keepsDepth ? before.depth : (newDepth ?? before?.depth),
  };
}

const hasUsage = ({ usage = 0 }: vk.VkImageCreateInfo, bits: number): boolean =>
  (usage & bits) === bits;

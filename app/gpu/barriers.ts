// A barrier orders one use of a resource before another. Each is described once, at set-up, by
// naming the two uses, and recorded every frame with vkCmdPipelineBarrier2.
import {
  VK,
  vkCmdCopyImage,
  vkCmdPipelineBarrier2,
  type VkAccessFlags2,
  type VkCommandBuffer,
  type VkDependencyInfo,
  type VkImage,
  type VkImageCopy,
  type VkImageLayout,
  type VkImageSubresourceRange,
  type VkPipelineStageFlags2,
} from '../native/vulkan.ts';
import type { Image } from './image.ts';

export interface Use {
  readonly stages: VkPipelineStageFlags2;
  readonly access: VkAccessFlags2;
  /** The layout that an image must be in for this use. */
  readonly layout: VkImageLayout;
}

const use = (stages: bigint, access: bigint, layout = VK.IMAGE_LAYOUT_GENERAL): Use => ({
  stages,
  access,
  layout,
});

const COMPUTE = VK.PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
const VERTEX = VK.PIPELINE_STAGE_2_VERTEX_SHADER_BIT;
const FRAGMENT = VK.PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;
const TRANSFER = VK.PIPELINE_STAGE_2_ALL_TRANSFER_BIT;
const OUTPUT = VK.PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT;
const READ = VK.ACCESS_2_SHADER_READ_BIT;
const READ_ONLY = VK.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

export const Uses = {
  nothing: use(VK.PIPELINE_STAGE_2_NONE, VK.ACCESS_2_NONE, VK.IMAGE_LAYOUT_UNDEFINED),
  copySource: use(TRANSFER, VK.ACCESS_2_TRANSFER_READ_BIT, VK.IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL),
  copyTarget: use(TRANSFER, VK.ACCESS_2_TRANSFER_WRITE_BIT, VK.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL),
  hostRead: use(VK.PIPELINE_STAGE_2_HOST_BIT, VK.ACCESS_2_HOST_READ_BIT),
  compute: use(COMPUTE, READ | VK.ACCESS_2_SHADER_WRITE_BIT),
  indirect: use(VK.PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, VK.ACCESS_2_INDIRECT_COMMAND_READ_BIT),
  vertexInput: use(
    VK.PIPELINE_STAGE_2_VERTEX_INPUT_BIT,
    VK.ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT | VK.ACCESS_2_INDEX_READ_BIT,
  ),
  computeRead: use(COMPUTE, READ, READ_ONLY),
  vertexRead: use(VERTEX, READ, READ_ONLY),
  fragmentRead: use(FRAGMENT, READ, READ_ONLY),
  colourAttachment: use(
    OUTPUT,
    VK.ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK.ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
    VK.IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
  ),
  depthAttachment: use(
    VK.PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK.PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
    VK.ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK.ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
    VK.IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
  ),
  /** Semaphores order the swapchain's own access. Its barriers only meet them, at this stage. */
  presentation: use(OUTPUT, VK.ACCESS_2_NONE, VK.IMAGE_LAYOUT_PRESENT_SRC_KHR),
} as const;

export const either = (a: Use, b: Use): Use =>
  use(a.stages | b.stages, a.access | b.access, a.layout);

/** Still waits for `previous`, but lets the driver throw the image's contents away. */
export const discarding = (previous: Use): Use => ({
  ...previous,
  layout: VK.IMAGE_LAYOUT_UNDEFINED,
});

const masks = (from: Use, to: Use) => ({
  srcStageMask: from.stages,
  srcAccessMask: from.access,
  dstStageMask: to.stages,
  dstAccessMask: to.access,
});

/** For buffers. Drivers gain nothing from being told which ones. */
export const memoryBarrier = (from: Use, to: Use): VkDependencyInfo => ({
  pMemoryBarriers: [masks(from, to)],
});

export const imageBarrier = (
  { handle, range }: { handle: VkImage; range: VkImageSubresourceRange },
  from: Use,
  to: Use,
): VkDependencyInfo => ({
  pImageMemoryBarriers: [
    {
      ...masks(from, to),
      oldLayout: from.layout,
      newLayout: to.layout,
      srcQueueFamilyIndex: VK.QUEUE_FAMILY_IGNORED,
      dstQueueFamilyIndex: VK.QUEUE_FAMILY_IGNORED,
      image: handle,
      subresourceRange: range,
    },
  ],
});

/** An image whose uses vary from frame to frame. It records the barrier from its last use. */
export class TrackedImage {
  private last: Use;
  private readonly firstUse: Use;
  private readonly barriers = new Map<Use, Map<Use, VkDependencyInfo>>();

  /** `betweenFrames` covers every use that the frame before may have ended on. */
  constructor(
    readonly image: Image,
    betweenFrames: Use,
  ) {
    this.last = this.firstUse = discarding(betweenFrames);
  }

  /** Whether nothing has been put in it since it was last discarded. */
  get isBlank(): boolean {
    return this.last === this.firstUse;
  }

  discard(): void {
    this.last = this.firstUse;
  }

  /** For when barriers on its parts have brought all of it to this use. */
  assume(use: Use): void {
    this.last = use;
  }

  useAs(commands: VkCommandBuffer, next: Use): void {
    const fromLast = this.barriers.get(this.last) ?? new Map<Use, VkDependencyInfo>();
    const barrier = fromLast.get(next) ?? imageBarrier(this.image, this.last, next);
    this.barriers.set(this.last, fromLast.set(next, barrier));
    vkCmdPipelineBarrier2(commands, barrier);
    this.last = next;
  }

  /** Outside any rendering. */
  copyTo(commands: VkCommandBuffer, other: TrackedImage, regions: readonly VkImageCopy[]): void {
    const { copySource, copyTarget } = Uses;
    other.useAs(commands, copyTarget);
    this.useAs(commands, copySource);
    const from = this.image.handle;
    vkCmdCopyImage(
      commands,
      from,
      copySource.layout,
      other.image.handle,
      copyTarget.layout,
      regions,
    );
  }
}

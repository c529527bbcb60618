// Copies the attachments aside in the middle of a frame, which is then left to finish.
import type { Bitmap } from '../core/colour.ts';
import type { Scope } from '../core/scope.ts';
import { discarding, imageBarrier, Uses, type Use } from '../gpu/barriers.ts';
import type { MappedBuffer } from '../gpu/buffer.ts';
import type { Image } from '../gpu/image.ts';
import { copyOut, createReadBuffer } from '../gpu/read-back.ts';
import type { Renderer } from '../gpu/renderer.ts';
import { createTarget, type Target } from '../gpu/target.ts';
import { VK, vkCmdCopyImage, vkCmdPipelineBarrier2 } from '../native/vulkan.ts';
import type * as vk from '../native/vulkan.ts';
import { isAction, isDraw } from './bound-state.ts';

export interface DepthPicture extends Bitmap {
  /** As stored, row by row. */
  readonly values: Float32Array;
  /** The values that are drawn darkest and brightest. Undefined while it holds only the clear value. */
  readonly range?: readonly [number, number];
}

/** A picture for each layer. An attachment is left out while nothing in the frame has written it. */
export interface Snapshot {
  readonly colour?: readonly Bitmap[];
  readonly depth?: readonly DepthPicture[];
}

const ATTACHMENT =
  VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK.IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;

/** Usage is fixed when an image is made, so attachments are made ready for copying then. */
export const allowCopies: vk.CallHook = ({ name, args }, proceed) => {
  const info = name === 'vkCreateImage' ? (args.pCreateInfo as vk.VkImageCreateInfo) : {};
  const { usage = 0 } = info;
  if (usage & ATTACHMENT && !(usage & VK.IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT))
    args.pCreateInfo = {
      ...info,
      usage: usage | VK.IMAGE_USAGE_TRANSFER_SRC_BIT | VK.IMAGE_USAGE_TRANSFER_DST_BIT,
    };
  return proceed();
};

/** We cannot know what came before or comes next, and a tool may be slow. */
const anyUseIn = (layout: vk.VkImageLayout): Use => ({
  stages: VK.PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
  access: VK.ACCESS_2_MEMORY_READ_BIT | VK.ACCESS_2_MEMORY_WRITE_BIT,
  layout,
});

/** Depth is reversed, so what is nearer is brighter. The clear value, 0, is black. */
function depthPicture({ size, format }: Image, memory: ArrayBuffer): DepthPicture {
  const length = size.width * size.height;
  const values =
    format === VK.FORMAT_D32_SFLOAT
      ? new Float32Array(memory, 0, length).slice()
      : Float32Array.from(
          new Uint32Array(memory, 0, length),
          (word) => (word & 0xffffff) / 0xffffff,
        );
  let [least, most] = [Infinity, 0];
  for (const value of values)
    if (value > 0) [least, most] = [Math.min(least, value), Math.max(most, value)];
  const pixels = new Uint8Array(4 * length).fill(255);
  values.forEach((value, index) => {
    const grey = value > 0 ? 255 - (200 * (most - value)) / (most - least || 1) : 0;
    pixels.fill(grey, 4 * index, 4 * index + 3);
  });
  return { ...size, pixels, values, range: most > 0 ? [least, most] : undefined };
}

export interface Wanted {
  /** Which of the frame's actions to look after, from 1. */
  readonly action: number;
  readonly hasColour: boolean;
  readonly hasDepth: boolean;
}

export class Snapshotter {
  private readonly copy: Target;
  private readonly depths: readonly MappedBuffer[];

  constructor(
    private readonly renderer: Renderer,
    scope: Scope,
  ) {
    const { gpu, target } = renderer;
    const { size, layers, format } = target;
    this.copy = createTarget(gpu, scope, size, layers, format.colour);
    this.depths = Array.from({ length: layers }, () =>
      createReadBuffer(gpu, scope, 4 * size.width * size.height),
    );
  }

  /**
   * For one frame. Nothing can be copied inside rendering, so the draws that would follow in the
   * same rendering are dropped, and the copy is made as it ends.
   */
  hook(wanted: Wanted): vk.CallHook {
    const layouts = new Map<bigint, vk.VkImageLayout>();
    let [actions, isRendering, isTaken] = [0, false, false];
    return ({ name, args }, proceed) => {
      if (isTaken) return proceed();
      if (actions === wanted.action && (isDraw(name) || name === 'vkCmdClearAttachments'))
        return undefined;
      if (name === 'vkCmdBeginRendering')
        args.pRenderingInfo = storingDepth(args.pRenderingInfo as vk.VkRenderingInfo);
      const output = proceed();
      for (const { image, newLayout } of (args.pDependencyInfo as vk.VkDependencyInfo | undefined)
        ?.pImageMemoryBarriers ?? [])
        if (newLayout) layouts.set(image, newLayout);
      if (/^vkCmd(Begin|End)Rendering$/.test(name)) isRendering = name.includes('Begin');
      if (isAction(name) && ++actions === wanted.action) this.noteContents();
      isTaken = actions === wanted.action && !isRendering;
      if (isTaken) this.take(args.commandBuffer as vk.VkCommandBuffer, wanted, layouts);
      return output;
    };
  }

  /** Once that frame has run. The colour is encoded as `render` would encode it. */
  read({ hasColour, hasDepth }: Wanted): Snapshot {
    const { renderer, copy, depths } = this;
    return {
      colour: hasColour ? renderer.capture(copy) : undefined,
      depth: hasDepth
        ? depths.map(({ contents }) => depthPicture(copy.depth.image, contents))
        : undefined,
    };
  }

  /** A frame may change over between linear and encoded values. */
  private noteContents(): void {
    const { contents, depthRange } = this.renderer.target;
    this.copy.contents = contents;
    this.copy.depthRange.splice(0, 2, ...depthRange);
  }

  private take(
    commands: vk.VkCommandBuffer,
    { hasColour, hasDepth }: Wanted,
    layouts: Map<bigint, vk.VkImageLayout>,
  ): void {
    const { copySource, copyTarget, fragmentRead } = Uses;
    const { colour, depth, size } = this.renderer.target;
    const borrow = (image: Image, copy: () => void): void => {
      const own = anyUseIn(layouts.get(image.handle) ?? VK.IMAGE_LAYOUT_GENERAL);
      vkCmdPipelineBarrier2(commands, imageBarrier(image, own, copySource));
      copy();
      vkCmdPipelineBarrier2(commands, imageBarrier(image, copySource, own));
    };
    const [from, to] = [colour.image, this.copy.colour.image];
    if (hasColour) {
      borrow(from, () => {
        const region = {
          srcSubresource: from.range,
          dstSubresource: to.range,
          extent: { ...size, depth: 1 },
        };
        vkCmdPipelineBarrier2(commands, imageBarrier(to, discarding(fragmentRead), copyTarget));
        vkCmdCopyImage(commands, from.handle, copySource.layout, to.handle, copyTarget.layout, [
          region,
        ]);
        vkCmdPipelineBarrier2(commands, imageBarrier(to, copyTarget, fragmentRead));
      });
    }
    if (hasDepth) {
      borrow(depth.image, () =>
        this.depths.forEach((buffer, layer) =>
          copyOut(commands, depth.image, buffer, { x: 0, y: 0, ...size, layer }),
        ),
      );
    }
  }
}

const storingDepth = (info: vk.VkRenderingInfo): vk.VkRenderingInfo => ({
  ...info,
  pDepthAttachment: info.pDepthAttachment && {
    ...info.pDepthAttachment,
    storeOp: VK.ATTACHMENT_STORE_OP_STORE,
  },
});

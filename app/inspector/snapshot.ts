// Copies the attachments aside in the middle of a frame, which is then left to finish.
import type { Bitmap } from '../core/colour.ts';
import type { Scope } from '../core/scope.ts';
import { imageBarrier, Uses, type TrackedImage, type Use } from '../gpu/barriers.ts';
import type { MappedBuffer } from '../gpu/buffer.ts';
import type { Image } from '../gpu/image.ts';
import { copyOut, createReadBuffer } from '../gpu/read-back.ts';
import type { Renderer } from '../gpu/renderer.ts';
import { createTarget, type Target } from '../gpu/target.ts';
import { VK, vkCmdCopyImage, vkCmdPipelineBarrier2 } from '../native/vulkan.ts';
import type * as vk from '../native/vulkan.ts';
import { isAction, isDraw } from './bound-state.ts';
import { SampleReader } from './sample-reader.ts';
import { isMultisampled, type Attachment, type Sight } from './sights.ts';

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
  /** Of the images that those are of. */
  readonly names?: { readonly colour?: string; readonly depth?: string };
}

const ATTACHMENT =
  VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK.IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;

/** Usage is fixed when an image is made, so attachments are made ready to be read then. */
export const allowCopies: vk.CallHook = ({ name, args }, proceed) => {
  const info = name === 'vkCreateImage' ? (args.pCreateInfo as vk.VkImageCreateInfo) : {};
  const { usage = 0 } = info;
  const reading = isMultisampled(info)
    ? VK.IMAGE_USAGE_SAMPLED_BIT
    : VK.IMAGE_USAGE_TRANSFER_SRC_BIT | VK.IMAGE_USAGE_TRANSFER_DST_BIT;
  if (usage & ATTACHMENT && !(usage & VK.IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT))
    args.pCreateInfo = { ...info, usage: usage | reading };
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

export class Snapshotter {
  private readonly copy: Target;
  private readonly depths: readonly MappedBuffer[];
  private readonly samples: SampleReader;

  constructor(
    private readonly renderer: Renderer,
    scope: Scope,
  ) {
    const { gpu, target } = renderer;
    const { size, layers, format } = target;
    this.copy = createTarget(gpu, scope, size, layers, format.colour);
    this.samples = new SampleReader(gpu, scope, this.copy);
    this.depths = Array.from({ length: layers }, () =>
      createReadBuffer(gpu, scope, 4 * size.width * size.height),
    );
  }

  /**
   * For one frame. Nothing can be copied inside rendering, so the draws that would follow are
   * dropped, and the copy is made as the rendering ends.
   */
  hook(wanted: Sight): vk.CallHook {
    const layouts = new Map<bigint, vk.VkImageLayout>();
    let [actions, isRendering, isCopying, isTaken] = [0, false, false, false];
    return ({ name, args }, proceed) => {
      if (isCopying) return proceed();
      if (actions === wanted.action && (isDraw(name) || name === 'vkCmdClearAttachments'))
        return undefined;
      if (isTaken) return proceed();
      if (name === 'vkCmdBeginRendering')
        args.pRenderingInfo = storingDepth(args.pRenderingInfo as vk.VkRenderingInfo);
      const output = proceed();
      for (const { image, newLayout } of (args.pDependencyInfo as vk.VkDependencyInfo | undefined)
        ?.pImageMemoryBarriers ?? [])
        if (newLayout) layouts.set(image, newLayout);
      if (/^vkCmd(Begin|End)Rendering$/.test(name)) isRendering = name.includes('Begin');
      if (isAction(name) && ++actions === wanted.action) this.noteContents();
      isCopying = isTaken = actions === wanted.action && !isRendering;
      if (isCopying) this.take(wanted, layouts);
      isCopying = false;
      return output;
    };
  }

  /** Once that frame has run. The colour is encoded as `render` would encode it. */
  read({ colour, depth }: Sight): Snapshot {
    const { renderer, copy, depths } = this;
    return {
      colour: colour && renderer.capture(copy),
      depth: depth && depths.map(({ contents }) => depthPicture(copy.depth.image, contents)),
      names: { colour: colour?.name, depth: depth?.name },
    };
  }

  /** A frame may change over between linear and encoded values. */
  private noteContents(): void {
    const { contents, depthRange } = this.renderer.target;
    this.copy.contents = contents;
    this.copy.depthRange.splice(0, 2, ...depthRange);
  }

  private take({ colour, depth }: Sight, layouts: Map<bigint, vk.VkImageLayout>): void {
    const { copy, renderer } = this;
    const { size, clearColour } = renderer.target;
    const frame = renderer.frames.all.find(({ isRecording }) => isRecording);
    if (!frame) throw new Error('no frame is being recorded');
    const { commands } = frame;
    const { copySource, copyTarget, fragmentRead } = Uses;
    const transfer = (from: Attachment, to: TrackedImage): void => {
      const { range, handle } = to.image;
      const source = { handle: from.image, range };
      const own = anyUseIn(layouts.get(from.image) ?? VK.IMAGE_LAYOUT_GENERAL);
      const use = isMultisampled(from.info) ? fragmentRead : copySource;
      vkCmdPipelineBarrier2(commands, imageBarrier(source, own, use));
      if (use === fragmentRead) this.samples.draw(frame, from, range);
      else {
        const region = {
          srcSubresource: range,
          dstSubresource: range,
          extent: { ...size, depth: 1 },
        };
        to.useAs(commands, copyTarget);
        vkCmdCopyImage(commands, from.image, copySource.layout, handle, copyTarget.layout, [
          region,
        ]);
      }
      vkCmdPipelineBarrier2(commands, imageBarrier(source, use, own));
    };

    // Samples may cover only a part of the picture.
    copy.clearColour.splice(0, 4, ...clearColour);
    copy.colour.discard();
    copy.depth.discard();
    copy.clearIfBlank(commands);
    if (colour) transfer(colour, copy.colour);
    if (depth) transfer(depth, copy.depth);
    copy.finish(commands);
    copy.depth.useAs(commands, copySource);
    this.depths.forEach((buffer, layer) =>
      copyOut(commands, copy.depth.image, buffer, { x: 0, y: 0, ...size, layer }),
    );
    copy.depth.useAs(commands, Uses.depthAttachment);
  }
}

const storingDepth = (info: vk.VkRenderingInfo): vk.VkRenderingInfo => ({
  ...info,
  pDepthAttachment: info.pDepthAttachment && {
    ...info.pDepthAttachment,
    storeOp: VK.ATTACHMENT_STORE_OP_STORE,
  },
});

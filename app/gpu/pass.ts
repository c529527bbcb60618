import type { Rectangle } from '../core/geometry.ts';
import {
  VK,
  vkCmdBeginRendering,
  vkCmdEndRendering,
  vkCmdSetScissor,
  vkCmdSetViewport,
  type VkCommandBuffer,
} from '../native/vulkan.ts';
import { Uses, type TrackedImage } from './barriers.ts';

const viewports = [{ x: 0, y: 0, width: 0, height: 0, minDepth: 0, maxDepth: 1 }];
const scissors = [{ offset: viewports[0], extent: viewports[0] }];

/** Later draws fill this rectangle of the image, and no more. */
export function limitTo(commands: VkCommandBuffer, { x, y, width, height }: Rectangle): void {
  const viewport = viewports[0];
  viewport.x = x;
  viewport.y = y;
  viewport.width = width;
  viewport.height = height;
  vkCmdSetViewport(commands, 0, viewports);
  vkCmdSetScissor(commands, 0, scissors);
}

const crops = [{ offset: viewports[0] as Rectangle, extent: viewports[0] as Rectangle }];

/** Later draws land where they would have, but only within this rectangle. */
export function cropTo(commands: VkCommandBuffer, area: Rectangle): void {
  crops[0].offset = crops[0].extent = area;
  vkCmdSetScissor(commands, 0, crops);
}

/**
 * Dynamic rendering into an image, with the barriers that a render pass object would have implied.
 * An attachment that was discarded is cleared; any other is drawn over.
 */
export class Pass {
  /** Premultiplied, and in the image's own colour space. */
  readonly clearColour = [0, 0, 0, 0];

  private readonly colourAttachment;
  private readonly depthAttachment;
  private readonly rendering;
  private readonly whole: Rectangle;

  constructor(
    readonly colour: TrackedImage,
    readonly depth?: TrackedImage,
    viewMask = 0,
  ) {
    const { size, view } = colour.image;
    const keep = { loadOp: VK.ATTACHMENT_LOAD_OP_LOAD, storeOp: VK.ATTACHMENT_STORE_OP_STORE };
    this.colourAttachment = {
      ...keep,
      imageView: view,
      imageLayout: Uses.colourAttachment.layout,
      clearValue: { color: { float32: this.clearColour } },
    };
    // It clears to 0, which with reversed depth is infinitely far.
    this.depthAttachment = {
      ...keep,
      imageView: depth?.image.view,
      imageLayout: Uses.depthAttachment.layout,
    };
    this.whole = { x: 0, y: 0, ...size };
    this.rendering = {
      renderArea: { offset: this.whole, extent: this.whole },
      layerCount: 1,
      viewMask,
      pColorAttachments: [this.colourAttachment],
      pDepthAttachment: depth && this.depthAttachment,
    };
  }

  /** Only `area` is cleared and drawn in. */
  begin(commands: VkCommandBuffer, area = this.whole): void {
    this.rendering.renderArea.offset = this.rendering.renderArea.extent = area;
    this.colourAttachment.loadOp = loadOpFor(this.colour);
    this.depthAttachment.loadOp = loadOpFor(this.depth);
    this.colour.useAs(commands, Uses.colourAttachment);
    this.depth?.useAs(commands, Uses.depthAttachment);
    vkCmdBeginRendering(commands, this.rendering);
    limitTo(commands, this.whole);
    if (area !== this.whole) cropTo(commands, area);
  }

  end(commands: VkCommandBuffer): void {
    vkCmdEndRendering(commands);
  }
}

const loadOpFor = (image: TrackedImage | undefined) =>
  image?.isBlank ? VK.ATTACHMENT_LOAD_OP_CLEAR : VK.ATTACHMENT_LOAD_OP_LOAD;

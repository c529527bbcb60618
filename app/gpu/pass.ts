import {
  VK,
  vkCmdBeginRendering,
  vkCmdEndRendering,
  vkCmdSetScissor,
  vkCmdSetViewport,
  type VkCommandBuffer,
  type VkRect2D,
  type VkViewport,
} from '../native/vulkan.ts';
import { Uses, type TrackedImage } from './barriers.ts';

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
  private readonly viewports: readonly VkViewport[];
  private readonly scissors: readonly VkRect2D[];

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
    this.rendering = {
      renderArea: { extent: size },
      layerCount: 1,
      viewMask,
      pColorAttachments: [this.colourAttachment],
      pDepthAttachment: depth && this.depthAttachment,
    };
    this.viewports = [{ ...size, minDepth: 0, maxDepth: 1 }];
    this.scissors = [{ extent: size }];
  }

  begin(commands: VkCommandBuffer): void {
    this.colourAttachment.loadOp = loadOpFor(this.colour);
    this.depthAttachment.loadOp = loadOpFor(this.depth);
    this.colour.useAs(commands, Uses.colourAttachment);
    this.depth?.useAs(commands, Uses.depthAttachment);
    vkCmdBeginRendering(commands, this.rendering);
    vkCmdSetViewport(commands, 0, this.viewports);
    vkCmdSetScissor(commands, 0, this.scissors);
  }

  end(commands: VkCommandBuffer): void {
    vkCmdEndRendering(commands);
  }
}

const loadOpFor = (image: TrackedImage | undefined) =>
  image?.isBlank ? VK.ATTACHMENT_LOAD_OP_CLEAR : VK.ATTACHMENT_LOAD_OP_LOAD;

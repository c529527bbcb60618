import type { Scope } from '../core/scope.ts';
import { TrackedImage, Uses } from '../gpu/barriers.ts';
import { FrameSets, layoutOf } from '../gpu/descriptors.ts';
import type { Frame } from '../gpu/frame.ts';
import * as COVER from '../gpu/generated/output/cover.vert.ts';
import * as DEPTH from '../gpu/generated/output/depth.frag.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { createImageView, createSampler, UNFILTERED, wholeImage } from '../gpu/image.ts';
import type { BorrowedImages } from '../gpu/output.ts';
import { limitTo } from '../gpu/pass.ts';
import { drawCover, graphicsPipeline, OPAQUE } from '../gpu/pipeline.ts';
import type { Target } from '../gpu/target.ts';
import { VK, vkCmdBeginRendering, vkCmdEndRendering } from '../native/vulkan.ts';

/**
 * Fills borrowed depth images with near / z. A target's own depth buffer would not do: splats, and
 * meshes with several samples, leave nothing in it.
 */
export class DepthOutput {
  private readonly images;
  private readonly pipeline;
  private readonly sets;
  private readonly sampler;
  private readonly whole;
  private readonly lens = new DEPTH.Lens();

  constructor(gpu: Gpu, scope: Scope, borrowed: BorrowedImages) {
    const { label, handles, format, size, layers = 1, use } = borrowed;
    const range = { ...wholeImage(1, layers), aspectMask: VK.IMAGE_ASPECT_DEPTH_BIT };
    const viewMask = 2 ** layers - 1;
    this.whole = { x: 0, y: 0, ...size };
    this.images = handles.map((handle) => {
      const image = { handle, format, size, range };
      const view = createImageView(gpu, scope, label, image, VK.IMAGE_VIEW_TYPE_2D_ARRAY);
      const rendering = {
        renderArea: { extent: size },
        layerCount: 1,
        viewMask,
        pColorAttachments: [],
        pDepthAttachment: {
          imageView: view,
          imageLayout: Uses.depthAttachment.layout,
          loadOp: VK.ATTACHMENT_LOAD_OP_CLEAR,
          storeOp: VK.ATTACHMENT_STORE_OP_STORE,
        },
      };
      return { tracked: new TrackedImage({ ...image, view }, use), rendering, use };
    });
    this.pipeline = graphicsPipeline(gpu, {
      vertex: COVER,
      fragment: DEPTH,
      pass: { colour: VK.FORMAT_UNDEFINED, depth: format, viewMask },
      blend: OPAQUE,
      depth: 'test and write',
    });
    this.sets = new FrameSets(gpu, scope, layoutOf(gpu, COVER, DEPTH));
    this.sampler = createSampler(gpu, scope, label, UNFILTERED);
  }

  /** From a target that was drawn in the `depth` mode. */
  draw(frame: Frame, target: Target, image: number, near: number): void {
    const { commands } = frame;
    const { tracked, rendering, use } = this.images[image];
    frame.pass('depth output');
    tracked.discard();
    tracked.useAs(commands, Uses.depthAttachment);
    vkCmdBeginRendering(commands, rendering);
    limitTo(commands, this.whole);
    this.lens.near = near;
    this.pipeline.bind(frame, this.sets.showing(frame, this.sampler, target.colour.image));
    this.pipeline.push(frame, this.lens);
    drawCover(frame);
    vkCmdEndRendering(commands);
    tracked.useAs(commands, use);
  }
}

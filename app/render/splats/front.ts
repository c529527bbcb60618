// The tile path draws slices nearest first, so that each can skip what those before it hide. They
// are gathered in an image of their own, and laid over the picture at the end. One slice needs none.
import type { Size } from '../../core/geometry.ts';
import type { Scope } from '../../core/scope.ts';
import { Slot } from '../../core/slot.ts';
import { either, TrackedImage, Uses } from '../../gpu/barriers.ts';
import { DescriptorSet, layoutOf } from '../../gpu/descriptors.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import type { Frame } from '../../gpu/frame.ts';
import * as COVER from '../../gpu/generated/output/cover.vert.ts';
import * as FRONT from '../../gpu/generated/splats/front.frag.ts';
import { createImage, createSampler, UNFILTERED } from '../../gpu/image.ts';
import { drawCover, graphicsPipeline, PREMULTIPLIED, type Pipeline } from '../../gpu/pipeline.ts';
import type { Target } from '../../gpu/target.ts';
import { VK, vkCmdClearColorImage } from '../../native/vulkan.ts';
import { TileCover } from './tile-cover.ts';

const NOTHING = { float32: [0, 0, 0, 0] };

export class Front {
  tiles!: TileCover;
  /** Set once a slice has been drawn and measured. */
  cover?: TileCover;
  /** Whether a mesh or a cloud was drawn first. */
  testsDepth = false;
  isBegun = false;

  private readonly covers: Slot<TileCover>;
  private readonly images: Slot<ReturnType<Front['createImage']>>;
  private gathering?: ReturnType<Front['createImage']>;
  private pipeline?: Pipeline;

  constructor(private readonly context: LoadContext) {
    this.covers = new Slot(context.scope, 'tile cover');
    this.images = new Slot(context.scope, 'slices');
  }

  /** A new picture. */
  start(target: Target): void {
    this.tiles = this.covers.sized(target.size, this.createCover);
    this.testsDepth = !target.depth.isBlank;
    this.isBegun = false;
    this.cover = this.gathering = undefined;
  }

  /** The first of several slices is tested against the cover too, so that must be all open. */
  openIfFirst(frame: Frame): void {
    if (this.isBegun) return;
    frame.waitForPasses();
    this.tiles.depths.fill(0);
    this.tiles.measure();
  }

  /** Gives the image that a slice is drawn into. No pass may be pending. */
  begin(frame: Frame, target: Target, isOnly: boolean): TrackedImage {
    const { commands } = frame;
    if (this.isBegun) return this.gathering!.slices;
    this.isBegun = true;
    this.tiles.depths.fill(0);
    frame.pass('clear');
    target.clearIfBlank(commands);
    target.depth.useAs(commands, Uses.computeRead);
    if (isOnly) return target.colour;
    const { slices, ranges } = (this.gathering = this.images.sized(target.size, this.createImage));
    slices.discard();
    slices.useAs(commands, Uses.copyTarget);
    vkCmdClearColorImage(commands, slices.image.handle, Uses.copyTarget.layout, NOTHING, ranges);
    return slices;
  }

  /** Between slices, once the device has drawn the last. */
  measure(): void {
    if (this.isBegun) (this.cover = this.tiles).measure();
  }

  finish(frame: Frame, target: Target): void {
    const { gpu, pass } = this.context;
    const { commands } = frame;
    if (!this.gathering) return;
    this.pipeline ??= graphicsPipeline(gpu, {
      vertex: COVER,
      fragment: FRONT,
      pass,
      blend: PREMULTIPLIED,
    });
    frame.pass('lay over');
    this.gathering.slices.useAs(commands, Uses.fragmentRead);
    target.begin(commands);
    this.pipeline.bind(frame, this.gathering.set);
    drawCover(frame);
    target.end(commands);
  }

  private readonly createCover = (scope: Scope, size: Size) =>
    new TileCover(this.context.gpu, scope, size, this.context.layers);

  private readonly createImage = (scope: Scope, size: Size) => {
    const { gpu, layers } = this.context;
    const [label, format] = ['slices', VK.FORMAT_R32G32B32A32_SFLOAT];
    const usage =
      VK.IMAGE_USAGE_STORAGE_BIT | VK.IMAGE_USAGE_SAMPLED_BIT | VK.IMAGE_USAGE_TRANSFER_DST_BIT;
    const image = createImage(gpu, scope, { label, format, size, layers, usage });
    const texture = { view: image.view, sampler: createSampler(gpu, scope, label, UNFILTERED) };
    return {
      slices: new TrackedImage(
        image,
        either(either(Uses.compute, Uses.copyTarget), Uses.fragmentRead),
      ),
      ranges: [image.range],
      set: new DescriptorSet(gpu, scope, layoutOf(gpu, COVER, FRONT), { slices: texture }),
    };
  };
}

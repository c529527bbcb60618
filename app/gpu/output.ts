import { BLACK, srgbToLinear, type Rgba } from '../core/colour.ts';
import { sameSize, type Rectangle, type Size } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import { VK, type VkFormat, type VkImage, type VkSampler } from '../native/vulkan.ts';
import { TrackedImage, type Use } from './barriers.ts';
import { FrameSets, layoutOf } from './descriptors.ts';
import type { Frame } from './frame.ts';
import * as COVER from './generated/output/cover.vert.ts';
import * as ENCODE from './generated/output/encode.frag.ts';
import type { Gpu } from './gpu.ts';
import {
  createImageView,
  createSampler,
  isSrgb,
  supportsFormat,
  UNFILTERED,
  wholeImage,
} from './image.ts';
import { limitTo, Pass } from './pass.ts';
import { drawCover, graphicsPipeline, OPAQUE, type Pipeline } from './pipeline.ts';
import { CONTENTS, type Target } from './target.ts';

/** Images that belong to another: a swapchain, a headset's runtime, or a picture to be read back. */
export interface BorrowedImages {
  readonly label: string;
  /** Each must be usable as a colour attachment. */
  readonly handles: readonly VkImage[];
  readonly format: VkFormat;
  readonly size: Size;
  readonly layers?: number;
  /** What their owner does with them. Each is handed back ready for that. */
  readonly use: Use;
  /** As straight alpha. Otherwise what is transparent shows as a window would show it. */
  readonly keepsAlpha?: boolean;
}

/** Where a Target goes. One shader encodes it as sRGB for all outputs, so they cannot differ. */
export class Output {
  /** By image, and then by layer. */
  private readonly passes: readonly (readonly Pass[])[];
  private readonly sets: FrameSets;
  private readonly exact: VkSampler;
  private readonly smooth: VkSampler;
  /** By what the target holds. */
  private readonly pipelines: Pipeline[] = [];
  private readonly source = new ENCODE.Source();
  private readonly whole: Rectangle;
  private canSmooth?: boolean;

  constructor(
    private readonly gpu: Gpu,
    scope: Scope,
    readonly images: BorrowedImages,
  ) {
    const { label, handles, format, size, layers = 1, use } = images;
    this.passes = handles.map((handle) =>
      Array.from({ length: layers }, (_, baseArrayLayer) => {
        const image = { handle, format, size, range: { ...wholeImage(), baseArrayLayer } };
        const view = createImageView(gpu, scope, label, image);
        return new Pass(new TrackedImage({ ...image, view }, use));
      }),
    );
    this.sets = new FrameSets(gpu, scope, layoutOf(gpu, COVER, ENCODE));
    this.exact = createSampler(gpu, scope, label, UNFILTERED);
    this.smooth = createSampler(gpu, scope, label, { ...UNFILTERED, filter: VK.FILTER_LINEAR });
    this.whole = { x: 0, y: 0, width: size.width, height: size.height };
  }

  /** Fills each layer of one image with a layer of the target, starting from `firstLayer`. */
  draw(frame: Frame, target: Target, image = 0, firstLayer = 0): void {
    frame.pass('output');
    for (let layer = 0; layer < this.passes[image].length; layer++) {
      this.begin(frame, image, layer);
      this.show(frame, target, firstLayer + layer, this.whole);
      this.end(frame, image, layer);
    }
  }

  /** Starts to draw in one layer of one image. `surround` shows where nothing is drawn. */
  begin({ commands }: Frame, image: number, layer = 0, surround: Rgba = BLACK): void {
    const pass = this.passes[image][layer];
    const encodes = isSrgb(this.images.format);
    for (let k = 0; k < 4; k++)
      pass.clearColour[k] = encodes ? srgbToLinear(surround[k]) : surround[k];
    pass.colour.discard();
    pass.begin(commands);
  }

  /** From one target a frame. At the target's own size, pixels stay exact. */
  show(frame: Frame, target: Target, layer: number, place: Rectangle): void {
    const { source } = this;
    const filters = VK.FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    this.canSmooth ??= supportsFormat(this.gpu, target.format.colour, filters);
    const sampler = this.canSmooth && !sameSize(place, target.size) ? this.smooth : this.exact;
    const pipeline = this.pipelineFor(CONTENTS.indexOf(target.contents));
    source.depths.set(target.depthRange);
    source.layer = layer;
    limitTo(frame.commands, place);
    pipeline.bind(frame, this.sets.showing(frame, sampler, target.colour.image));
    pipeline.push(frame, source);
    drawCover(frame);
  }

  end({ commands }: Frame, image: number, layer = 0): void {
    const pass = this.passes[image][layer];
    pass.end(commands);
    pass.colour.useAs(commands, this.images.use);
  }

  private pipelineFor(contents: number): Pipeline {
    const { format, keepsAlpha } = this.images;
    return (this.pipelines[contents] ??= graphicsPipeline(this.gpu, {
      vertex: COVER,
      fragment: ENCODE,
      constants: { CONTENTS: contents, FOR_WINDOW: !keepsAlpha, FORMAT_ENCODES: isSrgb(format) },
      pass: { colour: format, viewMask: 0 },
      blend: OPAQUE,
    }));
  }
}

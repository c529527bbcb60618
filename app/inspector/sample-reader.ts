// Draws a multisampled attachment into a plain target, where it can be read.
import type { Scope } from '../core/scope.ts';
import { DescriptorSet, layoutOf } from '../gpu/descriptors.ts';
import type { Frame } from '../gpu/frame.ts';
import * as SAMPLES from '../gpu/generated/inspector/samples.frag.ts';
import * as COVER from '../gpu/generated/output/cover.vert.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { createImageView, createSampler, UNFILTERED, type Image } from '../gpu/image.ts';
import { drawCover, graphicsPipeline, OPAQUE, PREMULTIPLIED } from '../gpu/pipeline.ts';
import type { Target } from '../gpu/target.ts';
import { VK, vkCmdSetScissor } from '../native/vulkan.ts';
import type { Attachment } from './sights.ts';

const label = 'samples';

export class SampleReader {
  /** By image. */
  private readonly sets = new Map<bigint, DescriptorSet>();

  constructor(
    private readonly gpu: Gpu,
    private readonly scope: Scope,
    private readonly into: Target,
  ) {}

  /** From an image that a fragment shader may now read. `range` says whether it is colour or depth. */
  draw(frame: Frame, from: Attachment, range: Image['range']): void {
    const { gpu, into } = this;
    const IS_DEPTH = range.aspectMask === VK.IMAGE_ASPECT_DEPTH_BIT;
    const pipeline = graphicsPipeline(gpu, {
      vertex: COVER,
      fragment: SAMPLES,
      constants: { IS_DEPTH },
      pass: into.format,
      // For depth the shader's colour is all 0, which this blend leaves unseen.
      blend: IS_DEPTH ? PREMULTIPLIED : OPAQUE,
      depth: IS_DEPTH ? 'test and write' : undefined,
    });
    const set = this.sets.get(from.image) ?? this.createSet(from, range);
    this.sets.set(from.image, set);
    into.begin(frame.commands);
    if (from.area) vkCmdSetScissor(frame.commands, 0, [from.area]);
    pipeline.bind(frame, set);
    drawCover(frame);
    into.end(frame.commands);
  }

  private createSet(
    { image, info: { format = VK.FORMAT_UNDEFINED } }: Attachment,
    range: Image['range'],
  ) {
    const { gpu, scope } = this;
    const view = createImageView(
      gpu,
      scope,
      label,
      { handle: image, format, range },
      VK.IMAGE_VIEW_TYPE_2D_ARRAY,
    );
    const samples = { view, sampler: createSampler(gpu, scope, label, UNFILTERED) };
    return new DescriptorSet(gpu, scope, layoutOf(gpu, COVER, SAMPLES), { samples });
  }
}

import type { Rectangle, Size } from '../../core/geometry.ts';
import type { Scope } from '../../core/scope.ts';
import { DescriptorSet } from '../../gpu/descriptors.ts';
import type { Frame } from '../../gpu/frame.ts';
import * as COVER from '../../gpu/generated/output/cover.vert.ts';
import * as SHEET from '../../gpu/generated/overlay/sheet.frag.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { createSampler, isSrgb, UNFILTERED } from '../../gpu/image.ts';
import { limitTo } from '../../gpu/pass.ts';
import {
  drawCover,
  graphicsPipeline,
  PREMULTIPLIED,
  type PassFormat,
  type Pipeline,
} from '../../gpu/pipeline.ts';
import { CanvasTexture } from './canvas-texture.ts';

const label = 'overlay';

export const sheetPipeline = (
  gpu: Gpu,
  pass: PassFormat,
  blend = PREMULTIPLIED,
): Pipeline<'sheet'> =>
  graphicsPipeline(gpu, {
    vertex: COVER,
    fragment: SHEET,
    constants: { FORMAT_ENCODES: isSrgb(pass.colour) },
    pass,
    blend,
  });

/** A canvas, and the texture that shows it pixel for pixel. */
export class Sheet extends CanvasTexture {
  private readonly set: DescriptorSet;
  private readonly place: Rectangle;

  constructor(
    gpu: Gpu,
    scope: Scope,
    private readonly pipeline: Pipeline<'sheet'>,
    size: Size,
  ) {
    super(gpu, scope, label, size);
    this.place = { x: 0, y: 0, width: size.width, height: size.height };
    const sampler = createSampler(gpu, scope, label, UNFILTERED);
    this.set = new DescriptorSet(gpu, scope, pipeline.layout, {
      sheet: { view: this.texture.image.view, sampler },
    });
  }

  /** With its top left at `x` and `y`. It leaves the viewport on itself. */
  draw(frame: Frame, x: number, y: number): void {
    const { place } = this;
    place.x = x;
    place.y = y;
    limitTo(frame.commands, place);
    this.pipeline.bind(frame, this.set);
    drawCover(frame);
  }
}

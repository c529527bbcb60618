import { sameSize, type Rectangle } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import { VK, type VkFormat, type VkSampler } from '../native/vulkan.ts';
import { createLayout, GRAPHICS, type Layout } from './descriptors.ts';
import { FrameSets, type Frame } from './frame.ts';
import type { Gpu } from './gpu.ts';
import { createSampler, supportsFormat, UNFILTERED } from './image.ts';
import { limitTo } from './pass.ts';
import { createGraphicsPipeline, drawCover, OPAQUE, type Pipeline } from './pipeline.ts';
import { loadShader } from './shaders.ts';
import { CONTENTS, type Target } from './target.ts';

/** Whether the hardware encodes what a shader writes to this format. */
export const isSrgb = (format: VkFormat): boolean =>
  format === VK.FORMAT_B8G8R8A8_SRGB || format === VK.FORMAT_R8G8B8A8_SRGB;

const label = 'encoder';

/** Turns a layer of a Target into 8-bit sRGB, for a window or for a file. */
export class Encoder {
  private readonly layout: Layout;
  private readonly sets: FrameSets;
  private readonly exact: VkSampler;
  private readonly smooth: VkSampler;
  /** By what the target holds. */
  private readonly pipelines: Pipeline[] = [];
  private readonly constants = new Float32Array(3);
  private canSmooth?: boolean;

  constructor(
    private readonly gpu: Gpu,
    private readonly scope: Scope,
    private readonly format: VkFormat,
    private readonly output: 'window' | 'file',
  ) {
    const pushConstantBytes = this.constants.byteLength;
    this.layout = createLayout(gpu, scope, {
      label,
      stages: GRAPHICS,
      bindings: ['texture'],
      pushConstantBytes,
    });
    this.sets = new FrameSets(gpu, scope, this.layout);
    this.exact = createSampler(gpu, scope, label, UNFILTERED);
    this.smooth = createSampler(gpu, scope, label, { ...UNFILTERED, filter: VK.FILTER_LINEAR });
  }

  /** Inside a pass, and from one target a frame. At the target's own size, pixels stay exact. */
  draw(frame: Frame, target: Target, layer: number, place: Rectangle): void {
    const { commands } = frame;
    const filters = VK.FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    this.canSmooth ??= supportsFormat(this.gpu, target.format.colour, filters);
    const sampler = this.canSmooth && !sameSize(place, target.size) ? this.smooth : this.exact;
    const pipeline = this.pipelineFor(target.contents);
    this.constants.set(target.depthRange);
    this.constants[2] = layer;
    limitTo(commands, place);
    pipeline.bind(commands, this.sets.showing(frame, sampler, target.colour.image));
    pipeline.push(commands, this.constants);
    drawCover(commands);
  }

  /** It is made on the first call. */
  pipelineFor(held: Target['contents']): Pipeline {
    const { gpu, scope, layout, format, output } = this;
    const contents = CONTENTS.indexOf(held);
    return (this.pipelines[contents] ??= createGraphicsPipeline(gpu, scope, {
      label,
      layout,
      vertex: loadShader(gpu, scope, 'output/cover.vert'),
      fragment: loadShader(gpu, scope, 'output/encode.frag'),
      constants: [contents, Number(output === 'window'), Number(isSrgb(format))],
      pass: { colour: format, viewMask: 0 },
      blend: OPAQUE,
    }));
  }
}

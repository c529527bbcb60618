import type { Bitmap, BlendSpace } from '../core/colour.ts';
import type { Scope } from '../core/scope.ts';
import {
  VK,
  vkCmdCopyImageToBuffer,
  vkCmdDraw,
  vkCmdPipelineBarrier2,
  type VkCommandBuffer,
  type VkFormat,
} from '../native/vulkan.ts';
import { memoryBarrier, TrackedImage, Uses } from './barriers.ts';
import { createMappedBuffer } from './buffer.ts';
import { createRecorder } from './commands.ts';
import { createDescriptorSet, createLayout, GRAPHICS, type DescriptorSet } from './descriptors.ts';
import type { Gpu } from './gpu.ts';
import { createImage, createSampler, UNFILTERED } from './image.ts';
import { Pass } from './pass.ts';
import { createGraphicsPipeline, OPAQUE, type Pipeline } from './pipeline.ts';
import { loadShader } from './shaders.ts';
import type { Target } from './target.ts';
import { colourLevel } from './upload.ts';

/** Whether the hardware encodes what a shader writes to this format. */
export const isSrgb = (format: VkFormat): boolean =>
  format === VK.FORMAT_B8G8R8A8_SRGB || format === VK.FORMAT_R8G8B8A8_SRGB;

/** Turns a layer of a Target into 8-bit sRGB, for a window or for a file. */
export class Encoder {
  private readonly pipeline: Pipeline;
  private readonly set: DescriptorSet;
  private readonly constants = new Uint32Array(2);

  constructor(gpu: Gpu, scope: Scope, target: Target, format: VkFormat, output: 'window' | 'file') {
    const label = 'encoder';
    const layout = createLayout(gpu, scope, {
      label,
      stages: GRAPHICS,
      bindings: ['texture'],
      pushConstantBytes: this.constants.byteLength,
    });
    this.pipeline = createGraphicsPipeline(gpu, scope, {
      label,
      layout,
      vertex: loadShader(gpu, scope, 'output/cover.vert'),
      fragment: loadShader(gpu, scope, 'output/encode.frag'),
      constants: [Number(output === 'window'), Number(isSrgb(format))],
      pass: { colour: format, viewMask: 0 },
      blend: OPAQUE,
    });
    const sampler = createSampler(gpu, scope, label, UNFILTERED);
    this.set = createDescriptorSet(gpu, scope, layout, [
      { view: target.colour.image.view, sampler },
    ]);
  }

  draw(commands: VkCommandBuffer, layer: number, blendSpace: BlendSpace): void {
    this.constants[0] = layer;
    this.constants[1] = Number(blendSpace === 'linear');
    this.pipeline.bind(commands, this.set);
    this.pipeline.push(commands, this.constants);
    vkCmdDraw(commands, 3, 1, 0, 0);
  }
}

/** Reads back every layer of what was last drawn into `target`. */
export function capture(gpu: Gpu, scope: Scope, target: Target, blendSpace: BlendSpace): Bitmap[] {
  const { width, height } = target.size;
  const label = 'captured picture';
  const format = VK.FORMAT_R8G8B8A8_UNORM;
  const usage = VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK.IMAGE_USAGE_TRANSFER_SRC_BIT;
  const image = createImage(gpu, scope, { label, format, size: target.size, usage });
  const description = { label, size: width * height * 4, usage: VK.BUFFER_USAGE_TRANSFER_DST_BIT };
  const buffer = createMappedBuffer(gpu, scope, description, 'readback');
  const encoder = new Encoder(gpu, scope, target, format, 'file');
  const pass = new Pass(new TrackedImage(image, Uses.copySource));
  const recorder = createRecorder(gpu, scope, label);
  const region = { imageSubresource: colourLevel(), imageExtent: { width, height, depth: 1 } };

  return Array.from({ length: target.layers }, (_, layer) => {
    recorder.run((commands) => {
      pass.colour.discard();
      pass.begin(commands);
      encoder.draw(commands, layer, blendSpace);
      pass.end(commands);
      pass.colour.useAs(commands, Uses.copySource);
      vkCmdCopyImageToBuffer(commands, image.handle, Uses.copySource.layout, buffer.handle, [
        region,
      ]);
      vkCmdPipelineBarrier2(commands, memoryBarrier(Uses.copyTarget, Uses.hostRead));
    });
    return { width, height, pixels: new Uint8Array(buffer.contents, 0, description.size).slice() };
  });
}

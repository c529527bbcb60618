// Records a lab's draws: their vertices, uniforms, samplers and pipelines.
import { Slot } from '../../core/slot.ts';
import type { Scope } from '../../core/scope.ts';
import { createMappedBuffer, type MappedBuffer } from '../../gpu/buffer.ts';
import { DescriptorSet, type Layout } from '../../gpu/descriptors.ts';
import { FRAMES_IN_FLIGHT, type Frame } from '../../gpu/frame.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { createSampler } from '../../gpu/image.ts';
import type { PassFormat } from '../../gpu/pipeline.ts';
import { VK, vkCmdBindVertexBuffers, vkCmdDraw, type VkImageView } from '../../native/vulkan.ts';
import type { Draw, LabTexture } from '../panel.ts';
import { pipelineFor, shadersOf } from './pipelines.ts';
import { VERTEX_FLOATS } from './shapes.ts';

const FILTERS = { nearest: VK.FILTER_NEAREST, linear: VK.FILTER_LINEAR };

const ADDRESS_MODES = {
  clamp: VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
  repeat: VK.SAMPLER_ADDRESS_MODE_REPEAT,
  mirror: VK.SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
  border: VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
};

/** The largest uniform block that a lab's shader may declare. No device needs a wider alignment. */
const BLOCK_BYTES = 256;

/** A draw with no texture is given the one under `undefined`: something valid must be bound. */
export type TextureViews = ReadonlyMap<LabTexture | undefined, VkImageView>;

/** One buffer holds the uniforms and vertices of a frame. Each frame in flight has its own. */
interface Stream {
  readonly scope: Scope;
  readonly buffer: MappedBuffer;
  readonly sets: Map<string, DescriptorSet>;
}

export class DrawRecorder {
  private readonly streams: readonly Slot<Stream>[];

  constructor(
    private readonly gpu: Gpu,
    scope: Scope,
    private readonly textures: TextureViews,
  ) {
    this.streams = Array.from({ length: FRAMES_IN_FLIGHT }, () => new Slot(scope, 'lab draws'));
  }

  /** Makes room for all of a frame's draws, and gives the function that records each of them. */
  startFrame(frame: Frame, draws: readonly Draw[]) {
    const { commands, slot } = frame;
    const bytesOf = ({ vertices }: Draw): number =>
      (2 + Math.ceil(vertices.byteLength / BLOCK_BYTES)) * BLOCK_BYTES;
    const needed = draws.reduce((sum, draw) => sum + bytesOf(draw), 0);
    const stream = this.streamFor(slot, needed);
    const { contents, handle } = stream.buffer;
    let offset = 0;

    // Each draw's part of the stream holds its vertex uniforms, its fragment uniforms and its vertices.
    return (draw: Draw, pass: PassFormat): void => {
      const blocks = [draw.vertexUniforms, draw.fragmentUniforms];
      blocks.forEach(
        (block, i) => block && new Uint32Array(contents, offset + i * BLOCK_BYTES).set(block.words),
      );
      new Float32Array(contents, offset + 2 * BLOCK_BYTES).set(draw.vertices);
      const offsets = shadersOf(draw).flatMap(({ bindings }, i) =>
        Object.values(bindings).some(({ type }) => type === 'uniforms')
          ? offset + i * BLOCK_BYTES
          : [],
      );
      const pipeline = pipelineFor(this.gpu, draw, pass);
      pipeline.bind(frame, this.setFor(stream, pipeline.layout, draw), offsets);
      vkCmdBindVertexBuffers(commands, 0, [handle], [offset + 2 * BLOCK_BYTES]);
      vkCmdDraw(commands, draw.vertices.length / VERTEX_FLOATS, 1, 0, 0);
      offset += bytesOf(draw);
    };
  }

  private streamFor(slot: number, bytes: number): Stream {
    const kept = this.streams[slot];
    if (kept.value && kept.value.buffer.size >= bytes) return kept.value;
    const usage = VK.BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK.BUFFER_USAGE_VERTEX_BUFFER_BIT;
    const description = { label: 'lab draws', size: 2 * bytes, usage };
    return kept.replace((scope) => ({
      scope,
      buffer: createMappedBuffer(this.gpu, scope, description, 'upload'),
      sets: new Map(),
    }));
  }

  private setFor({ scope, buffer, sets }: Stream, layout: Layout, draw: Draw): DescriptorSet {
    const { filter = 'linear', addressing = 'clamp' } = draw;
    const view = this.textures.get(draw.texture);
    if (!view) throw new Error("a draw's texture is not among its lab's textures");
    const key = `${layout.label} ${view} ${filter} ${addressing}`;
    const known = sets.get(key);
    if (known) return known;

    const sampling = { filter: FILTERS[filter], addressing: ADDRESS_MODES[addressing] };
    const image = {
      view,
      sampler: createSampler(this.gpu, scope, `${addressing}, ${filter}`, sampling),
    };
    const block = { handle: buffer.handle, size: BLOCK_BYTES };
    const resources = Object.fromEntries(
      layout.bindings.map(({ name }) => [name, name === 'image' ? image : block]),
    );
    const set = new DescriptorSet(this.gpu, scope, layout, resources);
    sets.set(key, set);
    return set;
  }
}

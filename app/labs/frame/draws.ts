// Records a lab's draws: their vertices, uniforms, samplers and pipelines.
import { Kept } from '../../core/kept.ts';
import type { Scope } from '../../core/scope.ts';
import { createMappedBuffer, type MappedBuffer } from '../../gpu/buffer.ts';
import { createDescriptorSet, type DescriptorSet } from '../../gpu/descriptors.ts';
import { FRAMES_IN_FLIGHT, type Frame } from '../../gpu/frame.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { createSampler } from '../../gpu/image.ts';
import type { PassFormat } from '../../gpu/pipeline.ts';
import { VK, vkCmdBindVertexBuffers, vkCmdDraw, type VkImageView } from '../../native/vulkan.ts';
import type { Draw, LabTexture } from '../lab.ts';
import { LabPipelines } from './pipelines.ts';
import { VERTEX_FLOATS } from './shapes.ts';

const FILTERS = { nearest: VK.FILTER_NEAREST, linear: VK.FILTER_LINEAR };

const ADDRESS_MODES = {
  clamp: VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
  repeat: VK.SAMPLER_ADDRESS_MODE_REPEAT,
  mirror: VK.SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
  border: VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
};

/** The largest uniform block that a lab's shader may declare. */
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
  private readonly pipelines: LabPipelines;
  private readonly streams: readonly Kept<Stream>[];
  private readonly alignment: number;

  constructor(
    private readonly gpu: Gpu,
    scope: Scope,
    private readonly textures: TextureViews,
  ) {
    this.pipelines = new LabPipelines(gpu, scope);
    this.streams = Array.from({ length: FRAMES_IN_FLIGHT }, () => new Kept(scope, 'lab draws'));
    this.alignment = Math.max(gpu.facts.limits.minUniformBufferOffsetAlignment, 16);
  }

  /** Makes room for all of a frame's draws, and gives the function that records each of them. */
  startFrame({ commands, slot }: Frame, draws: readonly Draw[]) {
    const bytesOf = ({ vertices }: Draw): number =>
      Math.ceil((BLOCK_BYTES + vertices.byteLength) / this.alignment) * this.alignment;
    const needed = draws.reduce((sum, draw) => sum + bytesOf(draw), 0);
    const stream = this.streamFor(slot, needed);
    const floats = new Float32Array(stream.buffer.contents);
    let offset = 0;

    return (draw: Draw, pass: PassFormat): void => {
      floats.set(draw.uniforms ?? [], offset / 4);
      floats.set(draw.vertices, (offset + BLOCK_BYTES) / 4);
      this.pipelines.pipelineFor(draw, pass).bind(commands, this.setFor(stream, draw), [offset]);
      vkCmdBindVertexBuffers(commands, 0, [stream.buffer.handle], [offset + BLOCK_BYTES]);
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

  private setFor({ scope, buffer, sets }: Stream, draw: Draw): DescriptorSet {
    const { filter = 'linear', addressing = 'clamp' } = draw;
    const view = this.textures.get(draw.texture);
    if (!view) throw new Error("a draw's texture is not among its lab's textures");
    const key = `${view} ${filter} ${addressing}`;
    const known = sets.get(key);
    if (known) return known;

    const sampling = { filter: FILTERS[filter], addressing: ADDRESS_MODES[addressing] };
    const set = createDescriptorSet(this.gpu, scope, this.pipelines.layout, [
      { handle: buffer.handle, size: BLOCK_BYTES },
      { view, sampler: createSampler(this.gpu, scope, `${addressing}, ${filter}`, sampling) },
    ]);
    sets.set(key, set);
    return set;
  }
}

// The rasterizer for CPU devices: the host sorts and bins, and splats/tiles.glsl blends each tile
// front to back, stopping when no light is left.
import { asKind } from '../../core/camera.ts';
import { Kept } from '../../core/kept.ts';
import type { Scope } from '../../core/scope.ts';
import type { View } from '../../core/view.ts';
import { memoryBarrier, Uses } from '../../gpu/barriers.ts';
import {
  ARRAY_USAGE,
  asArray,
  mostElements,
  type ElementWords,
  type ShaderArray,
} from '../../gpu/arrays.ts';
import { createBuffer, createMappedBuffer } from '../../gpu/buffer.ts';
import {
  COMPUTE,
  createDescriptorSet,
  createLayout,
  writeDescriptorSet,
  type DescriptorSet,
} from '../../gpu/descriptors.ts';
import type { Frame } from '../../gpu/frame.ts';
import { createSampler, texelBytes, UNFILTERED } from '../../gpu/image.ts';
import { tooLarge } from '../../gpu/memory.ts';
import {
  createComputePipeline,
  dispatch,
  type PassFormat,
  type Pipeline,
} from '../../gpu/pipeline.ts';
import type { StepContext } from '../../gpu/renderer.ts';
import type { Target } from '../../gpu/target.ts';
import { vkCmdPipelineBarrier2, type VkSampler } from '../../native/vulkan.ts';
import { Bins } from './host/bins.ts';
import { Crew } from './host/crew.ts';
import { HostSorter } from './host/sorter.ts';
import { QUAD_BYTES } from './pages.ts';
import type { Projector } from './projector.ts';
import {
  pipelineVariants,
  type PipelineFor,
  type Rasterizer,
  type SplatPath,
} from './rasterizer.ts';

const label = 'splat tiles';
const TOUCHES = 'splats/touches.comp';

/** Lavapipe ends an invocation's loops after 65,535 turns in all, and a splat takes up to two. */
const SPLATS_A_ROUND = 28 * 1024;
/** Lists grow up to this many entries. Past it, the scene is drawn in slices by depth. */
const MOST_ENTRIES = 2 ** 25;

const BETWEEN_SHADERS = memoryBarrier(Uses.compute, Uses.compute);

interface Pipelines {
  readonly touches: Pipeline;
  readonly tiles: PipelineFor;
  /** It is kept with them, so that the frames of a sequence share its threads. */
  readonly crew: Crew;
}

class TileRasterizer implements Rasterizer {
  readonly inputs;
  private readonly sorter: HostSorter;
  private readonly splats;
  private readonly lists: Kept<{ array: ShaderArray; entries: Int32Array; touches: ShaderArray[] }>;
  private readonly bins: Kept<{ array: ShaderArray; layout: Bins; words: Uint32Array }>;
  private readonly set: DescriptorSet;
  private readonly sampler: VkSampler;
  private readonly words = Uint32Array.of(0, 0, SPLATS_A_ROUND, 0);
  private readonly floats = new Float32Array(this.words.buffer);
  /** The target that `set` points at. Undefined once any of its other resources has changed. */
  private boundTo?: Target;

  constructor(
    private readonly context: StepContext,
    private readonly pipelines: Pipelines,
    slots: number,
  ) {
    const { gpu, scope, layers } = context;
    this.sorter = new HostSorter(gpu, scope, pipelines.crew, slots, layers);
    const binRanges = this.hostArray(scope, 'bin ranges', 8 * slots * layers, 2);
    this.inputs = { keys: this.sorter.keys, binRanges: binRanges.array };
    this.splats = {
      order: new Int32Array(this.sorter.order.contents),
      ranges: new Int32Array(binRanges.contents),
      slots,
      views: layers,
    };
    this.lists = new Kept(scope, 'bin lists');
    this.bins = new Kept(scope, 'bins');
    this.set = createDescriptorSet(gpu, scope, pipelines.touches.layout, []);
    this.sampler = createSampler(gpu, scope, label, UNFILTERED);
  }

  draw(frame: Frame, view: View, target: Target, projector: Projector): void {
    const pipeline = this.pipelines.tiles(view.mode, !target.depth.isBlank);
    this.floats[3] = asKind('perspective', view.cameras[0]).near;
    target.clearIfBlank(frame.commands);
    target.depth.useAs(frame.commands, Uses.computeRead);
    this.sorter.sort(frame, projector.slotsUsed, projector.sharesOrder ? 1 : target.layers);
    this.drawSlice(frame, pipeline, target, projector, 0, this.sorter.visible);
  }

  /** Draws the splats from `first` up to `end` in order over the target. The device must be idle. */
  private drawSlice(
    frame: Frame,
    pipeline: Pipeline,
    target: Target,
    projector: Projector,
    first: number,
    end: number,
  ): void {
    const { gpu } = this.context;
    const bins = this.binsFor(target);
    const entries = bins.layout.measure(first, end, projector.sharesOrder);
    const most = Math.min(MOST_ENTRIES, mostElements(gpu, 1));
    if (entries > most) {
      if (end - first === 1)
        throw tooLarge(gpu, 'the picture has too many tiles; use --splat-path blend');
      const middle = Math.floor((first + end) / 2);
      this.drawSlice(frame, pipeline, target, projector, middle, end);
      frame.flush();
      return this.drawSlice(frame, pipeline, target, projector, first, middle);
    }

    const lists = this.listsFor(entries, most);
    bins.layout.fill(lists.entries);
    if (this.boundTo !== target) {
      const depths = { view: target.depth.image.view, sampler: this.sampler };
      writeDescriptorSet(gpu, pipeline.layout, this.set, [
        bins.array,
        lists.array,
        projector.footprints,
        ...lists.touches,
        target.colour.image,
        depths,
      ]);
      this.boundTo = target;
    }
    frame.timer.mark('sort');

    for (let round = Math.ceil(bins.layout.longest / SPLATS_A_ROUND) - 1; round >= 0; round--) {
      this.words[1] = round * SPLATS_A_ROUND;
      this.words[0] = bins.layout.describe(bins.words, this.words[1]);
      this.dispatchBins(frame, this.pipelines.touches);
      frame.timer.mark('touch');
      target.colour.useAs(frame.commands, Uses.compute);
      this.dispatchBins(frame, pipeline);
      if (round > 0) frame.flush();
    }
  }

  private dispatchBins({ commands }: Frame, pipeline: Pipeline): void {
    vkCmdPipelineBarrier2(commands, BETWEEN_SHADERS);
    pipeline.bind(commands, this.set);
    pipeline.push(commands, this.words);
    dispatch(this.context.gpu, commands, this.words[0]);
  }

  private hostArray(scope: Scope, label: string, size: number, words: ElementWords) {
    const { gpu } = this.context;
    const buffer = createMappedBuffer(gpu, scope, { label, size, usage: ARRAY_USAGE }, 'readback');
    this.boundTo = undefined;
    return { array: asArray(gpu, scope, label, buffer, words), contents: buffer.contents };
  }

  private binsFor({ size }: Target) {
    if (this.bins.value?.layout.size === size) return this.bins.value;
    return this.bins.replace((scope) => {
      const layout = new Bins(this.pipelines.crew, size, this.splats);
      const { array, contents } = this.hostArray(scope, 'bins', layout.count * QUAD_BYTES, 4);
      return { array, layout, words: new Uint32Array(contents) };
    });
  }

  private listsFor(entries: number, most: number) {
    if (this.lists.value && this.lists.value.entries.length >= entries) return this.lists.value;
    return this.lists.replace((scope) => {
      const { gpu } = this.context;
      // A third more than is needed now, in whole quads.
      const size = 4 * Math.min(4 * Math.ceil(entries / 3), most & ~3);
      const { array, contents } = this.hostArray(scope, 'bin lists', size, 1);
      const buffer = createBuffer(gpu, scope, { label: 'touches', size, usage: ARRAY_USAGE });
      // It is written four words at a time, and read one word at a time.
      const touches = ([4, 1] as const).map((words) =>
        asArray(gpu, scope, 'touches', buffer, words),
      );
      return { array, entries: new Int32Array(contents), touches };
    });
  }
}

const shaderFor = ({ colour }: PassFormat): string =>
  `splats/tiles-rgba${2 * texelBytes(colour)}f.comp`;

export const tilePath: SplatPath<Pipelines> = {
  shaders: (pass) => [TOUCHES, shaderFor(pass)],

  pipelines({ gpu, scope, pass }, shaders, hasCores) {
    const bindings = [
      'array',
      'array',
      'array',
      'array',
      'array',
      'storageImage',
      'texture',
    ] as const;
    const layout = createLayout(gpu, scope, {
      label,
      stages: COMPUTE,
      bindings,
      pushConstantBytes: 16,
    });
    const shader = shaders[shaderFor(pass)];
    return {
      crew: new Crew(scope),
      touches: createComputePipeline(gpu, scope, {
        label: 'splat touches',
        layout,
        shader: shaders[TOUCHES],
      }),
      tiles: pipelineVariants((mode, testsDepth) =>
        createComputePipeline(gpu, scope, {
          label,
          layout,
          shader,
          constants: [mode, Number(testsDepth), Number(hasCores)],
        }),
      ),
    };
  },

  create: (context, pipelines, slots) => new TileRasterizer(context, pipelines, slots),
};

// The rasterizer for CPU devices: the host sorts and bins, and splats/tiles.glsl blends each tile
// front to back, stopping when no light is left.
import { asKind } from '../../core/camera.ts';
import type { Size } from '../../core/geometry.ts';
import { Slot } from '../../core/slot.ts';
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
import { DescriptorSet, layoutOf, type BindingName } from '../../gpu/descriptors.ts';
import type { Frame } from '../../gpu/frame.ts';
import * as HALF_TILES from '../../gpu/generated/splats/tiles-rgba16f.comp.ts';
import * as FULL_TILES from '../../gpu/generated/splats/tiles-rgba32f.comp.ts';
import * as TOUCHES from '../../gpu/generated/splats/touches.comp.ts';
import { createSampler, texelBytes, UNFILTERED, type Image } from '../../gpu/image.ts';
import { tooLarge } from '../../gpu/memory.ts';
import { computePipeline, dispatch, type Pipeline } from '../../gpu/pipeline.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import type { Target } from '../../gpu/target.ts';
import { vkCmdPipelineBarrier2, type VkSampler } from '../../native/vulkan.ts';
import { Bins } from './host/bins.ts';
import { HostSorter } from './host/sorter.ts';
import type { Front } from './front.ts';
import { QUAD_BYTES } from './packers.ts';
import { pipelineVariants, type PipelineFor, type Rasterizer, type Slice } from './rasterizer.ts';

/** Lavapipe ends an invocation's loops after 65,535 turns in all, and a splat takes up to two. */
const SPLATS_A_ROUND = 28 * 1024;
/** Lists grow up to this many entries. Past it, a slice is drawn in halves. */
const MOST_ENTRIES = 2 ** 25;
/** A splat that covers a whole bin. */
const WORK_AN_ENTRY = 32 * 16;

const BETWEEN_SHADERS = memoryBarrier(Uses.compute, Uses.compute);
const TO_HOST = memoryBarrier(Uses.compute, Uses.hostRead);

/**
 * No pixel of a finished tile has more light left, and most have a quarter of it. So what lies
 * behind could change none by one 8-bit step. Slices gain more from stopping early, by culling.
 */
const LEAST_LIGHT = { alone: 1 / 2048, inSlices: 1 / 256, draft: 1 / 7 };

export class TilePath implements Rasterizer {
  readonly inputs;
  private readonly touches: PipelineFor;
  private readonly over: PipelineFor;
  private readonly under: PipelineFor;
  private readonly sorter: HostSorter;
  private readonly splats;
  private readonly lists: Slot<{
    entries: Int32Array;
    arrays: Record<'lists' | 'touches' | 'touchQuads', ShaderArray>;
  }>;
  private readonly bins: Slot<{ array: ShaderArray; layout: Bins; words: Uint32Array }>;
  private readonly set: DescriptorSet<BindingName<typeof TOUCHES | typeof FULL_TILES>>;
  private readonly sampler: VkSampler;
  private readonly round = new TOUCHES.Round().assign({ mostTaken: SPLATS_A_ROUND });
  /** What `set` points at. The target is undefined once any other resource has changed. */
  private boundTo?: Target;
  private boundPicture?: Image;

  constructor(
    private readonly context: LoadContext,
    slots: number,
    private readonly front: Front,
  ) {
    const { gpu, scope, layers, pass } = context;
    const own = texelBytes(pass.colour) === 16 ? FULL_TILES : HALF_TILES;
    const layout = layoutOf(gpu, TOUCHES, own);
    const tiles = (shader: typeof own, GOES_UNDER: boolean) =>
      pipelineVariants((MODE, TESTS_DEPTH, HAS_CORES) =>
        computePipeline(gpu, {
          layout,
          shader,
          constants: { MODE, TESTS_DEPTH, HAS_CORES, GOES_UNDER },
        }),
      );
    this.touches = pipelineVariants((_mode, _testsDepth, HAS_CORES) =>
      computePipeline(gpu, { layout, shader: TOUCHES, constants: { HAS_CORES } }),
    );
    this.over = tiles(own, false);
    this.under = tiles(FULL_TILES, true);
    this.sorter = new HostSorter(context, slots);
    const binRanges = this.hostArray(scope, 'bin ranges', 8 * slots * layers, 2);
    this.inputs = { keys: this.sorter.keys, ranks: this.sorter.ranks, binRanges: binRanges.array };
    this.splats = {
      order: new Int32Array(this.sorter.order.contents),
      ranges: new Int32Array(binRanges.contents),
      slots,
      views: layers,
    };
    this.lists = new Slot(scope, 'bin lists');
    this.bins = new Slot(scope, 'bins');
    this.set = new DescriptorSet(gpu, scope, layout);
    this.sampler = createSampler(gpu, scope, 'depths', UNFILTERED);
  }

  draw(frame: Frame, view: View, target: Target, slice: Slice): void {
    const { sorter, round } = this;
    round.near = asKind('perspective', view.cameras[0]).near;
    round.leastLight = LEAST_LIGHT[slice.isDraft ? 'draft' : slice.isOnly ? 'alone' : 'inSlices'];
    sorter.sort(frame, slice.slotsUsed, slice.sharesOrder ? 1 : target.layers, !slice.isDraft);
    this.drawRange(frame, view, target, slice, 0, sorter.visible);
  }

  /** Draws the splats from `first` up to `end` in order. No pass may be pending. */
  private drawRange(
    frame: Frame,
    view: View,
    target: Target,
    slice: Slice,
    first: number,
    end: number,
  ): void {
    const { front, context, round } = this;
    const { gpu } = context;
    frame.step('bin');
    const bins = this.bins.sized(target.size, this.createBins);
    const entries = bins.layout.measure(first, end, slice.sharesOrder);
    const most = Math.min(MOST_ENTRIES, mostElements(gpu, 1));
    const isTooLong = entries * WORK_AN_ENTRY > gpu.facts.workASubmit && end - first > 1;
    if (entries > most || isTooLong) {
      if (end - first === 1)
        throw tooLarge(gpu, 'the picture has too many tiles; use --splat-path blend');
      const middle = Math.floor((first + end) / 2);
      slice.isOnly = false;
      this.drawRange(frame, view, target, slice, first, middle);
      frame.waitForPasses();
      return this.drawRange(frame, view, target, slice, middle, end);
    }

    const lists = this.listsFor(entries, most);
    bins.layout.fill(lists.entries);
    const { longest } = bins.layout;
    const isOnly = slice.isOnly && longest <= SPLATS_A_ROUND;
    const { cover } = front;
    const picture = front.begin(frame, target, isOnly);
    if (this.boundTo !== target || this.boundPicture !== picture.image) {
      this.set.write({
        ...lists.arrays,
        bins: bins.array,
        footprints: slice.footprints,
        finished: front.tiles.finished,
        picture: picture.image,
        depths: { view: target.depth.image.view, sampler: this.sampler },
      });
      this.boundTo = target;
      this.boundPicture = picture.image;
    }

    const tiles = (isOnly ? this.over : this.under)(view, front.testsDepth, slice.hasCores);
    for (let skipped = 0; skipped < longest; skipped += SPLATS_A_ROUND) {
      if (skipped > 0) frame.waitForPasses();
      const binCount = bins.layout.describe(bins.words, skipped, slice.area, cover);
      round.skipped = skipped;
      round.binCount = binCount;
      frame.pass('touch');
      this.dispatchBins(frame, this.touches(view, false, slice.hasCores), binCount);
      frame.pass('draw');
      picture.useAs(frame.commands, Uses.compute);
      this.dispatchBins(frame, tiles, binCount);
      vkCmdPipelineBarrier2(frame.commands, TO_HOST);
    }
  }

  private dispatchBins(frame: Frame, pipeline: Pipeline, binCount: number): void {
    vkCmdPipelineBarrier2(frame.commands, BETWEEN_SHADERS);
    pipeline.bind(frame, this.set);
    pipeline.push(frame, this.round);
    dispatch(this.context.gpu, frame, binCount);
  }

  private hostArray(scope: Scope, label: string, size: number, words: ElementWords) {
    const { gpu } = this.context;
    const buffer = createMappedBuffer(gpu, scope, { label, size, usage: ARRAY_USAGE }, 'readback');
    this.boundTo = undefined;
    return { array: asArray(gpu, scope, label, buffer, words), contents: buffer.contents };
  }

  private readonly createBins = (scope: Scope, size: Size) => {
    const layout = new Bins(this.sorter.pool, size, this.splats);
    const { array, contents } = this.hostArray(scope, 'bins', layout.count * QUAD_BYTES, 4);
    return { array, layout, words: new Uint32Array(contents) };
  };

  private listsFor(entries: number, most: number) {
    if (this.lists.value && this.lists.value.entries.length >= entries) return this.lists.value;
    return this.lists.replace((scope) => {
      const { gpu } = this.context;
      // A third more than is needed now, in whole quads.
      const size = 4 * Math.min(4 * Math.ceil(entries / 3), most & ~3);
      const { array, contents } = this.hostArray(scope, 'bin lists', size, 1);
      const buffer = createBuffer(gpu, scope, { label: 'touches', size, usage: ARRAY_USAGE });
      // It is written four words at a time, and read one word at a time.
      const [touchQuads, touches] = ([4, 1] as const).map((words) =>
        asArray(gpu, scope, 'touches', buffer, words),
      );
      return { entries: new Int32Array(contents), arrays: { lists: array, touches, touchQuads } };
    });
  }
}

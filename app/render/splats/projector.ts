// The first pass of both rasterizers: splats/project.comp, over a list of clusters.
import { Slot } from '../../core/slot.ts';
import type { Scope } from '../../core/scope.ts';
import { ARRAY_USAGE, asArray, type ElementWords, type ShaderArray } from '../../gpu/arrays.ts';
import { either, memoryBarrier, Uses } from '../../gpu/barriers.ts';
import { createBuffer, createMappedBuffer } from '../../gpu/buffer.ts';
import { DescriptorSet, layoutOf } from '../../gpu/descriptors.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import { FRAMES_IN_FLIGHT, type Frame } from '../../gpu/frame.ts';
import * as PROJECT from '../../gpu/generated/splats/project.comp.ts';
import { dispatch, type Pipeline } from '../../gpu/pipeline.ts';
import { vkCmdFillBuffer, vkCmdPipelineBarrier2 } from '../../native/vulkan.ts';
import type { ClusterList } from '../../scene/detail/list.ts';
import { CLUSTER } from '../../scene/detail/tree.ts';
import type { SplatScene } from '../../scene/splats.ts';
import { CULLED } from './host/radix-sort.ts';
import type { SplatObject } from './object.ts';
import { QUAD_BYTES } from './packers.ts';
import type { Rasterizer } from './rasterizer.ts';

/** To project it for one view, in blended pixels. Most of that is reading its harmonics. */
const WORK_A_SPLAT = 32;
/** As in splats/project.comp. The tile path projects in turns. */
const LANES_IN_TURNS = 4;

/** The last frame may still be drawing from the buffers that this one is about to overwrite. */
const AFTER_EARLIER_WORK = memoryBarrier(
  either(Uses.compute, either(Uses.indirect, Uses.vertexRead)),
  Uses.compute,
);

const BEFORE_FILLING = memoryBarrier(either(Uses.compute, Uses.copyTarget), Uses.copyTarget);
const AFTER_FILLING = memoryBarrier(Uses.copyTarget, either(Uses.compute, Uses.hostRead));

export class Projector {
  readonly footprints: ShaderArray;

  private readonly resources;
  private readonly listed: Uint32Array;
  private readonly places: Int32Array;
  private readonly constants = new PROJECT.Page();
  /** By object and page, for one table of open tiles. */
  private readonly sets: Slot<{ scope: Scope; openTiles?: ShaderArray; made: DescriptorSet[][] }>;
  private written = 0;

  /** `outputs` are the rasterizer's, since it knows whether the host must read them. */
  constructor(
    private readonly context: LoadContext,
    private readonly objects: readonly SplatObject[],
    readonly clusters: number,
    private readonly outputs: Rasterizer['inputs'],
  ) {
    const { gpu, scope, layers } = context;
    const usage = ARRAY_USAGE;
    const array = (label: string, size: number, words: ElementWords): ShaderArray =>
      asArray(gpu, scope, label, createBuffer(gpu, scope, { label, size, usage }), words);
    const slotsAView = clusters * CLUSTER;
    this.footprints = array('splat footprints', layers * slotsAView * 2 * QUAD_BYTES, 4);
    this.constants.assign({ slotsAView, writesBins: !!outputs.binRanges });

    const label = 'listed clusters';
    const size = QUAD_BYTES * FRAMES_IN_FLIGHT * clusters;
    const list = createMappedBuffer(gpu, scope, { label, size, usage }, 'upload');
    this.listed = new Uint32Array(list.contents);
    this.places = new Int32Array(clusters);
    this.sets = new Slot(scope, 'projection');
    this.resources = {
      listed: asArray(gpu, scope, label, list, 4),
      keys: asArray(gpu, scope, 'depth keys', outputs.keys, 1),
      ranks: asArray(gpu, scope, 'ranks', outputs.ranks, 1),
      footprints: this.footprints,
      // Something valid must be bound even where the shader never uses it.
      binRanges: outputs.binRanges ?? array('no bin ranges', 16, 2),
      openTiles: array('no open tiles', 16, 1),
    };
  }

  /** The device must have run all that this frame has projected before. */
  project(
    frame: Frame,
    list: ClusterList<SplatScene>,
    sharesOrder: boolean,
    openTiles: ShaderArray | undefined,
    sifts: boolean,
  ): void {
    const { objects, places, sets } = this;
    if (!sets.value || sets.value.openTiles !== openTiles) this.startSets(openTiles);
    this.constants.sharesOrder = sharesOrder;
    this.written = frame.slot * this.clusters;
    for (const { model } of objects) model.pool.startTurn();
    let isInPass = false;
    for (let index = 0; index < objects.length; index++) {
      const object = objects[index];
      const { pool } = object.model;
      for (let first = 0, end = 0; end < list.length && !object.isHidden; first = end) {
        // The pool is full of what has just been recorded, so that must run first.
        if (first > 0) {
          frame.waitForPasses();
          pool.startTurn();
        }
        for (; end < list.length; end++) {
          const isOwn = list.objects[end] === index;
          places[end] = isOwn ? pool.placeOf(list.pieces[end]!, list.nodes[end]) : -1;
          if (isOwn && places[end] < 0) break;
        }
        if (pool.send(frame) || first > 0 || !isInPass) frame.pass('project');
        if (sifts && !isInPass) this.cullAll(frame, list.length);
        isInPass = true;
        for (let page = 0; page < pool.pages.length; page++) {
          const start = this.written;
          this.listPage(list, first, end, page * pool.clustersAPage, pool.clustersAPage);
          this.dispatchFrom(frame, start, object.pipelineFor(sifts), this.setFor(index, page));
        }
      }
    }
  }

  /** Sifting writes keys only for the splats that may show. */
  private cullAll({ commands }: Frame, clusters: number): void {
    const bytes = 4 * CLUSTER;
    vkCmdPipelineBarrier2(commands, BEFORE_FILLING);
    for (let view = 0; view < this.context.layers; view++)
      vkCmdFillBuffer(
        commands,
        this.outputs.keys.handle,
        view * this.clusters * bytes,
        clusters * bytes,
        CULLED >>> 0,
      );
    vkCmdPipelineBarrier2(commands, AFTER_FILLING);
  }

  private listPage(list: ClusterList, first: number, end: number, start: number, length: number) {
    const { listed, places } = this;
    for (let entry = first; entry < end; entry++) {
      const place = places[entry] - start;
      if (place < 0 || place >= length) continue;
      const at = 4 * this.written++;
      listed[at] = place | (+list.arePlain[entry] << 31);
      listed[at + 1] = entry | (Math.round(255 * (1 - list.weights[entry])) << 24);
      listed[at + 2] = list.leastKeys[entry];
      listed[at + 3] = list.endKeys[entry];
    }
  }

  private dispatchFrom(frame: Frame, start: number, pipeline: Pipeline, set: DescriptorSet): void {
    const { constants, written } = this;
    const { gpu, layers } = this.context;
    const work = WORK_A_SPLAT * CLUSTER * layers;
    const most = Math.max(1, Math.floor(gpu.facts.workASubmit / work));
    for (let first = start; first < written; first += most) {
      constants.listStart = first;
      const count = (constants.clusterCount = Math.min(most, written - first));
      frame.spend(work * count);
      vkCmdPipelineBarrier2(frame.commands, AFTER_EARLIER_WORK);
      pipeline.bind(frame, set);
      pipeline.push(frame, constants);
      dispatch(
        gpu,
        frame,
        this.outputs.binRanges ? Math.ceil((count * LANES_IN_TURNS) / CLUSTER) : count,
      );
    }
  }

  private startSets(openTiles: ShaderArray | undefined): void {
    this.sets.replace((scope) => ({ scope, openTiles, made: this.objects.map(() => []) }));
  }

  private setFor(index: number, page: number): DescriptorSet {
    const { scope, made, openTiles = this.resources.openTiles } = this.sets.value!;
    if (made[index][page]) return made[index][page];
    const { gpu } = this.context;
    const { cameras, settings, states, model } = this.objects[index];
    const [splats, harmonics, sources] = model.pool.pages[page].arrays;
    const own = { cameras, settings, states: states.array, splats, harmonics, sources, openTiles };
    const resources = { ...this.resources, ...own };
    return (made[index][page] = new DescriptorSet(gpu, scope, layoutOf(gpu, PROJECT), resources));
  }
}

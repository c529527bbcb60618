// The first pass of both rasterizers: splats/project.comp, over the clusters in view.
import { vec3 } from 'gl-matrix';
import { asKind, type Camera } from '../../core/camera.ts';
import type { Size } from '../../core/geometry.ts';
import { grouped } from '../../core/text.ts';
import type { View } from '../../core/view.ts';
import {
  ARRAY_USAGE,
  asArray,
  mostElements,
  type ElementWords,
  type ShaderArray,
} from '../../gpu/arrays.ts';
import { either, memoryBarrier, Uses } from '../../gpu/barriers.ts';
import { createBuffer, createMappedBuffer } from '../../gpu/buffer.ts';
import type { BufferRange } from '../../gpu/descriptors.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import { FRAMES_IN_FLIGHT, type Frame } from '../../gpu/frame.ts';
import * as PROJECT from '../../gpu/generated/splats/project.comp.ts';
import { tooLarge } from '../../gpu/memory.ts';
import { dispatch } from '../../gpu/pipeline.ts';
import { vkCmdPipelineBarrier2 } from '../../native/vulkan.ts';
import type { Part } from '../../scene/part-view.ts';
import type { SplatScene } from '../../scene/splats.ts';
import type { CameraUniforms } from '../cameras.ts';
import { CLUSTER, clustersIn } from './clusters.ts';
import { SplatObject } from './object.ts';
import { QUAD_BYTES, WORK_A_SPLAT, type Page } from './pages.ts';

/** The last frame may still be drawing from the buffers that this one is about to overwrite. */
const AFTER_EARLIER_WORK = memoryBarrier(
  either(Uses.compute, either(Uses.indirect, Uses.vertexRead)),
  Uses.compute,
);

/** Room for a result for every splat, for one view. */
export function slotsFor({ gpu, layers }: LoadContext, scenes: readonly SplatScene[]): number {
  const count = scenes.reduce((sum, scene) => sum + scene.count, 0);
  const clusters = scenes.reduce((sum, scene) => sum + clustersIn(scene.count), 0);
  const { maxStorageBufferRange } = gpu.facts.limits;
  const slots = Math.max(1, clusters) * CLUSTER;
  const most = Math.floor(Math.min(maxStorageBufferRange / 4, mostElements(gpu, 4) / 2) / layers);
  if (slots <= most) return slots;
  throw tooLarge(
    gpu,
    `${grouped(count)} splats, past its ${grouped(most)}${layers > 1 ? ` for ${layers} views` : ''}`,
  );
}

function areParallel(cameras: readonly Camera[]): boolean {
  const { forward, eye } = asKind('perspective', cameras[0]);
  for (let view = 1; view < cameras.length; view++) {
    const other = asKind('perspective', cameras[view]);
    const ahead = vec3.dot(other.eye, forward) - vec3.dot(eye, forward);
    if (!vec3.exactEquals(other.forward, forward) || Math.abs(ahead) > 1e-6 * other.near)
      return false;
  }
  return true;
}

export class Projector {
  /** Any object's will do for a rasterizer, which reads only their sizes and near distances. */
  readonly cameras: CameraUniforms;
  readonly footprints: ShaderArray;
  /** After `project`: how many slots of each view were written. */
  slotsUsed = 0;
  /** After `project`: whether the first view's keys order every view exactly. */
  sharesOrder = true;

  private readonly objects: readonly SplatObject[];
  private readonly sortsByDistance: boolean;
  private readonly inView: Uint32Array;
  private readonly constants = new PROJECT.Page();

  /** `outputs` are the rasterizer's, since it knows whether the host must read them. */
  constructor(
    private readonly context: LoadContext,
    parts: readonly (Part<SplatScene> & { pages: readonly Page[] })[],
    private readonly slotsAView: number,
    outputs: { keys: BufferRange; binRanges?: ShaderArray },
  ) {
    const { gpu, scope, layers } = context;
    const usage = ARRAY_USAGE;
    const array = (label: string, size: number, words: ElementWords): ShaderArray =>
      asArray(gpu, scope, label, createBuffer(gpu, scope, { label, size, usage }), words);
    const footprints = array('splat footprints', layers * slotsAView * 2 * QUAD_BYTES, 4);
    // Something valid must be bound even where the shader never writes it.
    const { keys, binRanges = array('no bin ranges', 16, 2) } = outputs;
    this.constants.writesBins = outputs.binRanges !== undefined;

    const label = 'clusters in view';
    const size = (4 * FRAMES_IN_FLIGHT * slotsAView) / CLUSTER;
    const list = createMappedBuffer(gpu, scope, { label, size, usage }, 'upload');
    this.inView = new Uint32Array(list.contents);

    const leader = parts[0].scene;
    const resources = {
      clustersInView: asArray(gpu, scope, label, list, 1),
      keys,
      footprints,
      binRanges,
    };
    this.objects = parts.map(
      (part) => new SplatObject(context, part, part.pages, { leader, slotsAView, resources }),
    );
    this.sortsByDistance = !!leader.sortsByDistance;
    this.cameras = this.objects[0].cameras;
    this.footprints = footprints;
  }

  project(frame: Frame, view: View, size: Size): void {
    const { constants, inView } = this;
    const listStart = (frame.slot * this.slotsAView) / CLUSTER;
    this.sharesOrder =
      view.cameras.length === 1 || (!this.sortsByDistance && areParallel(view.cameras));
    constants.sharesOrder = this.sharesOrder;
    constants.listStart = listStart;

    frame.pass('project');
    let listed = 0;
    for (const object of this.objects) {
      const pipeline = object.aim(frame.slot, view, size);
      if (!pipeline) continue;
      for (const { firstCluster, clusters, set } of object.pages) {
        const first = listed;
        for (let cluster = 0; cluster < clusters; cluster++) {
          if (object.clusters.isInView(firstCluster + cluster))
            inView[listStart + listed++] = cluster;
        }
        constants.firstCluster = first;
        constants.clusterCount = listed - first;
        frame.spend(WORK_A_SPLAT * (listed - first) * CLUSTER * view.cameras.length);
        vkCmdPipelineBarrier2(frame.commands, AFTER_EARLIER_WORK);
        pipeline.bind(frame, set);
        pipeline.push(frame, constants);
        dispatch(this.context.gpu, frame, listed - first);
      }
    }
    // With every object hidden, the sort must still wait for the last frame's draw.
    if (listed === 0) vkCmdPipelineBarrier2(frame.commands, AFTER_EARLIER_WORK);
    this.slotsUsed = listed * CLUSTER;
  }
}

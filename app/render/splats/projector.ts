// The first pass of both rasterizers: splats/project.comp, over the clusters in view.
import { vec3 } from 'gl-matrix';
import { asKind, type Camera } from '../../core/camera.ts';
import type { Size, Vec3 } from '../../core/geometry.ts';
import { grouped } from '../../core/text.ts';
import { VIEW_MODES, type View } from '../../core/view.ts';
import { either, memoryBarrier, Uses } from '../../gpu/barriers.ts';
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
  type BufferRange,
} from '../../gpu/descriptors.ts';
import {
  createFrameUniforms,
  FRAMES_IN_FLIGHT,
  type Frame,
  type FrameUniforms,
} from '../../gpu/frame.ts';
import { tooLarge } from '../../gpu/memory.ts';
import { createComputePipeline, dispatch, type Pipeline } from '../../gpu/pipeline.ts';
import type { StepContext } from '../../gpu/renderer.ts';
import type { Shaders } from '../../gpu/shaders.ts';
import { MOST_VIEWS } from '../../gpu/target.ts';
import { vkCmdPipelineBarrier2 } from '../../native/vulkan.ts';
import { quantilePoint, samplePoints } from '../../scene/positions.ts';
import { CLASSIC_VARIANCE, type SplatScene } from '../../scene/splats.ts';
import { createCameraUniforms, writeCameras } from '../cameras.ts';
import { CLUSTER, Clusters, clustersIn } from './clusters.ts';
import { drawnDegree, QUAD_BYTES, type Page } from './pages.ts';

export const PROJECT = 'splats/project.comp';

/** Offsets in words into the shader's Settings block. */
const AT = {
  pivot: 0,
  variance: 3,
  cropMin: 4,
  minOpacity: 7,
  cropMax: 8,
  maxSize: 11,
  compensate: 12,
  slotsAView: 13,
  pivotDepths: 16,
};

/** The last frame may still be drawing from the buffers that this one is about to overwrite. */
const AFTER_EARLIER_WORK = memoryBarrier(
  either(Uses.compute, either(Uses.indirect, Uses.vertexRead)),
  Uses.compute,
);

const USUAL = { mode: 'colour', shDegree: 4 } as const;

export type ProjectPipelines = (view: Pick<View, 'mode' | 'shDegree'>) => Pipeline;

export function createProjectPipelines(
  { gpu, scope, layers }: StepContext,
  shaders: Shaders,
  scene: SplatScene,
): ProjectPipelines {
  const label = 'project splats';
  const layout = createLayout(gpu, scope, {
    label,
    stages: COMPUTE,
    bindings: [
      'frameUniforms',
      'frameUniforms',
      'array',
      'array',
      'array',
      'storageBuffer',
      'array',
      'array',
    ],
    pushConstantBytes: 20,
  });
  const constants = [drawnDegree(scene), layers, Number(scene.sortsByDistance ?? 0)];
  const made: Pipeline[][] = VIEW_MODES.map(() => []);
  const pipelineFor: ProjectPipelines = ({ mode, shDegree }) => {
    // Only these two change a splat's shape.
    const shape = mode === 'centres' || mode === 'ellipsoids' ? VIEW_MODES.indexOf(mode) : 0;
    const degree = Math.min(shDegree, drawnDegree(scene));
    return (made[shape][degree] ??= createComputePipeline(gpu, scope, {
      label,
      layout,
      shader: shaders[PROJECT],
      constants: [...constants, shape, degree],
    }));
  };
  // The others wait until they are wanted, as most never are.
  pipelineFor(USUAL);
  return pipelineFor;
}

/** Room for a result for every splat, for one view. */
export function slotsFor({ gpu, layers }: StepContext, { count }: SplatScene): number {
  const { maxStorageBufferRange } = gpu.facts.limits;
  const slots = Math.max(1, clustersIn(count)) * CLUSTER;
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
  readonly cameras: FrameUniforms;
  readonly footprints: ShaderArray;
  /** After `project`: how many slots of each view were written. */
  slotsUsed = 0;
  /** After `project`: whether the first view's keys order every view exactly. */
  sharesOrder = true;

  private readonly settings: FrameUniforms;
  private readonly clusters: Clusters;
  private readonly pivot: Vec3;
  private readonly inView: Uint32Array;
  private readonly sets;
  private readonly offsets: readonly number[][];
  private readonly constants = new Uint32Array(5);

  /** `outputs` are the rasterizer's, since it knows whether the host must read them. */
  constructor(
    private readonly context: StepContext,
    private readonly scene: SplatScene,
    private readonly pipelineFor: ProjectPipelines,
    private readonly pages: readonly Page[],
    readonly slotsAView: number,
    outputs: { keys: BufferRange; binRanges?: ShaderArray },
  ) {
    const { gpu, scope, layers } = context;
    const usage = ARRAY_USAGE;
    const array = (label: string, size: number, words: ElementWords): ShaderArray =>
      asArray(gpu, scope, label, createBuffer(gpu, scope, { label, size, usage }), words);
    this.footprints = array('splat footprints', layers * slotsAView * 2 * QUAD_BYTES, 4);
    // Something valid must be bound even where the shader never writes it.
    const { keys, binRanges = array('no bin ranges', 16, 2) } = outputs;

    this.constants[3] = Number(outputs.binRanges !== undefined);

    const label = 'clusters in view';
    const size = (4 * FRAMES_IN_FLIGHT * slotsAView) / CLUSTER;
    const list = createMappedBuffer(gpu, scope, { label, size, usage }, 'upload');
    const listArray = asArray(gpu, scope, label, list, 1);
    this.inView = new Uint32Array(list.contents);
    this.clusters = new Clusters(scene, layers);
    this.pivot = quantilePoint(samplePoints(scene.positions), 0.5);

    const cameras = (this.cameras = createCameraUniforms(context));
    const settings = createFrameUniforms(
      gpu,
      scope,
      'splat settings',
      4 * (AT.pivotDepths + 4 * MOST_VIEWS),
    );
    this.settings = settings;
    this.offsets = cameras.slots.map((each, slot) => [
      ...each.dynamicOffsets,
      ...settings.slots[slot].dynamicOffsets,
    ]);
    this.sets = pages.map(({ splats, harmonics }) =>
      createDescriptorSet(gpu, scope, pipelineFor(USUAL).layout, [
        cameras,
        settings,
        listArray,
        splats,
        harmonics,
        keys,
        this.footprints,
        binRanges,
      ]),
    );
  }

  project({ commands, slot, timer }: Frame, view: View, size: Size): void {
    const { scene, pages, constants, inView } = this;
    const pipeline = this.pipelineFor(view);
    writeCameras(this.cameras.slots[slot].floats, view.cameras, scene.origin, size);
    this.writeSettings(slot, view);
    this.clusters.aim(view.cameras, size, this.settings.slots[slot].floats[AT.variance]);
    this.sharesOrder =
      view.cameras.length === 1 || (!scene.sortsByDistance && areParallel(view.cameras));

    constants[4] = Number(this.sharesOrder);
    const listStart = (slot * this.slotsAView) / CLUSTER;
    let listed = 0;
    for (let page = 0; page < pages.length; page++) {
      const first = listed;
      for (let cluster = 0; cluster < pages[page].clusters; cluster++) {
        if (this.clusters.isInView(pages[page].firstCluster + cluster))
          inView[listStart + listed++] = cluster;
      }
      constants[0] = listStart;
      constants[1] = first;
      constants[2] = listed - first;
      vkCmdPipelineBarrier2(commands, AFTER_EARLIER_WORK);
      pipeline.bind(commands, this.sets[page], this.offsets[slot]);
      pipeline.push(commands, constants);
      dispatch(this.context.gpu, commands, listed - first);
    }
    this.slotsUsed = listed * CLUSTER;
    timer.mark('project');
  }

  private writeSettings(slot: number, { cameras, antialias, cut }: View): void {
    const { floats, integers } = this.settings.slots[slot];
    const { scene, pivot } = this;
    const variance = antialias === 'auto' ? (scene.antialiasVariance ?? 'off') : antialias;
    floats.set(pivot, AT.pivot);
    floats[AT.variance] = variance === 'off' ? CLASSIC_VARIANCE : variance;
    floats[AT.minOpacity] = cut.minOpacity ?? 0;
    floats[AT.maxSize] = cut.maxSize ?? Infinity;
    integers[AT.compensate] = Number(variance !== 'off');
    integers[AT.slotsAView] = this.slotsAView;
    for (let k = 0; k < 3; k++) {
      floats[AT.cropMin + k] = (cut.crop?.min[k] ?? -Infinity) - scene.origin[k];
      floats[AT.cropMax + k] = (cut.crop?.max[k] ?? Infinity) - scene.origin[k];
    }
    for (let view = 0; view < cameras.length; view++) {
      const { eye, forward } = asKind('perspective', cameras[view]);
      let depth = 0;
      for (let k = 0; k < 3; k++) depth += forward[k] * (scene.origin[k] - eye[k] + pivot[k]);
      floats[AT.pivotDepths + 4 * view] = depth;
    }
  }
}

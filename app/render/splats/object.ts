// One file's splats in a scene: where they lie, and what splats/project.comp is told of them.
import { asKind } from '../../core/camera.ts';
import type { Size, Vec3 } from '../../core/geometry.ts';
import { VIEW_MODES, type View } from '../../core/view.ts';
import { asArray } from '../../gpu/arrays.ts';
import { DescriptorSet, layoutOf, type Resources } from '../../gpu/descriptors.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import * as PROJECT from '../../gpu/generated/splats/project.comp.ts';
import { computePipeline, type Pipeline } from '../../gpu/pipeline.ts';
import { createFrameUniforms } from '../../gpu/uniforms.ts';
import { partViewer, type Part, type PartView } from '../../scene/part-view.ts';
import { quantilePoint, samplePoints } from '../../scene/positions.ts';
import { CLASSIC_VARIANCE, MOST_DEGREE, type SplatScene } from '../../scene/splats.ts';
import { createCameraUniforms, writeCameras } from '../cameras.ts';
import { StateBuffer, writeEdits } from '../cut.ts';
import { CLUSTER, Clusters } from './clusters.ts';
import type { Page } from './pages.ts';

/** What all the objects of a scene share, so that one sort orders them all. */
export interface Shared {
  /** It gives the key to sort by, and the space to blend in. */
  readonly leader: SplatScene;
  readonly slotsAView: number;
  readonly resources: Resources<'clustersInView' | 'keys' | 'footprints' | 'binRanges'>;
}

export class SplatObject {
  readonly cameras;
  readonly clusters: Clusters;
  readonly pages: readonly (Page & { set: DescriptorSet; states: StateBuffer })[];
  private readonly scene: SplatScene;
  private readonly viewOfPart;
  private readonly settings;
  private readonly pivot: Vec3;
  private readonly pipelines: Pipeline[] = [];

  constructor(
    private readonly context: LoadContext,
    { scene, index }: Part<SplatScene>,
    pages: readonly Page[],
    private readonly shared: Shared,
  ) {
    const { gpu, scope, layers } = context;
    this.scene = scene;
    this.viewOfPart = partViewer(index);
    this.clusters = new Clusters(scene, layers);
    this.pivot = quantilePoint(samplePoints(scene.positions), 0.5);
    const cameras = (this.cameras = createCameraUniforms(context));
    const settings = createFrameUniforms(gpu, scope, 'splat settings', PROJECT.Settings);
    for (const block of settings.slots)
      block.assign({ pivot: this.pivot, slotsAView: shared.slotsAView });
    this.settings = settings;
    this.pages = pages.map((page) => {
      const { splats, harmonics, firstCluster, clusters } = page;
      const states = new StateBuffer(gpu, scope, firstCluster * CLUSTER, clusters * CLUSTER);
      const own = {
        cameras,
        settings,
        splats,
        harmonics,
        states: asArray(gpu, scope, 'states', states.buffer, 1),
      };
      return {
        ...page,
        states,
        set: new DescriptorSet(gpu, scope, layoutOf(gpu, PROJECT), { ...shared.resources, ...own }),
      };
    });
    // The others wait until they are wanted, as most never are.
    this.pipelineFor('colour', MOST_DEGREE, false);
  }

  /** Writes this frame's uniforms. Returns the pipeline to project with, unless it is hidden. */
  aim(slot: number, whole: View, size: Size): Pipeline | undefined {
    const view = this.viewOfPart(whole);
    const { scene, pages } = this;
    const { isHidden, states } = view.object;
    writeCameras(this.cameras.slots[slot], view.cameras, scene.origin, size);
    if (isHidden) return undefined;
    const asked = view.antialias === 'auto' ? scene.antialiasVariance : view.antialias;
    const variance = typeof asked === 'number' ? asked : CLASSIC_VARIANCE;
    const settings = this.settings.slots[slot];
    settings.filterVariance = variance;
    settings.compensate = typeof asked === 'number';
    this.writePlace(settings, view);
    this.clusters.aim(view.cameras, size, variance);
    for (const page of pages) page.states.follow(states);
    return this.pipelineFor(view.mode, view.shDegree, !!states);
  }

  private writePlace(settings: PROJECT.Settings, view: PartView): void {
    const { scene, pivot } = this;
    const { cameras, cut, object } = view;
    const { scale } = object.transform;
    writeEdits(settings, view, scene.origin);
    settings.minOpacity = cut.minOpacity ?? 0;
    settings.maxSize = (cut.maxSize ?? Infinity) / scale;
    settings.unit = scale;
    for (let layer = 0; layer < cameras.length; layer++) {
      const { eye, forward } = asKind('perspective', cameras[layer]);
      let depth = 0;
      for (let k = 0; k < 3; k++) depth += forward[k] * (scene.origin[k] - eye[k] + pivot[k]);
      settings.pivotDepths[layer][0] = depth;
    }
  }

  private pipelineFor(mode: View['mode'], mostDegree: number, hasStates: boolean): Pipeline {
    const { scene, context } = this;
    const { leader } = this.shared;
    // Only these two change a splat's shape.
    const shape = mode === 'centres' || mode === 'ellipsoids' ? VIEW_MODES.indexOf(mode) : 0;
    const degree = Math.min(mostDegree, scene.shDegree);
    const variant = 2 * (shape * (MOST_DEGREE + 1) + degree) + Number(hasStates);
    return (this.pipelines[variant] ??= computePipeline(context.gpu, {
      shader: PROJECT,
      constants: {
        DEGREE: scene.shDegree,
        SHOWN_DEGREE: degree,
        MODE: shape,
        VIEWS: context.layers,
        HAS_STATES: hasStates,
        SORTS_BY_DISTANCE: !!leader.sortsByDistance,
        TO_LINEAR: !!leader.isLinear && !scene.isLinear,
        TO_ENCODED: !leader.isLinear && !!scene.isLinear,
      },
    }));
  }
}

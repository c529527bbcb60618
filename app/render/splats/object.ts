// One file's splats in a scene: where they lie, and what splats/project.comp is told of them.
import { asKind } from '../../core/camera.ts';
import type { Size, Vec3 } from '../../core/geometry.ts';
import { State, VIEW_MODES, type View } from '../../core/view.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import * as PROJECT from '../../gpu/generated/splats/project.comp.ts';
import { computePipeline, type Pipeline } from '../../gpu/pipeline.ts';
import { createFrameUniforms } from '../../gpu/uniforms.ts';
import { MOST_DEVIATIONS } from '../../scene/detail/build.ts';
import type { Chooser, Chosen } from '../../scene/detail/choose.ts';
import type { Planned } from '../../scene/detail/exact.ts';
import { Sight } from '../../scene/detail/sight.ts';
import type { Piece } from '../../scene/detail/tree.ts';
import { partViewer, type PartView } from '../../scene/part-view.ts';
import { quantilePoint, samplePoints } from '../../scene/positions.ts';
import {
  CLASSIC_VARIANCE,
  largestScale,
  MOST_DEGREE,
  type SplatScene,
} from '../../scene/splats.ts';
import { createCameraUniforms, writeCameras } from '../cameras.ts';
import { StateBuffer, writeEdits } from '../cut.ts';
import type { SplatModel } from './model.ts';
import type { Occluders } from './occluders.ts';

/** What all the objects of a scene share, so that one sort orders them all. */
export interface Shared {
  /** It gives the key to sort by, and the space to blend in. */
  readonly leader: SplatScene;
  /** Only the tile path has them. */
  readonly occluders?: Occluders;
}

/** A draft's own pixels need less of a filter, since it is enlarged smoothly. */
const DRAFT_VARIANCE = 0.05;

export class SplatObject implements Planned, Chosen<SplatScene> {
  readonly cameras;
  readonly settings;
  readonly states: StateBuffer;
  readonly sight: Sight;
  readonly piece;
  readonly regions;
  isHidden = false;

  /** Of the draft that the occluders are from. */
  private readonly lastSight: Sight;
  private readonly viewOfPart;
  private readonly pivot: Vec3;
  private readonly pipelines: Pipeline[] = [];
  private readonly shown = { mode: 0, degree: 0, hasStates: false };
  private filtered?: { from?: Uint8Array; minOpacity: number; maxSize: number; states: Uint8Array };

  constructor(
    private readonly context: LoadContext,
    readonly model: SplatModel,
    index: number,
    firstRank: number,
    private readonly shared: Shared,
  ) {
    const { gpu, scope, layers } = context;
    const { scene, finer } = model;
    const stateCount = finer?.states.length ?? scene.count;
    this.piece = model.piece;
    this.regions = model.regions;
    this.viewOfPart = partViewer(index);
    this.sight = new Sight(layers, shared.leader.sortsByDistance);
    this.lastSight = new Sight(1);
    this.pivot = quantilePoint(samplePoints(scene.positions), 0.5);
    this.cameras = createCameraUniforms(context);
    this.settings = createFrameUniforms(gpu, scope, 'splat settings', PROJECT.Settings);
    this.states = new StateBuffer(gpu, scope, stateCount);
    for (const block of this.settings.slots)
      block.look.assign({ pivot: this.pivot, firstRank, lastState: stateCount - 1 });
  }

  /** Writes this frame's uniforms. */
  aim(slot: number, whole: View, size: Size, isDraft: boolean): void {
    const view = this.viewOfPart(whole);
    const { sight, shown, model } = this;
    const { scene } = model;
    writeCameras(this.cameras.slots[slot], view.cameras, scene.origin, size);
    this.isHidden = !!view.object.isHidden;
    if (this.isHidden) return;
    const settings = this.settings.slots[slot];
    const { look } = settings;
    this.writeFilter(look, view);
    this.writePlace(settings, view);
    sight.aim(view.cameras, scene.origin, size);

    look.isDraft = isDraft;
    const states = isDraft ? this.draftStates(look, view) : view.object.states;
    this.states.follow(states);
    // Only these two change a splat's shape.
    shown.mode =
      view.mode === 'centres' || view.mode === 'ellipsoids' ? VIEW_MODES.indexOf(view.mode) : 0;
    shown.degree = Math.min(view.shDegree, model.shDegree);
    shown.hasStates = !!states;
  }

  /** After `aim`. Each variant waits until it is wanted, as most never are. */
  pipelineFor(sifts: boolean): Pipeline {
    const { model, context } = this;
    const { leader } = this.shared;
    const { mode, degree, hasStates } = this.shown;
    const variant = 4 * (mode * (MOST_DEGREE + 1) + degree) + 2 * +hasStates + +sifts;
    return (this.pipelines[variant] ??= computePipeline(context.gpu, {
      shader: PROJECT,
      constants: {
        DEGREE: model.shDegree,
        SHOWN_DEGREE: degree,
        MODE: mode,
        VIEWS: context.layers,
        HAS_STATES: hasStates,
        SIFTS: sifts,
        IN_TURNS: !!this.shared.occluders,
        SORTS_BY_DISTANCE: !!leader.sortsByDistance,
        TO_LINEAR: !!leader.isLinear && !model.scene.isLinear,
        TO_ENCODED: !leader.isLinear && !!model.scene.isLinear,
      },
    }));
  }

  offer(chooser: Chooser<SplatScene>): void {
    if (this.model.finer) this.model.finer.offer(chooser, this.sight, this.regions!.bounds);
    else chooser.visit(this.piece, 1);
  }

  onLeaf(piece: Piece<SplatScene>, leaf: number, urgency: number): void {
    this.model.finer?.want(piece, leaf, urgency);
  }

  shareSeen(bounds: Float32Array, node: number): number {
    return this.shared.occluders?.shareSeen(this.lastSight, bounds, node) ?? 1;
  }

  /** Once a draft has been chosen. */
  keepSight(): void {
    this.lastSight.copy(this.sight);
  }

  /** With fewer pixels, the exact picture's filter is narrower, and the rest must add no light. */
  private writeFilter(look: PROJECT.Look, { antialias, draftScale = 1 }: PartView): void {
    const asked = antialias === 'auto' ? this.model.scene.antialiasVariance : antialias;
    const area = draftScale ** 2;
    const exact = (typeof asked === 'number' ? asked : CLASSIC_VARIANCE) * area;
    const variance = exact + DRAFT_VARIANCE * (1 - area);
    look.filterVariance = variance;
    look.uncompensatedVariance = typeof asked === 'number' ? 0 : exact;
    this.sight.extraPixels = MOST_DEVIATIONS * Math.sqrt(Math.max(variance, CLASSIC_VARIANCE));
  }

  private writePlace(settings: PROJECT.Settings, view: PartView): void {
    const { pivot } = this;
    const { origin } = this.model.scene;
    const { cameras, cut, object } = view;
    const { scale } = object.transform;
    const { look } = settings;
    writeEdits(look, view, origin);
    look.minOpacity = cut.minOpacity ?? 0;
    look.maxSize = (cut.maxSize ?? Infinity) / scale;
    look.unit = scale;
    for (let layer = 0; layer < cameras.length; layer++) {
      const { eye, forward } = asKind('perspective', cameras[layer]);
      let depth = 0;
      for (let k = 0; k < 3; k++) depth += forward[k] * (origin[k] - eye[k] + pivot[k]);
      settings.pivotDepths[layer][0] = depth;
    }
  }

  /** A merged splat's own size and opacity say nothing, so filters go by its source's state. */
  private draftStates(look: PROJECT.Look, { object }: PartView): Uint8Array | undefined {
    const { minOpacity, maxSize } = look;
    const { scene, finer } = this.model;
    const from = object.states;
    look.minOpacity = 0;
    look.maxSize = Infinity;
    if (finer || (minOpacity === 0 && maxSize === Infinity)) return finer?.states ?? from;
    const { filtered: last } = this;
    if (last && last.from === from && last.minOpacity === minOpacity && last.maxSize === maxSize)
      return last.states;
    const states = from?.slice() ?? new Uint8Array(scene.count);
    for (let i = 0; i < states.length; i++)
      if (scene.opacities[i] < minOpacity || largestScale(scene, i) > maxSize)
        states[i] |= State.HIDDEN;
    this.filtered = { from, minOpacity, maxSize, states };
    return states;
  }
}

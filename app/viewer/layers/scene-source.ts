// The open scene, drawn for each eye by vitrail, or mirrored from a headset.
import { pointAt, project } from '../../core/camera.ts';
import type { Size } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { mostViews } from '../../gpu/target.ts';
import { LayerBench, needsMultipass, type Sight } from '../../headless/layer-bench.ts';
import { opticsOf, settleLayers, sightOf } from '../../headless/layer-check.ts';
import { distanceOf, type Shot } from '../../project/shot.ts';
import {
  eyeSizeFor,
  settleComparison,
  type CompareMode,
  type Comparison,
} from '../../render/layers/comparison.ts';
import { firstToSecond } from '../../scene/eye-planes.ts';
import {
  disparityAt,
  disparityFacts,
  lensesOf,
  sizeForAngles,
  type Rig,
} from '../../scene/eyes.ts';
import { buttons, fold, hint, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import { SceneFollower } from '../scene-follower.ts';
import type { Workspace } from '../workspace.ts';
import { sceneCommand } from './commands.ts';
import type { LiveLayers } from './live.ts';
import { eyeWidgets, imageWidgets, passWidgets, type Usual } from './panel.ts';
import type { Change, LayerSettings, LayerSource, Reading, Shown, Spot } from './source.ts';
import { Stopwatch } from './stopwatch.ts';

/** Measuring waits until the user has been still this long. */
const REST_MS = 400;

/** All that is settled for one picture. */
interface Now extends Shown {
  readonly sight: Sight;
  /** What vitrail drew. A headset chooses its own. */
  readonly own?: { readonly shot: Shot; readonly rig: Rig };
  hasDepths: boolean;
}

export class SceneSource implements LayerSource {
  sceneLayers: number;
  shown?: Now;
  private readonly follower: SceneFollower;
  private readonly stopwatch = new Stopwatch();
  private bench?: LayerBench;
  private usual?: Usual & { for: Document };
  /** The file that the eyes' distances were chosen for. */
  private eyesAreFor?: string;
  private isStale = true;
  private isOverdrawn = false;
  private mirrored?: LiveLayers['latest'];

  constructor(
    private readonly workspace: Workspace,
    private readonly first: LayerSettings,
    private readonly change: Change,
    private readonly live: LiveLayers,
  ) {
    this.follower = new SceneFollower(workspace);
    this.sceneLayers = first.views ?? 2;
  }

  get isBusy(): boolean {
    return this.live.isOn || this.isPlaying || this.isMeasuring || !this.isResting;
  }

  get isSteady(): boolean {
    return this.isResting && !this.live.isOn;
  }

  private get isPlaying(): boolean {
    return !!this.workspace.document?.timeline.isPlaying;
  }

  private get isResting(): boolean {
    return performance.now() - this.follower.movedAt > REST_MS;
  }

  private get isMeasuring(): boolean {
    return !!this.shown?.own && this.stopwatch.isRunning && !this.isPlaying;
  }

  update(elapsed: number, settings: LayerSettings, isStale: boolean): boolean {
    const { workspace, follower, live } = this;
    const { renderer } = workspace;
    const latest = live.isOn ? live.latest : undefined;
    this.sceneLayers = live.isOn ? 2 : (settings.views ?? 2);
    const size = live.isOn
      ? (latest ?? renderer).target.size
      : this.eyeSizeIn(settings, settings.compare);
    // Framed for the narrowest picture, so that the eyes stay where they are in every mode.
    const framing = workspace.document?.orbit ? this.eyeSizeIn(settings) : size;
    const bench = (this.bench ??= new LayerBench(renderer, renderer.scope.child('layers')));
    const hasMoved = follower.advance(elapsed, this.sceneLayers, size, framing);
    const document = follower.ready;
    this.isStale ||= isStale || hasMoved || latest !== this.mirrored;
    this.mirrored = latest;
    if (!document || (live.isOn && !latest)) {
      this.shown = undefined;
      return hasMoved;
    }
    if (this.usual?.for !== document && this.adopt(document)) return false;
    if (this.shown && !this.isStale) {
      const { own, sight } = this.shown;
      if (!own || !this.isResting || !this.isMeasuring || !this.hasMultipass(bench)) return false;
      this.stopwatch.step(bench, own.shot, sight);
      workspace.refresh();
      // It drew a moved view over the layers.
      this.isOverdrawn = true;
      this.isStale = !this.isMeasuring || this.shown.comparison.compare === 'flicker';
      return false;
    }
    const shot = document.shotAt(size);
    this.shown = latest
      ? this.mirror(bench, shot, latest, settings)
      : this.draw(bench, document, shot, settings);
    [this.isStale, this.isOverdrawn] = [!this.shown, false];
    if (!workspace.gestures.isDragging) workspace.refresh();
    return !!this.shown;
  }

  restore(): void {
    if (this.isOverdrawn && this.shown)
      this.bench?.renderFor(this.shown.comparison, this.shown.sight);
    this.isOverdrawn = false;
  }

  async read(spot: Spot, otherLayer: number): Promise<Reading> {
    const { shown, bench } = this;
    if (!shown || !bench) return { spot, rows: [] };
    const { sight } = shown;
    const { size } = shown.sources.targets[0];
    const cameras = [spot.layer, otherLayer].map((layer) => sight.view.cameras[layer]);
    const [lens] = lensesOf(cameras) ?? [];
    let { at, point } = spot;
    let disparity;
    if (point && lens) {
      const [x, y, depth] = project(lens, size, point);
      at = [x, y];
      if (depth > 0) disparity = disparityAt(sight.head, cameras, size, at, 1 / depth);
    } else if (at[0] < size.width && at[1] < size.height) {
      if (!shown.hasDepths) bench.renderDepths(sight.view);
      shown.hasDepths = true;
      disparity = await bench.disparityAt(
        sight,
        [spot.layer, otherLayer],
        Math.floor(at[0]),
        Math.floor(at[1]),
      );
      if (disparity?.depth && lens) point = pointAt(lens, size, ...at, disparity.depth);
    }
    const { horizontal = 0, vertical = 0 } = disparity?.pixels ?? {};
    return {
      spot: { ...spot, at, point },
      partner: disparity && { layer: otherLayer, at: [at[0] - horizontal, at[1] - vertical] },
      rows: disparityFacts(disparity),
    };
  }

  nameOf(layer: number, side: number): string {
    const { acrossModes, pair = [] } = this.shown?.comparison ?? {};
    return acrossModes ? `Layer ${pair[0]}, ${side ? 'multipass' : 'multiview'}` : `Layer ${layer}`;
  }

  widgets(settings: LayerSettings, comparing: Widgets): Widgets {
    const { shown, usual, bench, workspace, change, live } = this;
    if (live.isOn) return [live.widgets(), comparing];
    if (!shown?.own || !usual || !bench) {
      return [
        live.widgets(),
        hint('The layers appear once the scene is on the device.'),
        this.sceneLayers > 1 &&
          !workspace.loading.progress &&
          buttons({ label: 'Try one view', onPress: () => change({ views: 1, pair: undefined }) }),
      ];
    }
    const { timeline } = usual.for;
    const { rig } = shown.own;
    return [
      comparing,
      timeline.duration > 0 &&
        buttons({
          label: timeline.isPlaying ? 'Pause' : 'Play',
          onPress: () => timeline.togglePlaying(),
        }),
      live.widgets(),
      fold('Eyes', true, () => eyeWidgets(rig, settings, usual, change)),
      fold('Multiview against multipass', true, () => [
        passWidgets(shown.comparison, change),
        this.stopwatch.widgets(timeline.isPlaying),
      ]),
      fold('Images', true, () => imageWidgets(workspace.renderer.target, bench.layerViews)),
    ];
  }

  command(comparison: Comparison): string | undefined {
    const { shown, usual } = this;
    return (
      shown?.own && usual && sceneCommand(usual.for, shown.own.shot.size, shown.own.rig, comparison)
    );
  }

  async leave(): Promise<void> {
    const { loading } = this.workspace;
    if (loading.isRunningFor(this)) await loading.stop();
    await this.live.leave();
    this.bench?.close();
    this.stopwatch.forget();
    this.bench = this.shown = this.usual = this.mirrored = undefined;
  }

  private draw(
    bench: LayerBench,
    document: Document,
    shot: Shot,
    settings: LayerSettings,
  ): Now | undefined {
    const { rig, comparison } = settleLayers(shot, {
      ...settings,
      ipd: settings.ipd ?? this.usual?.ipd,
    });
    if (needsMultipass(comparison) && !this.hasMultipass(bench)) return undefined;
    const sight = sightOf(shot, rig);
    bench.renderFor(comparison, sight);
    this.stopwatch.follow(document, shot.size, rig);
    const eyes = (rig.angles ?? rig.cant) ? lensesOf(sight.view.cameras) : undefined;
    return {
      ...{ comparison, sight, own: { shot, rig } },
      sources: bench.sourcesFor(comparison, sight),
      between: eyes && ((from, to) => firstToSecond([eyes[from], eyes[to]], shot.size)),
      hasDepths: comparison.compare === 'disparity',
    };
  }

  private mirror(
    bench: LayerBench,
    shot: Shot,
    { target, view }: Required<LiveLayers>['latest'],
    settings: LayerSettings,
  ): Now {
    const pair = settings.pair?.every((layer) => layer < 2) ? settings.pair : undefined;
    const comparison = settleComparison({ ...settings, pair, acrossModes: false }, 2, 'infinity');
    const sight = { view, head: view.cameras[0], distance: distanceOf(shot) };
    const hasDepths = comparison.compare === 'disparity';
    if (hasDepths) bench.renderDepths(view);
    const eyes = lensesOf(view.cameras);
    return {
      ...{ comparison, sight, hasDepths },
      sources: bench.sourcesFor(comparison, sight, target),
      between: eyes && ((from, to) => firstToSecond([eyes[from], eyes[to]], target.size)),
    };
  }

  private eyeSizeIn(settings: LayerSettings, compare: CompareMode = 'side-by-side'): Size {
    const { viewport, document } = this.workspace;
    const room = eyeSizeFor(compare, this.sceneLayers, viewport);
    const { angles } = opticsOf(settings);
    return settings.eyeSize ?? (angles && document?.orbit ? sizeForAngles(angles[0], room) : room);
  }

  /** Returns whether that changed the settings. */
  private adopt(document: Document): boolean {
    const { viewport, renderer } = this.workspace;
    const { path } = document.opened;
    // Another file has other units.
    const isOther = (this.eyesAreFor ?? path) !== path;
    if (isOther) this.change({ ipd: undefined, convergence: undefined });
    this.eyesAreFor = path;
    this.usual = {
      for: document,
      ipd: settleLayers(document.shotAt(viewport), {}).rig.ipd,
      distance: document.orbit?.distance,
      mostViews: mostViews(renderer.gpu),
      eyeSize: this.first.eyeSize,
    };
    if (isOther) this.shown = undefined;
    return isOther;
  }

  private hasMultipass(bench: LayerBench): boolean {
    const { loading } = this.workspace;
    if (bench.canDrawMultipass || loading.progress) return bench.canDrawMultipass;
    const prepare = async (job: Job): Promise<void> => {
      try {
        await bench.prepareMultipass(job);
      } catch (error) {
        this.stopwatch.stop();
        this.change({ passMode: 'multiview', acrossModes: false });
        throw error;
      }
    };
    loading.start('Loading the scene for multipass', prepare, this);
    return false;
  }
}

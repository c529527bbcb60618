// The open scene, drawn for each eye by vitrail, or mirrored from a headset.
import type { Size } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { mostViews } from '../../gpu/target.ts';
import { LayerBench, needsMultipass } from '../../headless/layer-bench.ts';
import { opticsOf, settleLayers } from '../../headless/layer-check.ts';
import type { Shot } from '../../project/shot.ts';
import { eyeSizeFor, type CompareMode, type Comparison } from '../../render/layers/comparison.ts';
import { sizeForAngles } from '../../scene/eyes.ts';
import { buttons, fold, hint, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import { SceneFollower } from '../scene-follower.ts';
import type { Workspace } from '../workspace.ts';
import { sceneCommand } from './commands.ts';
import type { LiveLayers } from './live.ts';
import { eyeWidgets, imageWidgets, passWidgets, type Usual } from './panel.ts';
import { drawLayers, mirrorLayers, readLayers, type SceneLayers } from './scene-layers.ts';
import type { Change, LayerSettings, LayerSource, Reading, Spot } from './source.ts';
import { Stopwatch } from './stopwatch.ts';

/** Measuring waits until the user has been still this long. */
const REST_MS = 400;

export class SceneSource implements LayerSource {
  sceneLayers: number;
  shown?: SceneLayers;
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
      ? mirrorLayers(bench, shot, latest, settings)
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

  read(spot: Spot, otherLayer: number): Reading | Promise<Reading> {
    const { shown, bench } = this;
    return shown && bench ? readLayers(bench, shown, spot, otherLayer) : { spot, rows: [] };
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
  ): SceneLayers | undefined {
    const { rig, comparison } = settleLayers(shot, {
      ...settings,
      ipd: settings.ipd ?? this.usual?.ipd,
    });
    if (needsMultipass(comparison) && !this.hasMultipass(bench)) return undefined;
    this.stopwatch.follow(document, shot.size, rig);
    return drawLayers(bench, shot, rig, comparison);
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

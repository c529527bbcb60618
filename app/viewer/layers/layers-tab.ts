import { clamp, contains, fitInside, type Rectangle, type Size } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import type { InputEvent } from '../../core/input.ts';
import type { Frame } from '../../gpu/frame.ts';
import { mostViews, type Target } from '../../gpu/target.ts';
import { LayerBench, needsMultipass, type Sight } from '../../headless/layer-bench.ts';
import { settleLayers, sightOf } from '../../headless/layer-check.ts';
import {
  cellsOf,
  COMPARE_MODES,
  comparisonSize,
  eyeSizeFor,
  FLICKERS_A_SECOND,
  type CompareMode,
  type Comparison,
} from '../../render/layers/comparison.ts';
import { disparityFacts, sizeForAngles, type Rig } from '../../scene/eyes.ts';
import type { Shot } from '../../project/shot.ts';
import { box, COLOURS, type Shape } from '../../ui/shapes.ts';
import { buttons, fold, hint, type Fact, type Widgets } from '../../ui/widgets.ts';
import { layersCommand } from '../command-line.ts';
import type { Document } from '../document.ts';
import {
  comparisonWidgets,
  eyeWidgets,
  imageWidgets,
  pointedWidgets,
  type LayerSettings,
} from './panel.ts';
import { measureText } from '../paint.ts';
import { SceneFollower } from '../scene-follower.ts';
import { Stopwatch } from './stopwatch.ts';
import { nextOf, type Tab } from '../tab.ts';
import type { Workspace } from '../workspace.ts';

/** Pointing and measuring wait until the user has been still this long. */
const REST_MS = 400;
const WIPE_GRIP_POINTS = 12;

/** All that is settled for one picture. */
interface Now {
  readonly shot: Shot;
  readonly rig: Rig;
  readonly sight: Sight;
  comparison: Comparison;
  hasDepths: boolean;
}

export class LayersTab implements Tab {
  private readonly follower: SceneFollower;
  private readonly givenEyeSize?: Size;
  private bench?: LayerBench;
  private now?: Now;
  private usual?: {
    for: Document;
    ipd: number;
    distance?: number;
    mostViews: number;
    eyeSize?: Size;
  };
  private readonly stopwatch = new Stopwatch();
  /** The file that the eyes' distances were chosen for. */
  private eyesAreFor?: string;
  private pointed: { key: string; rows?: Fact[] } = { key: '' };
  private output?: Target;
  private areLayersStale = true;
  private isComparisonStale = true;
  private isWiping = false;
  private flickers = 0;

  constructor(
    private readonly workspace: Workspace,
    private settings: LayerSettings,
  ) {
    this.follower = new SceneFollower(workspace);
    this.givenEyeSize = settings.eyeSize;
  }

  get layers(): number {
    return this.settings.views ?? 2;
  }

  get isBusy(): boolean {
    const { document } = this.workspace;
    return (
      this.settings.compare === 'flicker' ||
      !!document?.timeline.isPlaying ||
      this.isMeasuring ||
      !this.isResting
    );
  }

  private get isResting(): boolean {
    return performance.now() - this.follower.movedAt > REST_MS;
  }

  private get isMeasuring(): boolean {
    return !!this.now && this.stopwatch.isRunning && !this.workspace.document?.timeline.isPlaying;
  }

  async update(elapsed: number): Promise<boolean> {
    const { workspace, follower, settings, layers } = this;
    const size = this.eyeSizeIn(settings.compare);
    // Framed for the narrowest picture, so that the eyes stay where they are in every mode.
    const framing = workspace.document?.orbit ? this.eyeSizeIn() : size;
    const bench = (this.bench ??= new LayerBench(
      workspace.renderer,
      workspace.renderer.scope.child('layers'),
    ));
    const hasChanged = follower.advance(elapsed, layers, size, framing);
    const document = follower.ready;
    workspace.gestures.takeClick();
    if (!document) {
      this.now = undefined;
      return hasChanged;
    }

    if (this.usual?.for !== document) this.adopt(document);
    if (hasChanged || this.areLayersStale || !this.now) {
      const shot = document.shotAt(size);
      const { rig, comparison } = settleLayers(shot, {
        ...this.settings,
        ipd: this.settings.ipd ?? this.usual?.ipd,
      });
      if (needsMultipass(comparison) && !this.hasMultipass(bench)) return false;
      this.now = {
        shot,
        rig,
        comparison,
        sight: sightOf(shot, rig),
        hasDepths: comparison.compare === 'disparity',
      };
      bench.renderFor(comparison, this.now.sight);
      this.stopwatch.follow(document, size, rig);
      this.areLayersStale = false;
      this.isComparisonStale = true;
      this.pointed.key = '';
      if (!workspace.gestures.isDragging) workspace.refresh();
    } else if (this.isResting && this.isMeasuring && this.hasMultipass(bench)) {
      this.measure(bench, this.now);
    }
    if (this.isResting) await this.point(bench, this.now);
    const flickers =
      settings.compare === 'flicker'
        ? Math.floor((performance.now() * FLICKERS_A_SECOND) / 1000)
        : 0;
    const isStale = this.isComparisonStale || flickers !== this.flickers;
    [this.flickers, this.isComparisonStale] = [flickers, false];
    return isStale;
  }

  draw(frame: Frame, isStale: boolean): Target | undefined {
    const { now, bench } = this;
    if (!now || !bench) return undefined;
    if (isStale && !this.areLayersStale)
      this.output = bench.compare(
        frame,
        now.comparison,
        now.sight,
        this.flickers / FLICKERS_A_SECOND,
      );
    return this.output;
  }

  place({ size }: Pick<Target, 'size'>): Rectangle {
    return fitInside(size, this.workspace.viewport, 1);
  }

  handle(event: InputEvent): boolean {
    const { now, workspace } = this;
    if (!now) return false;
    const { compare = now.comparison.compare, wipe = now.comparison.wipe } = this.settings;
    if (event.type === 'character' && event.text.toLowerCase() === 'm')
      this.change({ compare: nextOf(COMPARE_MODES, compare) });
    const [{ x, width }] = this.cells(now);
    if (event.type === 'button') {
      const isOnWipe =
        Math.abs(workspace.gestures.x - x - wipe * width) < WIPE_GRIP_POINTS * workspace.scale;
      return (this.isWiping = event.down && compare === 'wipe' && isOnWipe);
    }
    if (event.type === 'pointer' && this.isWiping)
      this.change({ wipe: clamp((event.x - x) / width, 0, 1) });
    return false;
  }

  /** Names what each cell shows. */
  decorations(): Shape[] {
    const { now, workspace } = this;
    if (!now) return [];
    const { compare, pair, acrossModes } = now.comparison;
    const nameOf = (side: number, layer: number): string =>
      acrossModes ? `Layer ${pair[0]}, ${side ? 'multipass' : 'multiview'}` : `Layer ${layer}`;
    const isMixed = ['anaglyph', 'wipe', 'difference'].includes(compare);
    return this.cells(now).flatMap(({ x: left, y: top, side, layer }): Shape[] => {
      const text = isMixed
        ? `${nameOf(0, pair[0])}  |  ${nameOf(1, pair[1])}`
        : nameOf(side, layer);
      const [x, y] = workspace.inPoints([left, top]);
      const chip = { x: x + 8, y: y + 8, width: measureText(text, 'small') + 16, height: 22 };
      return [
        box(chip, `${COLOURS.panel}d0`, 6),
        { kind: 'text', text, x: chip.x + 8, y: chip.y + 11, font: 'small', colour: COLOURS.text },
      ];
    });
  }

  widgets(): Widgets {
    const { now, usual, bench, pointed, workspace } = this;
    if (!now || !usual || !bench) {
      return [
        hint('The layers appear once the scene is on the device.'),
        this.layers > 1 &&
          !workspace.loading.progress &&
          buttons({
            label: 'Try one view',
            onPress: () => this.change({ views: 1, pair: undefined }),
          }),
      ];
    }
    const change = (changes: LayerSettings): void => this.change(changes);
    const { timeline } = usual.for;
    return [
      comparisonWidgets(now.comparison, now.rig.views, change),
      buttons(
        timeline.duration > 0 && {
          label: timeline.isPlaying ? 'Pause' : 'Play',
          onPress: () => timeline.togglePlaying(),
        },
        { label: 'Copy as command', onPress: () => workspace.copy(this.command() ?? '') },
      ),
      fold('Under the cursor', true, () => pointedWidgets(pointed.rows, now.rig)),
      fold('Eyes', true, () => eyeWidgets(now.rig, this.settings, usual, change)),
      fold('Multiview against multipass', true, () => this.stopwatch.widgets(timeline.isPlaying)),
      fold('Images', true, () => imageWidgets(workspace.renderer.target, bench.layerViews)),
    ];
  }

  async leave(): Promise<void> {
    const { loading } = this.workspace;
    if (loading.isRunningFor(this)) await loading.stop();
    this.bench?.close();
    this.stopwatch.forget();
    this.bench = this.now = this.output = this.usual = undefined;
  }

  command(): string | undefined {
    const { now, usual } = this;
    return now && usual && layersCommand(usual.for, now.shot.size, now.rig, now.comparison);
  }

  private eyeSizeIn(compare: CompareMode = 'side-by-side'): Size {
    const { eyeSize, angles } = this.settings;
    const room = eyeSizeFor(compare, this.layers, this.workspace.viewport);
    return (
      eyeSize ?? (angles && this.workspace.document?.orbit ? sizeForAngles(angles[0], room) : room)
    );
  }

  private adopt(document: Document): void {
    const { viewport, renderer } = this.workspace;
    const { path } = document.opened;
    // Another file has other units.
    if ((this.eyesAreFor ?? path) !== path) this.change({ ipd: undefined, convergence: undefined });
    this.eyesAreFor = path;
    const { ipd } = settleLayers(document.shotAt(viewport), {}).rig;
    this.usual = {
      for: document,
      ipd,
      distance: document.orbit?.distance,
      mostViews: mostViews(renderer.gpu),
      eyeSize: this.givenEyeSize,
    };
  }

  private change(changes: LayerSettings): void {
    this.settings = { ...this.settings, ...changes };
    if (this.now && changes.wipe !== undefined) {
      this.now.comparison = { ...this.now.comparison, wipe: changes.wipe };
      this.isComparisonStale = true;
    } else this.areLayersStale = true;
  }

  private hasMultipass(bench: LayerBench): boolean {
    const { loading } = this.workspace;
    if (bench.canDrawMultipass || loading.progress) return bench.canDrawMultipass;
    const prepare = async (job: Job): Promise<void> => {
      try {
        await bench.prepareMultipass(job);
        this.areLayersStale = true;
      } catch (error) {
        this.stopwatch.stop();
        this.change({ passMode: 'multiview', acrossModes: false });
        throw error;
      }
    };
    loading.start('Loading the scene for multipass', prepare, this);
    return false;
  }

  private measure(bench: LayerBench, { shot, sight, comparison }: Now): void {
    this.stopwatch.step(bench, shot, sight);
    // It drew a moved view over the layers.
    if (!this.isMeasuring || comparison.compare === 'flicker' || this.isWiping)
      this.areLayersStale = true;
    this.workspace.refresh();
  }

  /** In the viewport's pixels. */
  private cells({ comparison, rig, shot }: Now) {
    const whole = comparisonSize(comparison.compare, rig.views, shot.size);
    const place = this.place({ size: whole });
    const scale = place.width / whole.width;
    return cellsOf(comparison, rig.views, shot.size, this.flickers / FLICKERS_A_SECOND).map(
      (cell) => ({
        ...cell,
        x: place.x - this.workspace.viewport.x + cell.x * scale,
        y: place.y + cell.y * scale,
        width: cell.width * scale,
        height: cell.height * scale,
      }),
    );
  }

  private async point(bench: LayerBench, now: Now): Promise<void> {
    const { gestures } = this.workspace;
    const key = `${gestures.x},${gestures.y}`;
    if (this.pointed.key === key) return;
    this.pointed = { key };
    this.workspace.refresh();
    const cell = this.cells(now).find((each) => contains(each, gestures.x, gestures.y));
    if (!cell) return;
    if (!now.hasDepths) bench.renderDepths(now.sight.view);
    now.hasDepths = true;
    const { pair } = now.comparison;
    const other = cell.layer === pair[1] ? pair[0] : pair[1];
    const { width, height } = now.shot.size;
    const [x, y] = [
      ((gestures.x - cell.x) * width) / cell.width,
      ((gestures.y - cell.y) * height) / cell.height,
    ].map(Math.floor);
    this.pointed.rows = disparityFacts(
      await bench.disparityAt(now.sight, [cell.layer, other], x, y),
    );
  }
}

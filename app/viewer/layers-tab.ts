import { clamp, contains, fitInside, type Rectangle } from '../core/geometry.ts';
import type { InputEvent } from '../core/input.ts';
import type { Frame } from '../gpu/frame.ts';
import { mostViews, type Target } from '../gpu/target.ts';
import type { Benchmark } from '../headless/benchmark.ts';
import { LayerBench, needsMultipass, type Sight } from '../headless/layer-bench.ts';
import { passBenchmark, settleLayers, sightOf } from '../headless/layer-check.ts';
import {
  cellsOf,
  COMPARE_MODES,
  comparisonSize,
  eyeSizeFor,
  FLICKERS_A_SECOND,
  type Comparison,
} from '../render/layers/comparison.ts';
import { disparityFacts, type Rig } from '../scene/eyes.ts';
import type { Shot } from '../scene/shot.ts';
import { box, COLOURS, type Shape } from '../ui/shapes.ts';
import { buttons, facts, fold, hint, type Fact, type Widgets } from '../ui/widgets.ts';
import type { Document } from './document.ts';
import {
  comparisonWidgets,
  eyeWidgets,
  imageWidgets,
  timeWidgets,
  type LayerSettings,
} from './layers-panel.ts';
import { measureText } from './paint.ts';
import { SceneFollower } from './scene-follower.ts';
import { nextOf, type Tab } from './tab.ts';
import type { Workspace } from './workspace.ts';

/** Measuring waits until the user has been still this long, and by itself stops after its share. */
const REST_MS = 400;
const FIRST_MEASURE = { frames: 30, milliseconds: 1500 };
const FULL_MEASURE = { frames: 100, milliseconds: Infinity };
const WIPE_GRIP_POINTS = 12;
const MULTIPASS_TASK = 'Loading the scene for multipass';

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
  private bench?: LayerBench;
  private now?: Now;
  private usual?: { for: Document; ipd: number; distance?: number; mostViews: number };
  private measuring?: { benchmark?: Benchmark; frames: number; milliseconds: number };
  private pointed?: { key: string; rows: Fact[] };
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
    const { benchmark, frames = 0, milliseconds = 0 } = this.measuring ?? {};
    const done = benchmark?.frames ?? 0;
    return !!this.now && done < frames && (milliseconds > 0 || done < 3);
  }

  async update(elapsed: number): Promise<boolean> {
    const { workspace, follower, settings, layers } = this;
    const size =
      settings.eyeSize ??
      eyeSizeFor(settings.compare ?? 'side-by-side', layers, workspace.viewport);
    const bench = (this.bench ??= new LayerBench(
      workspace.engine,
      workspace.engine.scope.child('layers'),
    ));
    const hasChanged = await follower.advance(elapsed, layers, size);
    const document = follower.ready;
    workspace.gestures.takeClick();
    if (!document) {
      this.now = undefined;
      return hasChanged;
    }

    if (this.usual?.for !== document) this.adopt(document);
    if (hasChanged || this.areLayersStale || !this.now) {
      const shot = document.shotAt(size);
      const { rig, comparison } = settleLayers(shot, { ipd: this.usual?.ipd, ...settings });
      if (needsMultipass(comparison) && !this.hasMultipass(bench)) return false;
      this.now = {
        shot,
        rig,
        comparison,
        sight: sightOf(shot, rig),
        hasDepths: comparison.compare === 'disparity',
      };
      bench.renderFor(comparison, this.now.sight);
      this.areLayersStale = false;
      this.isComparisonStale = true;
      this.pointed = undefined;
      if (!workspace.gestures.isDragging) workspace.refresh();
    } else if (this.isResting) {
      await this.point(bench, this.now);
      if (this.isMeasuring && this.hasMultipass(bench)) this.measure(bench, this.now);
    }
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
    const { compare, wipe } = now.comparison;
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
    const { now, usual, bench, measuring, pointed, workspace } = this;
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
    const frames = measuring?.benchmark?.frames ?? 0;
    return [
      comparisonWidgets(now.comparison, now.rig.views, change),
      fold('Under the cursor', true, () => [
        facts(
          pointed?.rows.length
            ? pointed.rows
            : [
                ['Depth', 'point at a feature'],
                ['Horizontal', ''],
                ['Vertical', ''],
              ],
        ),
      ]),
      fold('Eyes', true, () => eyeWidgets(now.rig, this.settings, usual, change)),
      fold('Multiview against multipass', true, () => [
        measuring?.benchmark && frames > 0
          ? timeWidgets(measuring.benchmark.run(0), frames)
          : hint('It is measured while the view is still.'),
        buttons({
          label: this.isMeasuring ? 'Stop measuring' : 'Measure 100 frames',
          onPress: () =>
            (this.measuring = this.isMeasuring
              ? { ...measuring, frames: 0, milliseconds: 0 }
              : { ...FULL_MEASURE }),
        }),
      ]),
      fold('Images', true, () => imageWidgets(workspace.engine.context.target, bench.layerViews)),
    ];
  }

  async leave(): Promise<void> {
    await this.workspace.loading.stopIf(MULTIPASS_TASK);
    this.bench?.close();
    this.bench = this.now = this.output = this.usual = undefined;
  }

  private adopt(document: Document): void {
    const { viewport, engine } = this.workspace;
    const { ipd } = settleLayers(document.shotAt(viewport), {}).rig;
    this.usual = {
      for: document,
      ipd,
      distance: document.orbit?.distance,
      mostViews: mostViews(engine.context.gpu),
    };
    this.measuring = document.timeline.isPlaying ? undefined : { ...FIRST_MEASURE };
  }

  private change(changes: LayerSettings): void {
    this.settings = { ...this.settings, ...changes };
    if (this.now && changes.wipe !== undefined) {
      this.now.comparison = { ...this.now.comparison, wipe: changes.wipe };
      this.isComparisonStale = true;
    } else this.areLayersStale = true;
    if ('views' in changes || 'eyeSize' in changes) this.measuring = { ...FIRST_MEASURE };
  }

  private hasMultipass(bench: LayerBench): boolean {
    const { loading } = this.workspace;
    if (bench.canDrawMultipass || loading.progress) return bench.canDrawMultipass;
    loading.start(MULTIPASS_TASK, async (job) => {
      try {
        await bench.prepareMultipass(job);
        this.areLayersStale = true;
      } catch (error) {
        this.measuring = undefined;
        this.change({ passMode: 'multiview', acrossModes: false });
        throw error;
      }
    });
    return false;
  }

  private measure(bench: LayerBench, { shot, sight, comparison }: Now): void {
    const { measuring } = this;
    if (!measuring) return;
    const start = performance.now();
    (measuring.benchmark ??= passBenchmark(bench, shot, sight)).step();
    measuring.milliseconds -= performance.now() - start;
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
    if (this.pointed?.key === key) return;
    this.pointed = { key, rows: [] };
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

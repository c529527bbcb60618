// Compares the layers of whichever source is chosen, and lets the user point at them.
import { clamp, fitInside, type Rectangle } from '../../core/geometry.ts';
import type { InputEvent } from '../../core/input.ts';
import type { Scope } from '../../core/scope.ts';
import { byName, findEyeFrames } from '../../formats/eye-images.ts';
import type { Frame } from '../../gpu/frame.ts';
import type { Target } from '../../gpu/target.ts';
import { Comparer, WHOLE } from '../../render/layers/comparer.ts';
import { COMPARE_MODES, FLICKERS_A_SECOND, overlays } from '../../render/layers/comparison.ts';
import type { Shape } from '../../ui/shapes.ts';
import { buttons, hint, type Widgets } from '../../ui/widgets.ts';
import { HeadsetLayers } from '../headset/layers.ts';
import { nextOf, type Card, type Tab } from '../tab.ts';
import type { Workspace } from '../workspace.ts';
import { ImageSource } from './image-source.ts';
import type { LiveLayers } from './live.ts';
import { chip, overlapMark } from './marks.ts';
import { comparisonWidgets } from './panel.ts';
import { Readout } from './readout.ts';
import { SceneSource } from './scene-source.ts';
import { LayerScreen } from './screen.ts';
import type { Change, LayerSettings, LayerSource, Shown } from './source.ts';

const WIPE_GRIP_POINTS = 12;

export class LayersTab implements Tab {
  private readonly scene: SceneSource;
  private source: LayerSource;
  /** What `source` was made for. */
  private images?: LayerSettings['images'];
  private readonly screen: LayerScreen;
  private readonly readout = new Readout();
  private comparing?: { scope: Scope; comparer: Comparer };
  private output?: Target;
  private haveSettingsChanged = true;
  private isComparisonStale = true;
  private isWiping = false;
  private flickers = 0;

  constructor(
    private readonly workspace: Workspace,
    private settings: LayerSettings,
    private readonly live: LiveLayers = new HeadsetLayers(workspace),
  ) {
    this.source = this.scene = new SceneSource(workspace, settings, this.change, live);
    this.screen = new LayerScreen(workspace);
  }

  get layers(): number | undefined {
    return this.settings.images ? undefined : this.scene.sceneLayers;
  }

  get isBusy(): boolean {
    const { settings, source, readout } = this;
    return (
      settings.compare === 'flicker' || this.haveSettingsChanged || source.isBusy || readout.isBusy
    );
  }

  private get shown(): Shown | undefined {
    const { shown } = this.source;
    const { wipe } = this.settings;
    return shown && wipe !== undefined
      ? { ...shown, comparison: { ...shown.comparison, wipe } }
      : shown;
  }

  private get seconds(): number {
    return this.flickers / FLICKERS_A_SECOND;
  }

  /** Two images or folders, in the order of their names, or one that holds both eyes. */
  async openImages(paths: readonly string[]): Promise<void> {
    const split = paths.length === 1 ? 'side-by-side' : undefined;
    try {
      const images = await findEyeFrames({ paths: paths.toSorted(byName), split });
      // The scene's frusta say nothing of these.
      this.change({
        images,
        pair: undefined,
        headset: undefined,
        angles: undefined,
        cant: undefined,
      });
    } catch (error) {
      this.workspace.report(error);
    }
  }

  async update(elapsed: number): Promise<boolean> {
    const { workspace, readout, screen } = this;
    if (this.settings.images !== this.images) await this.changeSource();
    if (this.live.isOn) await this.live.update(elapsed);
    const { source, settings, haveSettingsChanged } = this;
    this.haveSettingsChanged = false;
    const hasChanged = source.update(elapsed, settings, haveSettingsChanged);
    if (hasChanged) readout.layersChanged();

    const { gestures } = workspace;
    const click = gestures.takeClick();
    const { x, y } = click ?? gestures;
    const spot = source.shown && screen.spotAt(source.shown, x, y);
    if (!gestures.isDragging && (await readout.update(source, spot, !!click))) workspace.refresh();

    const flickers =
      settings.compare === 'flicker'
        ? Math.floor((performance.now() * FLICKERS_A_SECOND) / 1000)
        : 0;
    this.isComparisonStale ||= hasChanged || flickers !== this.flickers;
    this.flickers = flickers;
    if (this.isComparisonStale) source.restore?.();
    return this.isComparisonStale && (hasChanged || !!source.shown);
  }

  draw(frame: Frame): Target | undefined {
    const { shown, workspace } = this;
    if (!shown) return undefined;
    const { gpu, scope } = workspace.renderer;
    this.comparing ??= scope.buildNow('comparison', (scope) => ({
      scope,
      comparer: new Comparer(gpu, scope),
    }));
    if (this.isComparisonStale)
      this.output = this.comparing.comparer.draw(
        frame,
        shown.comparison,
        shown.sources,
        this.seconds,
        this.screen.zoom,
      );
    this.isComparisonStale = false;
    return this.output;
  }

  place({ size }: Pick<Target, 'size'>): Rectangle {
    return fitInside(size, this.workspace.viewport, 1);
  }

  handle(event: InputEvent): boolean {
    const { shown, workspace, screen, source } = this;
    const { gestures } = workspace;
    const isStep =
      event.type === 'key' && event.down && (event.key === 'left' || event.key === 'right');
    if (isStep && source instanceof ImageSource) source.step(event.key === 'left' ? -1 : 1);
    if (!shown) return false;
    const { compare = shown.comparison.compare, wipe = shown.comparison.wipe } = this.settings;
    if (event.type === 'character' && event.text.toLowerCase() === 'm')
      this.change({ compare: nextOf(COMPARE_MODES, compare) });
    const [{ x, width }] = screen.cells(shown, 0);
    if (event.type === 'button') {
      const isOnWipe = Math.abs(gestures.x - x - wipe * width) < WIPE_GRIP_POINTS * workspace.scale;
      return (this.isWiping = event.down && compare === 'wipe' && isOnWipe);
    }
    if (event.type === 'pointer' && this.isWiping)
      this.change({ wipe: clamp((event.x - x) / width, 0, 1) });
    // A scene's camera moves instead.
    if (source === this.scene) return false;
    const { zoom } = screen;
    if (event.type === 'scroll') screen.zoomBy(shown, event.steps);
    if (event.type === 'pointer' && gestures.isDragging)
      screen.panBy(shown, event.x - gestures.x, event.y - gestures.y);
    this.isComparisonStale ||= screen.zoom.some((value, k) => value !== zoom[k]);
    return false;
  }

  /** Names what each cell shows, and marks what was found in it. */
  decorations(): Shape[] {
    const { shown, screen, source, readout } = this;
    if (!shown) return [];
    const { compare, pair, acrossModes } = shown.comparison;
    return screen.cells(shown, this.seconds).map((cell) => {
      const panes = screen.panesIn(shown, cell);
      const [{ area }] = panes;
      const name =
        overlays(compare) && compare !== 'flicker'
          ? `${source.nameOf(pair[0], 0)}  |  ${source.nameOf(pair[1], 1)}`
          : source.nameOf(cell.layer, cell.side);
      const other = cell.layer === pair[1] ? pair[0] : pair[1];
      const toOther =
        !overlays(compare) &&
        !acrossModes &&
        other !== cell.layer &&
        shown.between?.(cell.layer, other);
      const shapes = [
        ...(toOther ? overlapMark(panes[0], toOther, shown.sources.targets[0].size) : []),
        ...panes.flatMap((pane) => [...(source.marks?.(pane) ?? []), ...readout.marks(pane)]),
        ...chip(name, [area.x + 8, area.y + 8], area),
      ];
      return { kind: 'clip', shapes, ...area };
    });
  }

  cards(): Card[] {
    return this.shown ? this.readout.cards() : [];
  }

  widgets(): Widgets {
    const { shown, source, settings, workspace } = this;
    const comparing = shown && [
      comparisonWidgets(shown.comparison, shown.sources.targets[0].layers, this.change),
      !this.live.isOn &&
        buttons({
          label: 'Copy as command',
          onPress: () => workspace.copy(this.command() ?? '', source === this.scene),
        }),
    ];
    return [
      source.widgets(settings, comparing ?? []),
      source === this.scene &&
        hint("To check another program's eyes, drop its two images or folders on the window."),
    ];
  }

  async leave(): Promise<void> {
    await this.source.leave();
    this.comparing?.scope.close();
    this.readout.forget();
    this.comparing = this.output = undefined;
    this.haveSettingsChanged = this.isComparisonStale = true;
  }

  command(): string | undefined {
    const { shown, source } = this;
    return shown && source.command(shown.comparison);
  }

  private readonly change: Change = (changes) => {
    this.settings = { ...this.settings, ...changes };
    if (changes.wipe === undefined) this.haveSettingsChanged = true;
    else this.isComparisonStale = true;
  };

  private async changeSource(): Promise<void> {
    const { workspace, settings } = this;
    await this.leave();
    this.images = settings.images;
    this.source = settings.images
      ? new ImageSource(workspace, settings.images, this.change)
      : this.scene;
    this.screen.zoom = WHOLE;
    workspace.refresh();
  }
}

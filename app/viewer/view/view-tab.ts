import { asKind, pointAt } from '../../core/camera.ts';
import { contains, sizeText, type Vec3 } from '../../core/geometry.ts';
import type { InputEvent } from '../../core/input.ts';
import { capitalised } from '../../core/text.ts';
import type { Frame } from '../../gpu/frame.ts';
import { recordScene } from '../../gpu/drawable.ts';
import type { Target } from '../../gpu/target.ts';
import { apiVersionText } from '../../native/vulkan.ts';
import { hasTool, modesFor } from '../../project/kinds/kinds.ts';
import { around, box, COLOURS, type Shape } from '../../ui/shapes.ts';
import { facts, fold, hint, meter, text, toggle, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import { MapTools } from '../map/map-tools.ts';
import type { Click } from '../navigation/gestures.ts';
import { SceneFollower } from '../scene-follower.ts';
import { nextOf, type Card, type Tab } from '../tab.ts';
import { WINDOW_PASS } from '../../gpu/presenter.ts';
import type { Workspace } from '../workspace.ts';
import { Editor } from './editor.ts';
import { Pacer } from './pacer.ts';
import { probePixel, type Probe } from './probe.ts';
import { SamplePacer } from './sample-pacer.ts';
import {
  camerasSection,
  objectsSection,
  pictureSection,
  sceneSection,
  timelineSection,
} from './sections.ts';

/** The camera is at rest once it has been still for this long. */
const REST_MS = 120;
/** Reading a GPU's times waits for the frame, so it is done only now and then. */
const TIMING_MS = 300;

export class ViewTab implements Tab {
  readonly layers = 1;
  private readonly follower: SceneFollower;
  private readonly pacer: Pacer;
  private readonly samples = new SamplePacer();
  private editor?: Editor;
  private map?: MapTools;
  private probe?: Probe;
  private target?: Target;
  private timings = { at: -Infinity, size: '', passes: {} as Record<string, number> };

  constructor(private readonly workspace: Workspace) {
    this.follower = new SceneFollower(workspace);
    this.pacer = new Pacer(workspace.renderer);
  }

  get isBusy(): boolean {
    return this.isMoving || !!this.workspace.document?.timeline.isPlaying;
  }

  private get isMoving(): boolean {
    return performance.now() - this.follower.movedAt < REST_MS;
  }

  async update(elapsed: number): Promise<boolean> {
    const { workspace, follower } = this;
    const { width, height } = workspace.viewport;
    const hasChanged = follower.advance(elapsed, 1, { width, height });
    const document = follower.ready;
    if (workspace.document && this.editor?.document !== workspace.document) {
      this.editor = new Editor(workspace, workspace.document);
      this.map = MapTools.for(workspace, workspace.document, this.map);
      workspace.refresh();
    }
    if (hasChanged && this.probe) {
      this.probe = undefined;
      workspace.refresh();
    }
    const click = workspace.gestures.takeClick();
    const hasPicked = click && document && (await this.onClick(click, document));
    const isDraft = this.pacer.drawnAt > 0 || this.samples.isDraft;
    return hasChanged || !!hasPicked || (isDraft && !this.isMoving);
  }

  draw(frame: Frame, isStale: boolean): Target | undefined {
    const { renderer, viewport } = this.workspace;
    const document = this.follower.ready;
    if (!document || !isStale) return document && this.target;
    const { pacer, samples } = this;
    const mayDraft = this.isBusy && pacer.isEnabled;
    const view = samples.viewFor(document.viewAt(viewport), document.canMultisample, mayDraft);
    this.target = pacer.targetFor(this.isMoving && !samples.isSmooth);
    recordScene(frame, renderer.drawable, view, this.target);
    return this.target;
  }

  drawn(frame: Frame): void {
    const { workspace, pacer, target } = this;
    const now = performance.now();
    const isDue = now - this.timings.at > TIMING_MS || !this.isBusy;
    if (!this.follower.ready || !target || !(isDue || workspace.renderer.gpu.facts.isCpu)) return;
    const passes = frame.times();
    delete passes[WINDOW_PASS];
    (this.samples.isSmooth ? this.samples : pacer).took(
      Object.values(passes).reduce((sum, each) => sum + each, 0),
    );
    if (!isDue) return;
    this.timings = { at: now, size: sizeText(target.size), passes };
    workspace.refresh();
  }

  handle(event: InputEvent): boolean {
    const document = this.follower.ready;
    if (event.type === 'key' && event.key === 'escape' && event.down) {
      this.probe = undefined;
      this.map?.selection.choose(undefined);
    }
    if (event.type !== 'character' || !document) return this.editor?.handle(event) ?? false;
    const { view, scene, storedIndex } = document;
    const key = event.text.toLowerCase();
    if (key === 'm') document.change({ mode: nextOf(modesFor(scene), view.mode) });
    if (key === 'g' && document.flat) document.change({ showGrid: !view.showGrid });
    if (key === '[' || key === ']')
      document.lookThrough(storedIndex === undefined ? 0 : storedIndex + (key === ']' ? 1 : -1));
    return false;
  }

  decorations(): Shape[] {
    const { probe, workspace } = this;
    const at = probe && workspace.inPoints([probe.x + 0.5, probe.y + 0.5]);
    const ring =
      at && !this.map?.selection.item
        ? [
            box(around(at, 8), undefined, 8, COLOURS.page),
            box(around(at, 7), undefined, 7, COLOURS.text),
          ]
        : [];
    return [...(this.editor?.decorations() ?? []), ...(this.map?.decorations() ?? []), ...ring];
  }

  cards(): Card[] {
    return this.map?.cards() ?? [];
  }

  widgets(): Widgets {
    const { workspace, probe, editor } = this;
    const { document } = workspace;
    if (!document) return [hint('Nothing is open. Drop a file on the window, or press O.')];
    const { scene, opened, timeline, stored } = document;
    const pixel = probe && fold('Pixel', true, () => probe.widgets);
    return [
      text(opened.name, 'text', 'strong'),
      !this.map && pixel,
      fold('Scene', true, () => sceneSection(document)),
      document.project.objects.length > 1 && fold('Objects', true, () => objectsSection(document)),
      timeline.duration > 0 && fold('Timeline', !document.flat, () => timelineSection(document)),
      stored && fold('Cameras', true, () => camerasSection(document)),
      // There, the probe's coming and going does not move the map's lists under the cursor.
      this.map && [this.map.widgets(), pixel],
      hasTool(scene, 'crop') && fold('Edit and export', false, () => editor?.widgets() ?? []),
      fold('Picture', true, () => pictureSection(workspace, document)),
      fold('Frame time', true, () => this.timeWidgets()),
      fold('Device', true, () => this.deviceWidgets()),
    ];
  }

  private timeWidgets(): Widgets {
    const { pacer, timings } = this;
    const passes = Object.entries(timings.passes);
    const total = passes.reduce((sum, [, ms]) => sum + ms, 0);
    return [
      facts([['Last frame', `${total.toFixed(1)} ms at ${timings.size}`]]),
      passes.map(([name, ms]) =>
        meter({ label: capitalised(name), text: `${ms.toFixed(1)} ms`, share: ms / total }),
      ),
      toggle(
        'Fewer pixels while moving, if slow',
        pacer.isEnabled,
        (isOn) => (pacer.isEnabled = isOn),
      ),
    ];
  }

  private deviceWidgets(): Widgets {
    const { name, driver, apiVersion } = this.workspace.renderer.gpu.facts;
    return [
      facts([
        ['Name', name],
        ['Driver', driver],
        ['Vulkan', apiVersionText(apiVersion)],
      ]),
    ];
  }

  /** Returns whether it drew over the picture. */
  private async onClick(click: Click, document: Document): Promise<boolean> {
    const { workspace, editor } = this;
    const { renderer, viewport } = workspace;
    const [x, y] = [Math.floor(click.x), Math.floor(click.y)];
    if (!contains({ ...viewport, x: 0 }, x, y)) return false;
    workspace.refresh();
    if (document.orbit && (click.isDouble || editor?.floorPoints)) {
      const point = await this.surfaceAt(document, x, y);
      if (!point) workspace.say('There is no surface there.');
      else if (editor?.floorPoints) editor.addFloorPoint(point);
      else document.orbit.goTo({ target: point }, 'travel');
      return true;
    }
    this.map?.selection.click(click.x, click.y);
    // While cropping, it is a miss of a handle, and the probe would push the sliders away.
    if (document.project.cut.crop && document.canUndo) return false;
    document.timeline.isPlaying = false;
    renderer.render(document.viewAt(viewport));
    this.probe = probePixel(document, renderer.capture()[0], x, y, () => (this.probe = undefined));
    // A click on a map is more often for its card, and the lists should stay where they are.
    workspace.wantsPanelTop = !document.flat;
    return false;
  }

  private async surfaceAt(document: Document, x: number, y: number): Promise<Vec3 | undefined> {
    const { renderer, viewport } = this.workspace;
    const view = document.viewAt(viewport);
    renderer.render({ ...view, mode: 'depth' });
    const inverseDepth = await renderer.inverseDepthAt(renderer.target, x, y);
    return inverseDepth
      ? pointAt(
          asKind('perspective', view.cameras[0]),
          viewport,
          x + 0.5,
          y + 0.5,
          1 / inverseDepth,
        )
      : undefined;
  }
}

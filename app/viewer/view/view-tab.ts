import { asKind, pointAt } from '../../core/camera.ts';
import { contains, type Vec3 } from '../../core/geometry.ts';
import type { InputEvent } from '../../core/input.ts';
import type { Frame } from '../../gpu/frame.ts';
import type { Target } from '../../gpu/target.ts';
import { apiVersionText } from '../../native/vulkan.ts';
import { hasTool, modesFor } from '../../project/kinds/kinds.ts';
import { around, box, COLOURS, type Shape } from '../../ui/shapes.ts';
import { facts, fold, hint, text, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import { MapTools } from '../map/map-tools.ts';
import type { Click } from '../navigation/gestures.ts';
import { SceneFollower } from '../scene-follower.ts';
import { nextOf, type Card, type Tab } from '../tab.ts';
import type { Workspace } from '../workspace.ts';
import { Editor } from './editor.ts';
import { Picture } from './picture.ts';
import { probePixel, type Probe } from './probe.ts';
import {
  camerasSection,
  objectsSection,
  pictureSection,
  sceneSection,
  timelineSection,
} from './sections.ts';

export class ViewTab implements Tab {
  readonly layers = 1;
  private readonly follower: SceneFollower;
  private readonly picture: Picture;
  private editor?: Editor;
  private map?: MapTools;
  private probe?: Probe;

  constructor(private readonly workspace: Workspace) {
    this.follower = new SceneFollower(workspace);
    this.picture = new Picture(workspace, this.follower);
  }

  get isBusy(): boolean {
    return this.picture.isBusy;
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
    return hasChanged || !!hasPicked || this.picture.isUnfinished;
  }

  draw(frame: Frame, isStale: boolean): Target | undefined {
    return this.picture.draw(frame, isStale);
  }

  drawn(frame: Frame): void {
    this.picture.drawn(frame);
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
      fold('Frame time', true, () => this.picture.widgets()),
      fold('Device', true, () => this.deviceWidgets()),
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

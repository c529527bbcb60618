import { contains } from '../../core/geometry.ts';
import type { InputEvent } from '../../core/input.ts';
import type { Frame } from '../../gpu/frame.ts';
import type { Target } from '../../gpu/target.ts';
import { apiVersionText } from '../../native/vulkan.ts';
import { modesFor } from '../../project/kinds/kinds.ts';
import { around, box, COLOURS, type Shape } from '../../ui/shapes.ts';
import { facts, fold, hint, text, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import { MapTools } from '../map/map-tools.ts';
import { CameraTools } from '../navigation/camera-tools.ts';
import type { Click } from '../navigation/gestures.ts';
import { SceneFollower } from '../scene-follower.ts';
import { nextOf, type Card, type Corner, type Footer, type Tab } from '../tab.ts';
import { Toolbox } from '../tools/toolbox.ts';
import { positionText } from '../tools/vectors.ts';
import type { Workspace } from '../workspace.ts';
import { Picture } from './picture.ts';
import { probePixel, type Probe } from './probe.ts';
import { camerasSection, pictureSection, sceneSection, timelineSection } from './sections.ts';
import { surfaceAt } from './surface.ts';

export class ViewTab implements Tab {
  readonly layers = 1;
  /** A map has none. */
  toolbox?: Toolbox;
  private readonly follower: SceneFollower;
  private readonly picture: Picture;
  private readonly camera: CameraTools;
  /** What the tools and the map's lists were made for. */
  private document?: Document;
  private map?: MapTools;
  private probe?: Probe;

  constructor(private readonly workspace: Workspace) {
    this.follower = new SceneFollower(workspace);
    this.picture = new Picture(workspace, this.follower);
    this.camera = new CameraTools(workspace);
  }

  get isBusy(): boolean {
    return this.picture.isBusy || !!this.toolbox?.active.isBusy;
  }

  get page(): string | undefined {
    return this.toolbox?.isLooking === false ? this.toolbox.active.name : undefined;
  }

  async update(elapsed: number): Promise<boolean> {
    const { workspace, follower } = this;
    const { width, height } = workspace.viewport;
    this.toolbox?.update(elapsed);
    const hasChanged = follower.advance(elapsed, 1, { width, height });
    const document = follower.ready;
    if (workspace.document && this.document !== workspace.document) {
      this.document = workspace.document;
      this.toolbox = this.document.orbit && new Toolbox(workspace, this.document);
      this.map = MapTools.for(workspace, workspace.document, this.map);
      workspace.refresh();
    }
    if (hasChanged && this.probe) {
      this.probe = undefined;
      workspace.refresh();
    }
    const click = workspace.gestures.takeClick();
    if (click && document) await this.onClick(click, document, hasChanged);
    return (
      hasChanged ||
      (!!click && follower.advance(0, 1, { width, height })) ||
      this.picture.isUnfinished
    );
  }

  draw(frame: Frame, isStale: boolean): Target | undefined {
    const { state } = this.picture;
    const shown = this.picture.draw(frame, isStale);
    if (this.picture.state !== state) this.workspace.refresh();
    return shown;
  }

  /** Neither a draft nor the selection's tint belongs in a file. */
  drawForSaving(): Target | undefined {
    const { renderer, viewport } = this.workspace;
    const document = this.follower.ready;
    if (!document || (this.picture.state === 'Exact' && !document.view.showsSelection))
      return undefined;
    renderer.render({ ...document.viewAt(viewport), showsSelection: false });
    document.change({});
    return renderer.target;
  }

  drawn(frame: Frame): void {
    this.picture.drawn(frame);
  }

  leave(): void {
    this.toolbox?.leave();
  }

  handle(event: InputEvent): boolean {
    const document = this.follower.ready;
    if (event.type === 'key' && event.key === 'escape' && event.down) {
      this.probe = undefined;
      this.map?.selection.choose(undefined);
    }
    if ((document && this.camera.handle(event)) || this.toolbox?.handle(event)) return true;
    if (event.type !== 'character' || !document) return false;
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
    return [...(this.toolbox?.decorations() ?? []), ...(this.map?.decorations() ?? []), ...ring];
  }

  corner(): Corner | undefined {
    const area = this.camera.gizmoArea;
    return area && { area, shapes: this.camera.gizmo() };
  }

  cards(): Card[] {
    return this.map?.cards() ?? this.toolbox?.active.cards?.() ?? [];
  }

  bar(): Widgets | undefined {
    return this.toolbox?.bar(this.picture.state);
  }

  footer(): Footer | undefined {
    return this.toolbox?.footer();
  }

  widgets(): Widgets {
    const { workspace, probe, toolbox } = this;
    const { document } = workspace;
    if (!document && workspace.loading.progress) return [];
    if (!document) return [hint('Nothing is open. Drop a file on the window, or press O.')];
    if (toolbox && !toolbox.isLooking) return toolbox.active.widgets();
    const { opened, timeline, stored } = document;
    const pixel = probe && fold('Pixel', true, () => probe.widgets);
    return [
      !toolbox && text(opened.name, 'text', 'strong'),
      !this.map && pixel,
      fold('Scene', true, () => sceneSection(document)),
      timeline.duration > 0 && fold('Timeline', !document.flat, () => timelineSection(document)),
      stored && fold('Cameras', true, () => camerasSection(document)),
      // There, the probe's coming and going does not move the map's lists under the cursor.
      this.map && [this.map.widgets(), pixel],
      fold('Picture', true, () => pictureSection(workspace, document)),
      document.orbit && fold('Camera', true, () => this.camera.widgets()),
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

  private async onClick(click: Click, document: Document, isStale: boolean): Promise<void> {
    const { workspace, toolbox } = this;
    const { renderer, viewport } = workspace;
    const { orbit, version } = document;
    const [x, y] = [Math.floor(click.x), Math.floor(click.y)];
    const tool = toolbox?.isLooking === false ? toolbox.active : undefined;
    if (!contains({ ...viewport, x: 0 }, x, y) || (tool && !tool.click && !click.isDouble)) return;
    workspace.refresh();
    const picked = orbit && (await surfaceAt(workspace, document, x, y));
    if (orbit && (click.isDouble || tool)) {
      if (!picked) workspace.say('There is no surface there.');
      else if (click.isDouble) orbit.goTo({ target: picked.point }, 'travel');
      else tool?.click?.(picked);
      return;
    }
    this.map?.selection.click(click.x, click.y);
    document.timeline.isPlaying = false;
    const isOnTarget = !isStale && version === document.version && this.picture.state === 'Exact';
    if (!isOnTarget || orbit?.showsGrid) renderer.render(document.viewAt(viewport));
    if (orbit?.showsGrid) document.change({});
    const position = picked && positionText(picked.point, orbit.subject.radius);
    const close = () => (this.probe = undefined);
    this.probe = probePixel(document, renderer.capture()[0], { x, y, position }, close);
    // A click on a map is more often for its card, and the lists should stay where they are.
    workspace.wantsPanelTop = !document.flat;
  }
}

// The window's tabs, cards and shortcuts.
import { dirname, parse, resolve } from 'node:path';
import type { InputEvent } from '../core/input.ts';
import { writePng } from '../formats/png.ts';
import type { Target } from '../gpu/target.ts';
import type { Point } from '../ui/shapes.ts';
import { buttons, gap } from '../ui/widgets.ts';
import { Browser, isCameraFile } from './browser.ts';
import { DEMO_NAMES, keysCard, statusCard, welcomeCard } from './cards.ts';
import { renderCommand } from './command-line.ts';
import { Hud, type Card, type Contents } from './hud.ts';
import { nextOf, TAB_NAMES, type Tab, type TabName } from './tab.ts';
import { unusedName, type Workspace } from './workspace.ts';

type CardName = 'welcome' | 'keys' | 'browser';

export class Viewer {
  readonly hud: Hud;
  /** The tab that was asked for. The loop switches to it between frames. */
  wantedTab: TabName;
  card?: CardName;
  /** The loop takes it just after a frame, since a load may free `shown` between frames. */
  wantsScreenshot = false;
  /** The picture in the window, without the interface. */
  shown?: Target;
  private pointer: Point = [0, 0];
  private readonly browser = new Browser(
    (path) => this.open([path]),
    () => (this.card = undefined),
  );

  constructor(
    readonly workspace: Workspace,
    readonly tabs: Readonly<Record<TabName, Tab>>,
    public tabName: TabName,
  ) {
    this.hud = new Hud(workspace.engine);
    this.wantedTab = tabName;
  }

  get tab(): Tab {
    return this.tabs[this.tabName];
  }

  contents(): Contents {
    const { tab, tabName, card, browser, workspace } = this;
    const status = statusCard(workspace);
    const cards: Record<CardName, () => Card> = {
      welcome: () => ({
        name: 'welcome',
        width: 440,
        level: 1,
        widgets: welcomeCard(
          (path) => this.open([path]),
          () => this.browse(),
        ),
      }),
      keys: () => ({
        name: 'keys',
        width: 420,
        level: 0.5,
        widgets: keysCard(() => (this.card = undefined)),
      }),
      browser: () => ({
        name: `browser ${browser.folder}`,
        width: 560,
        level: 0,
        widgets: browser.widgets(),
      }),
    };
    const floating = card && cards[card]();
    this.hud.panes.modal = card === 'welcome' ? undefined : floating?.name;
    return {
      header: [
        gap(12),
        buttons(
          { label: 'Open…', onPress: () => this.browse() },
          { label: 'Screenshot', onPress: () => (this.wantsScreenshot = true) },
          { label: 'Keys', onPress: () => (this.card = 'keys') },
          { label: 'Hide', onPress: () => this.togglePanel() },
        ),
        {
          kind: 'tabs',
          label: 'Tab',
          options: TAB_NAMES,
          chosen: TAB_NAMES.indexOf(tabName),
          onChoose: (i) => (this.wantedTab = TAB_NAMES[i]),
        },
      ],
      body: { name: tabName, widgets: tab.widgets() },
      pages: (room) => tab.pages?.(room) ?? [],
      cards: [
        ...(floating ? [floating] : []),
        ...(status
          ? [{ name: 'status', width: 440, level: card === 'welcome' ? 0 : 1, widgets: status }]
          : []),
      ],
    };
  }

  handle(event: InputEvent): void {
    const { workspace, hud } = this;
    const { gestures, viewport, scale, document } = workspace;
    if (event.type === 'pointer') this.pointer = [event.x / scale, event.y / scale];
    gestures.release(event);
    // A drag of the scene changes nothing in the panel, and passes over it.
    const isSceneDrag = event.type === 'pointer' && gestures.isDragging;
    if (!isSceneDrag) workspace.refresh();
    if (!isSceneDrag && hud.panes.handle(event, this.pointer)) return;

    const inViewport = event.type === 'pointer' ? { ...event, x: event.x - viewport.x } : event;
    if (event.type === 'button' && event.down) this.card = undefined;
    if (this.tab.handle?.(inViewport) || this.runShortcut(event)) return;
    gestures.handle(inViewport, this.tab.layers ? document?.navigation : undefined, viewport);
  }

  private runShortcut(event: InputEvent): boolean {
    const { workspace } = this;
    const { document, viewport, engine } = workspace;
    if (event.type === 'drop') this.open(event.paths);
    let name = event.type === 'character' ? event.text.toLowerCase() : '';
    if (
      event.type === 'key' &&
      event.down &&
      (event.control || event.key === 'escape' || event.key === 'space')
    )
      name = `<${event.key}>`;
    const copy = () =>
      document && workspace.copy(this.tab.command?.() ?? renderCommand(document, viewport));
    const shortcuts: Partial<Record<string, () => unknown>> = {
      ...Object.fromEntries(DEMO_NAMES.map((demo, i) => [i + 1, () => this.openDemo(demo)])),
      '?': () => (this.card = this.card === 'keys' ? undefined : 'keys'),
      c: copy,
      f: () => document?.navigation.frame(viewport),
      h: () => this.togglePanel(),
      o: () => this.browse(),
      p: () => (this.wantsScreenshot = true),
      t: () => (this.wantedTab = nextOf(TAB_NAMES, this.wantedTab)),
      u: () => document?.standOnNextAxis(viewport),
      '<c>': copy,
      '<o>': () => this.browse(),
      '<q>': () => engine.context.window.requestClose(),
      '<z>': () => document?.undo(viewport),
      '<space>': () => document?.timeline.togglePlaying(),
      '<escape>': () => this.dismiss(),
    };
    shortcuts[name]?.();
    return name in shortcuts;
  }

  private dismiss(): void {
    const { workspace } = this;
    if (!this.card && workspace.loading.progress?.title) workspace.loading.cancel();
    this.card = workspace.notice = undefined;
  }

  private togglePanel(): void {
    this.hud.showsPanel = !this.hud.showsPanel;
    if (!this.hud.showsPanel) this.workspace.say('Press H to bring the panel back.');
  }

  private open(paths: readonly string[]): void {
    this.card = undefined;
    if (this.tab.layers === undefined) this.wantedTab = 'View';
    if (paths.length === 1 && isCameraFile(paths[0])) this.workspace.openCameras(paths[0]);
    else this.workspace.open(paths);
  }

  /** The digits are next to the keys that fly, and a slip must not cost the user's edits. */
  private openDemo(name: string): void {
    const { workspace } = this;
    const warning = `Press that key again to drop your edits and open ${name}.`;
    if (workspace.document?.canUndo && workspace.notice?.text !== warning) workspace.say(warning);
    else this.open([name]);
  }

  private browse(): void {
    const opened = this.workspace.document?.opened;
    this.browser.goTo(
      opened && opened.format !== 'demo' ? dirname(resolve(opened.paths[0])) : process.cwd(),
    );
    this.card = 'browser';
  }

  saveScreenshot(): void {
    const { workspace, shown, tabName } = this;
    this.wantsScreenshot = false;
    if (!shown) return workspace.say('There is no picture here to save.');
    const [picture] = workspace.engine.capture(shown);
    const subject = tabName === 'Labs' ? 'lab' : parse(workspace.document?.opened.name ?? '').name;
    const path = resolve(unusedName(`vitrail-${subject.replace(/[^\p{L}\p{N}]+/gu, '-')}`, '.png'));
    writePng(path, picture).then(
      () => workspace.say(`Saved ${path}`),
      (error: unknown) => workspace.report(error),
    );
  }
}

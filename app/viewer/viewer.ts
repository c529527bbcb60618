// The window's tabs, cards and shortcuts.
import { basename, dirname, parse, resolve } from 'node:path';
import type { InputEvent } from '../core/input.ts';
import { writePng } from '../formats/png.ts';
import type { Target } from '../gpu/target.ts';
import type { Point } from '../ui/shapes.ts';
import { buttons, gap } from '../ui/widgets.ts';
import { Browser, isCameraFile } from './browser.ts';
import {
  DEMO_NAMES,
  keysCard,
  questionCard,
  statusCard,
  welcomeCard,
  type Question,
} from './cards.ts';
import { renderCommand } from './command-line.ts';
import { Hud, type Contents } from './hud.ts';
import { nextOf, TAB_NAMES, type Card, type Tab, type TabName } from './tab.ts';
import { unusedName, type Workspace } from './workspace.ts';

type CardName = 'welcome' | 'keys' | 'browser';

export class Viewer {
  hud: Hud;
  /** The tab that was asked for. The loop switches to it between frames. */
  wantedTab: TabName;
  card?: CardName;
  /** While there is one, it takes all input. */
  question?: Question;
  hasQuit = false;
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
    public tabs: Readonly<Record<TabName, Tab>>,
    public tabName: TabName,
  ) {
    this.hud = new Hud(workspace.screen, workspace.renderer.scope);
    this.wantedTab = tabName;
  }

  /** After the workspace has moved to a new device. */
  restart(tabs: Viewer['tabs']): void {
    const { workspace } = this;
    const { showsPanel } = this.hud;
    this.hud = Object.assign(new Hud(workspace.screen, workspace.renderer.scope), { showsPanel });
    this.tabs = tabs;
    this.shown = undefined;
  }

  get tab(): Tab {
    return this.tabs[this.tabName];
  }

  contents(): Contents {
    const { tab, tabName, card, question, browser, workspace } = this;
    const status = statusCard(workspace);
    if (workspace.wantsPanelTop) this.hud.panes.scrollToTop(tabName);
    workspace.wantsPanelTop = false;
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
    const asked = question && questionCard(question, workspace, () => (this.question = undefined));
    const floating = asked
      ? { name: 'question', width: 440, level: 0.4, widgets: asked }
      : card && cards[card]();
    this.hud.panes.modal = card === 'welcome' && !asked ? undefined : floating?.name;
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
        ...(tab.cards?.() ?? []),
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
    if (event.type === 'key' && event.key === 'v' && event.control && event.down)
      return this.handle({ type: 'paste', text: workspace.screen.window.readClipboard() });
    if (event.type === 'close') return this.askToQuit();
    if (this.question) return this.answer(event);
    // A drag of the scene changes nothing in the panel, and passes over it.
    const isSceneDrag = event.type === 'pointer' && gestures.isDragging;
    if (!isSceneDrag) workspace.refresh();
    if (!isSceneDrag && hud.panes.handle(event, this.pointer)) return;

    const inViewport = event.type === 'pointer' ? { ...event, x: event.x - viewport.x } : event;
    if (event.type === 'button' && event.down) this.card = undefined;
    if (this.tab.handle?.(inViewport) || this.runShortcut(event)) return;
    gestures.handle(inViewport, this.tab.layers ? document?.navigation : undefined, viewport);
  }

  /** Goes ahead with what the user asked for, once nothing would be lost by it. */
  reviewQuestion(): void {
    const { question, workspace } = this;
    if (!question || this.wouldLoseWork(question)) return;
    // After an export that failed, the user needs to see why.
    if (workspace.notice?.isError) this.question = undefined;
    else question.proceed();
  }

  quit(): void {
    this.hasQuit = true;
  }

  private wouldLoseWork({ endsExport }: Question): boolean {
    return this.workspace.unsaved || (endsExport && !!this.workspace.saving.progress);
  }

  private ask(question: Question): void {
    if (!this.wouldLoseWork(question)) return question.proceed();
    const proceed = (): void => {
      this.question = undefined;
      question.proceed();
    };
    this.question = { ...question, proceed };
    this.hud.panes.forget('question');
    this.workspace.screen.window.restore();
    this.workspace.refresh();
  }

  private askToQuit(): void {
    const proceed = (): void => this.quit();
    this.ask({ title: 'Quit vitrail?', endsExport: true, answer: 'Quit anyway', proceed });
  }

  private answer(event: InputEvent): void {
    const { hud, pointer, workspace } = this;
    workspace.refresh();
    if (event.type === 'key' && event.key === 'escape') this.question = undefined;
    else if (event.type !== 'button' || !event.down || hud.panes.paneAt(pointer) === 'question')
      hud.panes.handle(event, pointer);
  }

  private runShortcut(event: InputEvent): boolean {
    const { workspace } = this;
    const { document, viewport } = workspace;
    if (event.type === 'drop') this.open(event.paths);
    let name = event.type === 'character' ? event.text.toLowerCase() : '';
    if (
      event.type === 'key' &&
      event.down &&
      (event.control || event.key === 'escape' || event.key === 'space')
    )
      name = `<${event.shift && event.key === 'z' ? 'y' : event.key}>`;
    const copy = () =>
      document && workspace.copy(this.tab.command?.() ?? renderCommand(document, viewport));
    const shortcuts: Partial<Record<string, () => unknown>> = {
      ...Object.fromEntries(DEMO_NAMES.map((demo, i) => [i + 1, () => this.open([demo])])),
      '?': () => (this.card = this.card === 'keys' ? undefined : 'keys'),
      '/': () => this.hud.panes.focusField(),
      c: copy,
      f: () => document?.frame(viewport),
      h: () => this.togglePanel(),
      o: () => this.browse(),
      p: () => (this.wantsScreenshot = true),
      t: () => (this.wantedTab = nextOf(TAB_NAMES, this.wantedTab)),
      u: () => document?.standOnNextAxis(viewport),
      '<c>': copy,
      '<o>': () => this.browse(),
      '<q>': () => this.askToQuit(),
      '<y>': () => document?.redo(viewport),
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
    const { workspace } = this;
    const isCameras = paths.length === 1 && isCameraFile(paths[0]);
    const proceed = (): void => {
      if (this.tab.layers === undefined) this.wantedTab = 'View';
      if (isCameras) workspace.openCameras(paths[0]);
      else workspace.open(paths);
    };
    this.card = undefined;
    if (isCameras) return proceed();
    const title = `Open ${paths.map((path) => basename(path)).join(', ')}?`;
    this.ask({ title, endsExport: false, answer: 'Open anyway', proceed });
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
    const [picture] = workspace.renderer.capture(shown);
    const subject = tabName === 'Labs' ? 'lab' : parse(workspace.document?.opened.name ?? '').name;
    const path = resolve(unusedName(`vitrail-${subject.replace(/[^\p{L}\p{N}]+/gu, '-')}`, '.png'));
    writePng(path, picture).then(
      () => workspace.say(`Saved ${path}`),
      (error: unknown) => workspace.report(error),
    );
  }
}

// The window's tabs and cards, and who gets its input.
import { basename, parse, resolve } from 'node:path';
import type { InputEvent } from '../core/input.ts';
import { areEyeImages } from '../formats/eye-images.ts';
import { writePng } from '../formats/png.ts';
import type { Target } from '../gpu/target.ts';
import { buttons, gap } from '../ui/widgets.ts';
import { isCameraFile } from './browser.ts';
import { keysCard, questionCard, statusCard, welcomeCard, type Question } from './cards.ts';
import { Earlier } from './files/earlier.ts';
import { browse } from './files/files.ts';
import type { Opening } from './files/opener.ts';
import { Hud, type Contents } from './hud.ts';
import { runShortcut } from './shortcuts.ts';
import { TAB_NAMES, type Card, type Tab, type TabName } from './tab.ts';
import { unusedName, type Workspace } from './workspace.ts';

type CardName = 'welcome' | 'keys';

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
  readonly earlier: Earlier;

  constructor(
    readonly workspace: Workspace,
    public tabs: Readonly<Record<TabName, Tab>>,
    public tabName: TabName,
  ) {
    this.hud = new Hud(workspace.screen, workspace.renderer.scope);
    this.wantedTab = tabName;
    this.earlier = new Earlier(workspace, (path, opening) => this.open([path], opening));
    workspace.opener.onOpened = (document) => void this.earlier.notice(document);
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
    const { tab, tabName, card, question, workspace } = this;
    const { dialog } = workspace;
    const pane = tabName + (tab.page ?? '');
    const status = statusCard(workspace);
    if (workspace.wantsPanelTop) this.hud.panes.scrollToTop(pane);
    workspace.wantsPanelTop = false;
    const cards: Record<CardName, () => Card> = {
      welcome: () => ({
        name: 'welcome',
        width: 440,
        level: 1,
        widgets: welcomeCard(
          (path) => this.open([path]),
          () => this.browse(),
          this.earlier.widgets(),
        ),
      }),
      keys: () => ({
        name: 'keys',
        width: 480,
        level: 0.5,
        widgets: keysCard(() => (this.card = undefined)),
      }),
    };
    const asked = question && questionCard(question, workspace, () => (this.question = undefined));
    const floating = dialog
      ? { ...dialog, widgets: dialog.widgets() }
      : asked
        ? { name: 'question', width: 440, level: 0.4, widgets: asked }
        : card && cards[card]();
    this.hud.panes.modal = floating?.name === 'welcome' ? undefined : floating?.name;
    const shown = [...(tab.cards?.() ?? []), ...(floating ? [floating] : [])];
    const isFootTaken = shown.some(({ level, side }) => level === 1 && side === undefined);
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
      bar: tab.bar?.(),
      body: { name: pane, widgets: tab.widgets() },
      footer: tab.footer?.(),
      pages: (room) => tab.pages?.(room) ?? [],
      cards: [
        ...shown,
        ...(status
          ? [{ name: 'status', width: 440, level: isFootTaken ? 0 : 1, widgets: status }]
          : []),
      ],
    };
  }

  handle(event: InputEvent): void {
    const { workspace, hud } = this;
    const { gestures, viewport, scale, document } = workspace;
    if (event.type === 'pointer') {
      workspace.pointer = [event.x / scale, event.y / scale];
      workspace.isPointerOnPicture = hud.panes.paneAt(workspace.pointer) === undefined;
    }
    gestures.release(event);
    if (event.type === 'key' && event.key === 'v' && event.control && event.down)
      return this.handle({ type: 'paste', text: workspace.screen.window.readClipboard() });
    if (event.type === 'close') return this.askToQuit();
    if (workspace.dialog) return this.useDialog(event);
    if (this.question) return this.answer(event);
    // A drag of the scene changes nothing in the panel, and passes over it.
    const isSceneDrag = event.type === 'pointer' && gestures.isDragging;
    if (!isSceneDrag) workspace.refresh();
    if (!isSceneDrag && hud.panes.handle(event, workspace.pointer)) return;

    const inViewport = event.type === 'pointer' ? { ...event, x: event.x - viewport.x } : event;
    if (event.type === 'button' && event.down) this.card = undefined;
    if (this.tab.handle?.(inViewport) || runShortcut(this, event)) return;
    if (event.type === 'drop') return this.open(event.paths);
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
    const { unsaved, editing, saving } = this.workspace;
    return unsaved || !!editing.progress || (endsExport && !!saving.progress);
  }

  private ask(question: Question): void {
    if (!this.wouldLoseWork(question)) return question.proceed();
    const proceed = (): void => {
      this.question = undefined;
      question.proceed();
    };
    this.question = { ...question, proceed };
    this.hud.panes.forget('question');
    this.workspace.show();
    this.workspace.screen.window.restore();
    this.workspace.refresh();
  }

  askToQuit(): void {
    const proceed = (): void => this.quit();
    this.ask({ title: 'Quit vitrail?', endsExport: true, answer: 'Quit anyway', proceed });
  }

  private useDialog(event: InputEvent): void {
    const { hud, workspace } = this;
    const { pointer, dialog } = workspace;
    workspace.refresh();
    const isBeside =
      event.type === 'button' && event.down && hud.panes.paneAt(pointer) !== dialog?.name;
    if (isBeside || event.type === 'drop' || (event.type === 'key' && event.key === 'escape'))
      workspace.show();
    else hud.panes.handle(event, pointer);
    if (event.type === 'drop') this.handle(event);
  }

  private answer(event: InputEvent): void {
    const { hud, workspace } = this;
    const { pointer } = workspace;
    workspace.refresh();
    if (event.type === 'key' && event.key === 'escape') this.question = undefined;
    else if (event.type !== 'button' || !event.down || hud.panes.paneAt(pointer) === 'question')
      hud.panes.handle(event, pointer);
  }

  togglePanel(): void {
    this.hud.showsPanel = !this.hud.showsPanel;
    if (!this.hud.showsPanel) this.workspace.say('Press H to bring the panel back.');
  }

  open(paths: readonly string[], opening?: Opening): void {
    const { workspace } = this;
    if (areEyeImages(paths)) {
      [this.wantedTab, this.card] = ['Layers', undefined];
      return void this.tabs.Layers.openImages?.(paths);
    }
    const isCameras = paths.length === 1 && isCameraFile(paths[0]);
    const proceed = (): void => {
      if (this.tab.layers === undefined) this.wantedTab = 'View';
      if (isCameras) workspace.opener.openCameras(paths[0]);
      else workspace.open(paths, undefined, opening);
    };
    this.card = undefined;
    if (isCameras) return proceed();
    const title = `Open ${paths.map((path) => basename(path)).join(', ')}?`;
    this.ask({ title, endsExport: false, answer: 'Open anyway', proceed });
  }

  browse(): void {
    this.card = undefined;
    browse(this.workspace, {
      title: 'Open a file',
      takesFolder: 'Open this folder as a sequence',
      onChoose: (path) => this.open([path]),
    });
  }

  saveScreenshot(): void {
    this.wantsScreenshot = false;
    const { workspace, shown, tab, tabName } = this;
    if (!shown) return workspace.say('There is no picture here to save.');
    const subject = tabName === 'Labs' ? 'lab' : parse(workspace.document?.work.name ?? '').name;
    const [picture] = workspace.renderer.capture(tab.drawForSaving?.() ?? shown);
    const path = resolve(unusedName(`vitrail-${subject.replace(/[^\p{L}\p{N}]+/gu, '-')}`, '.png'));
    writePng(path, picture).then(
      () => workspace.say(`Saved ${path}`),
      (error: unknown) => workspace.report(error),
    );
  }
}

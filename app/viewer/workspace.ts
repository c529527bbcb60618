// What all tabs share: the renderer, the open document, and ways to tell the user things.
import { existsSync } from 'node:fs';
import { Exit, Failure } from '../core/errors.ts';
import type { Rectangle } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import { capitalised } from '../core/text.ts';
import type { Renderer } from '../gpu/renderer.ts';
import type { DrawOptions } from '../headless/picture.ts';
import type { Point } from '../ui/shapes.ts';
import type { Document, DocumentOptions } from './document.ts';
import { Opener } from './files/opener.ts';
import type { HeadsetLink } from './headset/link.ts';
import { Gestures } from './navigation/gestures.ts';
import type { Dialog } from './tab.ts';
import { TaskSlot } from './tasks.ts';
import type { WindowOutput } from './window-output.ts';

export interface Notice {
  readonly text: string;
  readonly isError: boolean;
  /** An error stays until it is dismissed. */
  readonly until: number;
}

const NOTICE_MS = 4000;

/** `stem` + `ending`, numbered if a file of that name is already there. */
export function unusedName(stem: string, ending: string): string {
  let path = stem + ending;
  for (let copy = 2; existsSync(path); copy++) path = `${stem}-${copy}${ending}`;
  return path;
}

export class Workspace {
  document?: Document;
  /** The part of the window beside the panel, in pixels, and the pixels in a point. */
  viewport: Rectangle = { x: 0, y: 0, width: 1, height: 1 };
  scale = 1;
  /** In the window's points. */
  pointer: Point = [0, 0];
  isPointerOnPicture = false;
  notice?: Notice;
  dialog?: Dialog;
  /** For pictures that are drawn on a device of their own. */
  drawOptions: DrawOptions = {};
  /** Set when the widgets must be laid out again. */
  isUiStale = true;
  /** Set when something new at the top of the panel must come into sight. */
  wantsPanelTop = false;
  /** An error that the window cannot go on from. */
  fatal?: Error;
  readonly gestures = new Gestures();
  readonly loading = this.newSlot();
  readonly editing = this.newSlot();
  readonly saving = this.newSlot();
  readonly opener: Opener;

  constructor(
    public renderer: Renderer,
    public screen: WindowOutput,
    lasting: DocumentOptions,
    readonly headset: HeadsetLink,
  ) {
    this.opener = new Opener(this, lasting);
  }

  get unsaved(): boolean {
    return !!this.document?.work.wouldBeLost;
  }

  get tasks(): TaskSlot[] {
    return [this.loading, this.editing, this.saving];
  }

  /** One that is running, if any is. */
  get task(): TaskSlot | undefined {
    return this.tasks.find(({ progress }) => progress);
  }

  get hasAnythingToDismiss(): boolean {
    return this.notice?.until === Infinity || !!this.loading.progress?.title;
  }

  refresh(): void {
    this.isUiStale = true;
  }

  /** From the viewport's pixels to the window's points. */
  inPoints([x, y]: readonly number[]): Point {
    return [(x + this.viewport.x) / this.scale, y / this.scale];
  }

  say(text: string, isError = false): void {
    this.notice = { text, isError, until: isError ? Infinity : performance.now() + NOTICE_MS };
    this.refresh();
  }

  /** Says that a file was written. It stays until it is dismissed. */
  announceSaved(path: string, notes: readonly string[]): void {
    const text = [`Saved ${path}`, ...notes.map((note) => `${capitalised(note)}.`)].join('\n');
    this.notice = { text, isError: false, until: Infinity };
    this.refresh();
  }

  show(dialog?: Dialog): void {
    this.dialog = dialog;
    this.refresh();
  }

  showTitle(): void {
    this.screen.window.setTitle(`${this.document?.work.name} - vitrail`);
  }

  /** Edits run in the order in which they were asked for, however long each takes. */
  edit(title: string, document: Document, work: (job: Job) => Promise<void> | void): void {
    this.editing.queue(title, async (job) => {
      if (await this.opener.makeWhole(document)) await work(job);
    });
  }

  retrace(way: 'undo' | 'redo'): void {
    const { document } = this;
    if (document) this.editing.queue('Undoing', () => document.retrace(way, this.viewport));
  }

  /** A fault in a file or a request is shown, and the window carries on. Any other ends it. */
  report(error: unknown): void {
    if (error instanceof Failure && error.exitStatus !== Exit.unavailable)
      this.say(error.message, true);
    else this.fatal ??= error as Error;
  }

  copy(command: string, drawsAPicture = true): void {
    const differs = drawsAPicture && this.document?.work.operands.areExact === false;
    const caveat = differs
      ? ' Its picture will differ until the project is saved: no flag can say these edits.'
      : '';
    this.screen.window.copyToClipboard(command);
    this.say(`The command is on the clipboard.${caveat}`);
  }

  open(...given: Parameters<Opener['open']>): void {
    this.opener.open(...given);
  }

  follow(layers: number): boolean {
    return this.opener.device.follow(layers);
  }

  /** Goes on with a new device, after the last was lost. */
  moveTo(renderer: Renderer, screen: WindowOutput, showsScene: boolean): void {
    Object.assign(this, { renderer, screen });
    this.fatal = undefined;
    this.opener.forgetDevice(showsScene);
    this.say(
      showsScene
        ? 'The graphics device was lost, and has been started again. Your edits are kept.'
        : 'The graphics device was lost three times, so this scene is no longer drawn. Its edits can still be exported.',
      true,
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.tasks.map((task) => task.stop()));
    this.opener.close();
  }

  private newSlot(): TaskSlot {
    return new TaskSlot(
      () => this.refresh(),
      (error) => this.report(error),
    );
  }
}

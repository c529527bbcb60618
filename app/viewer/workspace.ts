// What all tabs share: the renderer, the open document, and ways to tell the user things.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { blame, Exit, Failure, FileError } from '../core/errors.ts';
import type { Rectangle } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import type { OpenOptions } from '../formats/format.ts';
import { openAnother, openTogether, type OpenedFiles } from '../formats/open-together.ts';
import { LostFiles } from '../formats/project/lost.ts';
import { openerUntil } from '../formats/thread/open.ts';
import type { Renderer } from '../gpu/renderer.ts';
import type { DrawOptions } from '../headless/picture.ts';
import { adding } from '../project/commands.ts';
import { loaderFor } from '../project/loader.ts';
import type { Scene } from '../scene/scene.ts';
import type { Point } from '../ui/shapes.ts';
import { Document, type DocumentOptions } from './document.ts';
import type { HeadsetLink } from './headset/link.ts';
import { lostDialog } from './files/dialogs.ts';
import { Gestures } from './navigation/gestures.ts';
import type { Dialog } from './tab.ts';
import { TaskSlot } from './tasks.ts';
import { watchFiles } from './watch.ts';
import type { WindowOutput } from './window-output.ts';

export interface Notice {
  readonly text: string;
  readonly isError: boolean;
  /** An error stays until it is dismissed. */
  readonly until: number;
}

/** How to open files other than as usual. */
interface Opening extends Pick<OpenOptions, 'find' | 'acceptChanged'> {
  readonly onOpened?: (document: Document) => void;
}

const NOTICE_MS = 4000;
const OPENING = Symbol('opening other files');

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
  /** Called when other files have been opened. */
  onOpened?: (document: Document) => void;
  /** Set when the widgets must be laid out again. */
  isUiStale = true;
  /** Set when something new at the top of the panel must come into sight. */
  wantsPanelTop = false;
  /** An error that the window cannot go on from. */
  fatal?: Error;
  readonly gestures = new Gestures();
  readonly loading = new TaskSlot(
    () => this.refresh(),
    (error) => this.report(error),
  );
  readonly saving = new TaskSlot(
    () => this.refresh(),
    (error) => this.report(error),
  );

  readonly editing = new TaskSlot(
    () => this.refresh(),
    (error) => this.report(error),
  );

  /** Undefined while the device has no scene. */
  private frameOnDevice?: string;
  private isSceneWithheld = false;
  /** For when the device is lost before anything is open. */
  private reopen?: () => void;
  /** What could not be loaded, so that it is not tried again and again. */
  private refused = '';
  private frameError?: Notice;
  /** Aborted when the document goes, to end its reading threads and its watch on files. */
  private lifetime = new AbortController();

  constructor(
    public renderer: Renderer,
    public screen: WindowOutput,
    /** Those that apply to every file, and not only to the ones on the command line. */
    private readonly lasting: DocumentOptions,
    readonly headset: HeadsetLink,
  ) {}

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
    return (
      this.notice?.until === Infinity || !!this.loading.progress?.title || !!this.editing.progress
    );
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

  /** It stays until it is dismissed. */
  announce(text: string): void {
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
    this.editing.queue(title, (job) => (document === this.document ? work(job) : undefined));
  }

  retrace(way: 'undo' | 'redo'): void {
    const { document } = this;
    if (document) this.edit('Undoing', document, () => document.retrace(way, this.viewport));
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

  /** The scene that is open stays until the new one is on the device. */
  open(
    paths: readonly string[],
    first?: { options: DocumentOptions; cameras?: string },
    { onOpened, ...finding }: Opening = {},
  ): void {
    const open = async (job: Job): Promise<void> => {
      try {
        const given = first?.options ?? this.lasting;
        const find = [...(given.find ?? []), ...(finding.find ?? [])];
        const document = await this.load(paths, { ...given, ...finding, find }, job);
        if (find.length > 0 || finding.acceptChanged) document.work.markUnsaved();
        onOpened?.(document);
        this.showTitle();
        this.onOpened?.(document);
        if (first?.cameras) await this.loadCameras(first.cameras, job);
      } catch (error) {
        const retry = (more: Opening): void => {
          const find = [...(finding.find ?? []), ...(more.find ?? [])];
          this.open(paths, first, { onOpened, ...finding, ...more, find });
        };
        if (error instanceof LostFiles)
          return this.show(lostDialog(paths[0], error, (dialog) => this.show(dialog), retry));
        // A script that names a bad file needs an exit status, not a window.
        if (first && !job.signal?.aborted) this.fatal ??= error as Error;
        throw error;
      }
    };
    this.loading.start(`Opening ${paths.map((path) => basename(path)).join(', ')}`, open, OPENING);
    this.reopen = () => this.open(paths, first);
  }

  /** As one more object of what is open. */
  add(path: string): void {
    const { document, lifetime } = this;
    if (!document) return;
    this.edit(`Adding ${basename(path)}`, document, async (job) => {
      const { opened, file } = await openAnother(
        document.opened,
        path,
        job,
        {},
        openerUntil(lifetime.signal),
      );
      document.opened = { ...document.opened, files: opened.files, inputs: opened.inputs };
      document.chosen = document.project.objects.length;
      document.run(adding(document.project, file));
    });
  }

  openCameras(path: string): void {
    this.loading.start(`Opening ${basename(path)}`, (job) => this.loadCameras(path, job));
  }

  /** Brings the device up to date with the timeline and the tab. Returns whether it can be drawn. */
  follow(layers: number): boolean {
    const { document, renderer, loading } = this;
    if (!document || this.isSceneWithheld) return false;
    const hasLayers = renderer.target.layers === layers;
    const isOnDevice = this.frameOnDevice !== undefined;
    const { frameKey } = document;
    if (
      !loading.progress &&
      (!hasLayers || frameKey !== this.frameOnDevice) &&
      this.refused !== `${layers} ${frameKey}`
    ) {
      loading.start(
        hasLayers && isOnDevice && document.isLoaded
          ? undefined
          : `Preparing ${document.work.name}`,
        async (job) => {
          try {
            const { arranged } = document;
            await this.upload(
              document,
              arranged,
              await this.frameOf(document, arranged, job),
              job,
              layers,
            );
            this.frameOnDevice = frameKey;
          } catch (error) {
            document.timeline.isPlaying = false;
            this.refused = `${layers} ${frameKey}`;
            throw error;
          }
        },
      );
    }
    return hasLayers && isOnDevice;
  }

  /** Goes on with a new device, after the last was lost. */
  moveTo(renderer: Renderer, screen: WindowOutput, showsScene: boolean): void {
    Object.assign(this, { renderer, screen });
    this.fatal = this.frameOnDevice = undefined;
    this.refused = '';
    this.isSceneWithheld = !showsScene;
    if (!this.document && showsScene) this.reopen?.();
    this.say(
      showsScene
        ? 'The graphics device was lost, and has been started again. Your edits are kept.'
        : 'The graphics device was lost three times, so this scene is no longer drawn. Its edits can still be exported.',
      true,
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.tasks.map((task) => task.stop()));
    this.lifetime.abort();
  }

  /** A frame that cannot be read pauses the sequence, and the one before it stands in. */
  private async frameOf(document: Document, opened: OpenedFiles, job: Job): Promise<Scene> {
    try {
      const scene = await opened.sceneAt(document.moment, job);
      if (this.notice === this.frameError) this.notice = undefined;
      return scene;
    } catch (error) {
      if (job.signal?.aborted || !(error instanceof FileError)) throw error;
      document.timeline.isPlaying = false;
      this.report(error);
      this.frameError = this.notice;
      return opened === document.opened ? document.scene : opened.scene;
    }
  }

  private async upload(
    document: Document,
    opened: OpenedFiles,
    scene: Scene,
    job: Job,
    layers?: number,
  ): Promise<void> {
    const loader = loaderFor(scene, document.options);
    await blame(document.opened.path, () => this.renderer.load(loader, job, layers));
    document.show(opened, scene);
    this.refused = '';
  }

  private async load(
    paths: readonly string[],
    options: DocumentOptions,
    job: Job,
    before?: Document,
  ): Promise<Document> {
    const lifetime = new AbortController();
    try {
      const opened = await openTogether(paths, job, options, openerUntil(lifetime.signal));
      const document = await blame(opened.path, () => new Document(opened, options, this.viewport));
      if (before) document.continueFrom(before);
      const { frameKey } = document;
      await this.upload(document, opened, await opened.sceneAt(document.moment, job), job);
      this.frameOnDevice = frameKey;
      this.adopt(document, lifetime);
      return document;
    } finally {
      if (this.lifetime !== lifetime) lifetime.abort();
    }
  }

  private adopt(document: Document, lifetime: AbortController): void {
    const { format } = document.opened;
    this.lifetime.abort();
    this.lifetime = lifetime;
    this.document = document;
    this.isSceneWithheld = false;
    this.notice = undefined;
    document.onEdit = () => this.keepEdits();
    if (document.flat && format !== 'demo') this.reloadOnSave(document, lifetime.signal);
  }

  /** An edit made while other files are opening would be lost to them, with no question asked. */
  private keepEdits(): void {
    if (!this.loading.isRunningFor(OPENING)) return;
    this.loading.cancel();
    this.say('Opening was stopped, so that this edit is not lost.');
  }

  private reloadOnSave(document: Document, until: AbortSignal): void {
    const { name, paths, inputs } = document.opened;
    const reload = async (): Promise<void> => {
      // A file that the user is opening comes first, and may replace this one.
      while (this.loading.progress && !this.loading.isRunningFor(document))
        await this.loading.settled;
      if (until.aborted) return;
      const load = async (job: Job): Promise<void> => {
        // Should this fail, what it lacks may be a file that the map did not use before.
        watch.takesAnyFile = true;
        await this.load(paths, this.lasting, job, document);
      };
      this.loading.start(`Reloading ${name}`, load, document);
    };
    const watch = watchFiles(inputs, () => void reload(), until);
  }

  private async loadCameras(path: string, job: Job): Promise<void> {
    const { document } = this;
    const cameras = await (await import('../formats/cameras/read.ts')).readCameras(path, job);
    if (!document?.orbit)
      return this.say('Cameras need a three-dimensional scene; open that first.', true);
    document.stored = { ...cameras, path };
    document.lookThrough(0);
  }
}

// Opens files, adds them to what is open, and opens a map again when it is saved.
import { basename } from 'node:path';
import { blame } from '../../core/errors.ts';
import type { Rectangle } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { openAnother, openTogether } from '../../formats/open-together.ts';
import { isProjectPath, LostFiles } from '../../formats/project/lost.ts';
import { openerUntil } from '../../formats/thread/open.ts';
import { adding } from '../../project/commands.ts';
import { STREAMS_ABOVE } from '../../scene/stream.ts';
import { Document, type DocumentOptions } from '../document.ts';
import type { Dialog } from '../tab.ts';
import { watchFiles } from '../watch.ts';
import { DeviceScene, type SceneHost } from './device-scene.ts';
import { lostDialog, type Finding } from './dialogs.ts';

/** How to open files other than as usual. */
export interface Opening extends Finding {
  /** For a copy of unsaved work: the file that the user knows it by. */
  readonly standsFor?: string;
  readonly onOpened?: (document: Document) => void;
}

/** What it needs of the workspace. */
interface Host extends SceneHost {
  fatal?: Error;
  readonly viewport: Rectangle;
  show(dialog?: Dialog): void;
  showTitle(): void;
  edit(title: string, document: Document, work: (job: Job) => Promise<void>): void;
}

const OPENING = Symbol('opening other files');

export class Opener {
  readonly device: DeviceScene;
  /** Called when other files have been opened. */
  onOpened?: (document: Document) => void;
  /** For when the device is lost before anything is open. */
  private reopen?: () => void;
  /** Aborted when the document goes, to end its reading threads and its watch on files. */
  private lifetime = new AbortController();

  constructor(
    private readonly workspace: Host,
    /** Those that apply to every file, and not only to the ones on the command line. */
    private readonly lasting: DocumentOptions,
  ) {
    this.device = new DeviceScene(workspace);
  }

  /** The scene that is open stays until the new one is on the device. */
  open(
    paths: readonly string[],
    first?: { options: DocumentOptions; cameras?: string },
    opening: Opening = {},
  ): void {
    const { onOpened, standsFor, ...finding } = opening;
    const named = standsFor ? [standsFor] : paths;
    const open = async (job: Job): Promise<void> => {
      try {
        const given = first?.options ?? this.lasting;
        const find = [...(given.find ?? []), ...(finding.find ?? [])];
        // Anything but looking needs all of a scene's splats.
        const isLookedAt =
          paths.length === 1 &&
          !isProjectPath(paths[0]) &&
          !Object.values(given.cut ?? {}).some(Boolean);
        const streamsAbove = isLookedAt ? (given.streamsAbove ?? STREAMS_ABOVE.moving) : undefined;
        const document = await this.load(paths, { ...given, ...finding, find, streamsAbove }, job);
        const hasOtherFiles =
          document.opened.projectPath && (find.length > 0 || finding.acceptChanged);
        if (hasOtherFiles) document.work.markUnsaved();
        onOpened?.(document);
        if (finding.skipMissing ?? given.skipMissing) document.work.markPartial();
        this.workspace.showTitle();
        this.onOpened?.(document);
        if (first?.cameras) await this.loadCameras(first.cameras, job);
      } catch (error) {
        const retry = (more: Opening): void => {
          const find = [...(finding.find ?? []), ...(more.find ?? [])];
          this.open(paths, first, { ...opening, ...more, find });
        };
        if (error instanceof LostFiles)
          return this.workspace.show(
            lostDialog(named[0], error, (dialog) => this.workspace.show(dialog), retry),
          );
        // A script that names a bad file needs an exit status, not a window.
        if (first && !job.signal?.aborted) this.workspace.fatal ??= error as Error;
        throw error;
      }
    };
    this.workspace.loading.start(
      `Opening ${named.map((path) => basename(path)).join(', ')}`,
      open,
      OPENING,
    );
    this.reopen = () => this.open(paths, first, opening);
  }

  /** As one more object of what is open. */
  add(path: string): void {
    const { lifetime } = this;
    const { document } = this.workspace;
    if (!document) return;
    this.workspace.edit(`Adding ${basename(path)}`, document, async (job) => {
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

  /** Reads all of a streamed scene, in its place. Returns whether the document is now whole. */
  async makeWhole(document: Document): Promise<boolean> {
    const { loading } = this.workspace;
    while (document.isStreamed && loading.progress) await loading.settled;
    if (document !== this.workspace.document) return false;
    if (!document.isStreamed) return true;
    loading.start(`Reading all of ${document.work.name}, to edit it`, async (job) => {
      const whole = await openTogether(
        document.opened.paths,
        job,
        {},
        openerUntil(this.lifetime.signal),
      );
      await this.device.upload(document, whole, whole.scene, job);
    });
    await loading.settled;
    return !document.isStreamed;
  }

  openCameras(path: string): void {
    this.workspace.loading.start(`Opening ${basename(path)}`, (job) => this.loadCameras(path, job));
  }

  /** After the device was lost. */
  forgetDevice(showsScene: boolean): void {
    this.device.forget(showsScene);
    if (!this.workspace.document && showsScene) this.reopen?.();
  }

  close(): void {
    this.lifetime.abort();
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
      const document = await blame(
        opened.path,
        () => new Document(opened, options, this.workspace.viewport),
      );
      if (before) document.continueFrom(before);
      await this.device.take(document, job);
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
    this.workspace.document = document;
    this.workspace.notice = undefined;
    document.onEdit = () => this.keepEdits();
    if (document.flat && format !== 'demo') this.reloadOnSave(document, lifetime.signal);
  }

  /** An edit made while other files are opening would be lost to them, with no question asked. */
  private keepEdits(): void {
    if (!this.workspace.loading.isRunningFor(OPENING)) return;
    this.workspace.loading.cancel();
    this.workspace.say('Opening was stopped, so that this edit is not lost.');
  }

  private reloadOnSave(document: Document, until: AbortSignal): void {
    const { name, paths, inputs } = document.opened;
    const reload = async (): Promise<void> => {
      // A file that the user is opening comes first, and may replace this one.
      while (this.workspace.loading.progress && !this.workspace.loading.isRunningFor(document))
        await this.workspace.loading.settled;
      if (until.aborted) return;
      const load = async (job: Job): Promise<void> => {
        // Should this fail, what it lacks may be a file that the map did not use before.
        watch.takesAnyFile = true;
        await this.load(paths, this.lasting, job, document);
      };
      this.workspace.loading.start(`Reloading ${name}`, load, document);
    };
    const watch = watchFiles(inputs, () => void reload(), until);
  }

  private async loadCameras(path: string, job: Job): Promise<void> {
    const { document } = this.workspace;
    const cameras = await (await import('../../formats/cameras/read.ts')).readCameras(path, job);
    if (!document?.orbit)
      return this.workspace.say('Cameras need a three-dimensional scene; open that first.', true);
    document.stored = { ...cameras, path };
    document.lookThrough(0);
  }
}

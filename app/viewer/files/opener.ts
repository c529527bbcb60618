// Opens files, and keeps the device's scene in step with the document.
import { basename } from 'node:path';
import { blame, FileError } from '../../core/errors.ts';
import type { Rectangle } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import type { OpenOptions } from '../../formats/format.ts';
import { openAnother, openTogether, type OpenedFiles } from '../../formats/open-together.ts';
import { isProjectPath, LostFiles } from '../../formats/project/lost.ts';
import { openerUntil } from '../../formats/thread/open.ts';
import type { Renderer } from '../../gpu/renderer.ts';
import { adding } from '../../project/commands.ts';
import { loaderFor } from '../../project/loader.ts';
import type { Scene } from '../../scene/scene.ts';
import { STREAMS_ABOVE } from '../../scene/stream.ts';
import { Document, type DocumentOptions } from '../document.ts';
import type { Dialog } from '../tab.ts';
import type { TaskSlot } from '../tasks.ts';
import { watchFiles } from '../watch.ts';
import { lostDialog } from './dialogs.ts';

/** How to open files other than as usual. */
export interface Opening extends Pick<OpenOptions, 'find' | 'acceptChanged'> {
  readonly onOpened?: (document: Document) => void;
}

/** What it needs of the workspace. */
interface Host {
  document?: Document;
  notice?: unknown;
  fatal?: Error;
  readonly renderer: Renderer;
  readonly viewport: Rectangle;
  readonly loading: TaskSlot;
  say(text: string, isError?: boolean): void;
  report(error: unknown): void;
  show(dialog?: Dialog): void;
  showTitle(): void;
  edit(title: string, document: Document, work: (job: Job) => Promise<void>): void;
}

const OPENING = Symbol('opening other files');

export class Opener {
  /** Called when other files have been opened. */
  onOpened?: (document: Document) => void;
  /** Undefined while the device has no scene. */
  private frameOnDevice?: string;
  private isSceneWithheld = false;
  /** For when the device is lost before anything is open. */
  private reopen?: () => void;
  /** What could not be loaded, so that it is not tried again and again. */
  private refused = '';
  private frameError?: unknown;
  /** Aborted when the document goes, to end its reading threads and its watch on files. */
  private lifetime = new AbortController();

  constructor(
    private readonly workspace: Host,
    /** Those that apply to every file, and not only to the ones on the command line. */
    private readonly lasting: DocumentOptions,
  ) {}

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
        this.workspace.showTitle();
        this.onOpened?.(document);
        if (first?.cameras) await this.loadCameras(first.cameras, job);
      } catch (error) {
        const retry = (more: Opening): void => {
          const find = [...(finding.find ?? []), ...(more.find ?? [])];
          this.open(paths, first, { onOpened, ...finding, ...more, find });
        };
        if (error instanceof LostFiles)
          return this.workspace.show(
            lostDialog(paths[0], error, (dialog) => this.workspace.show(dialog), retry),
          );
        // A script that names a bad file needs an exit status, not a window.
        if (first && !job.signal?.aborted) this.workspace.fatal ??= error as Error;
        throw error;
      }
    };
    this.workspace.loading.start(
      `Opening ${paths.map((path) => basename(path)).join(', ')}`,
      open,
      OPENING,
    );
    this.reopen = () => this.open(paths, first);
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
      await this.upload(document, whole, whole.scene, job);
    });
    await loading.settled;
    return !document.isStreamed;
  }

  openCameras(path: string): void {
    this.workspace.loading.start(`Opening ${basename(path)}`, (job) => this.loadCameras(path, job));
  }

  /** Brings the device up to date with the timeline and the tab. Returns whether it can be drawn. */
  follow(layers: number): boolean {
    const { document, renderer, loading } = this.workspace;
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

  /** After the device was lost. */
  forgetDevice(showsScene: boolean): void {
    this.frameOnDevice = undefined;
    this.refused = '';
    this.isSceneWithheld = !showsScene;
    if (!this.workspace.document && showsScene) this.reopen?.();
  }

  close(): void {
    this.lifetime.abort();
  }

  /** A frame that cannot be read pauses the sequence, and the one before it stands in. */
  private async frameOf(document: Document, opened: OpenedFiles, job: Job): Promise<Scene> {
    try {
      const scene = await opened.sceneAt(document.moment, job);
      if (this.workspace.notice === this.frameError) this.workspace.notice = undefined;
      return scene;
    } catch (error) {
      if (job.signal?.aborted || !(error instanceof FileError)) throw error;
      document.timeline.isPlaying = false;
      this.workspace.report(error);
      this.frameError = this.workspace.notice;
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
    const loader = loaderFor(scene, {
      ...document.options,
      onNote: (note) => this.workspace.say(note, true),
    });
    await blame(document.opened.path, () => this.workspace.renderer.load(loader, job, layers));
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
      const document = await blame(
        opened.path,
        () => new Document(opened, options, this.workspace.viewport),
      );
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
    this.workspace.document = document;
    this.isSceneWithheld = false;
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

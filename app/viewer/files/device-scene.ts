// Keeps the device's scene in step with the document.
import { blame, FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { OpenedFiles } from '../../formats/open-together.ts';
import type { Renderer } from '../../gpu/renderer.ts';
import { loaderFor } from '../../project/loader.ts';
import type { Scene } from '../../scene/scene.ts';
import type { Document } from '../document.ts';
import type { TaskSlot } from '../tasks.ts';

/** What it needs of the workspace. */
export interface SceneHost {
  document?: Document;
  notice?: unknown;
  readonly renderer: Renderer;
  readonly loading: TaskSlot;
  say(text: string, isError?: boolean): void;
  report(error: unknown): void;
}

export class DeviceScene {
  /** Undefined while the device has no scene. */
  private frameOnDevice?: string;
  private isSceneWithheld = false;
  /** What could not be loaded, so that it is not tried again and again. */
  private refused = '';
  private frameError?: unknown;

  constructor(private readonly workspace: SceneHost) {}

  /** Replaces the scene with that of a document which has just been opened. */
  async take(document: Document, job: Job): Promise<void> {
    const { opened, frameKey } = document;
    await this.upload(document, opened, await opened.sceneAt(document.moment, job), job);
    this.frameOnDevice = frameKey;
    this.isSceneWithheld = false;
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
  forget(showsScene: boolean): void {
    this.frameOnDevice = undefined;
    this.refused = '';
    this.isSceneWithheld = !showsScene;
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

  async upload(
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
}

// The open files, and what has been done to them. Viewing adds how they are looked at.
import { haveSameAssets, withProject, type OpenedFiles } from '../formats/open-together.ts';
import { hasTool } from '../project/kinds/kinds.ts';
import type { Project } from '../project/project.ts';
import type { Scene } from '../scene/scene.ts';
import { Steps } from './steps.ts';
import { Work } from './work.ts';

export class Arrangement {
  /** The scene that is on the device: for a sequence, one frame. */
  scene: Scene;
  readonly work: Work;
  protected readonly steps: Steps;
  private chosenObject = 0;

  constructor(
    /** With the objects that are on the device. */
    public opened: OpenedFiles,
    first: Project,
  ) {
    this.scene = opened.scene;
    this.steps = new Steps(first);
    this.work = new Work(opened, this.steps);
  }

  get project(): Project {
    return this.steps.project;
  }

  get canUndo(): boolean {
    return this.steps.canUndo;
  }

  get canRedo(): boolean {
    return this.steps.canRedo;
  }

  /** The object that the list has marked. */
  get chosen(): number {
    return Math.min(this.chosenObject, this.project.objects.length - 1);
  }

  set chosen(object: number) {
    this.chosenObject = object;
  }

  /** False from when an object is added or removed until the device has caught up. */
  get isLoaded(): boolean {
    return haveSameAssets(this.opened.project, this.project);
  }

  /** The files, with a part for each of the project's objects. */
  get arranged(): OpenedFiles {
    return this.isLoaded ? this.opened : withProject(this.opened, this.project);
  }

  /** Only its coarsest level is in memory, so it can be looked at but not edited or saved. */
  get isStreamed(): boolean {
    return 'stream' in this.scene && !!this.scene.stream;
  }

  /** `scene`, or the one that is on its way to the device. */
  get current(): Scene {
    return this.isLoaded ? this.scene : this.arranged.scene;
  }

  /** Whether splats or points can be told apart. Those of a sequence differ from frame to frame. */
  get hasStates(): boolean {
    return hasTool(this.current, 'crop') && !this.arranged.sequence;
  }
}

// A project's history, with what the window must know of each step.
import type { Transform } from '../core/geometry.ts';
import { History } from '../project/history.ts';
import type { Command, Project } from '../project/project.ts';
import { inverseOf } from '../scene/transform.ts';

export interface StepOptions {
  /** The rest of a drag, which undo takes back as one. */
  readonly continues?: boolean;
  /** Such as a selection: nobody needs to be asked before it is lost. */
  readonly isSlight?: boolean;
  /** What it does to the whole scene's coordinates, for the camera to follow. */
  readonly move?: Transform;
}

export class Steps {
  private readonly history: History;
  private readonly steps: { edition: number; move?: Transform; subject?: string }[] = [
    { edition: 0 },
  ];
  private at = 0;
  private editions = 0;

  constructor(first: Project) {
    this.history = new History(first);
  }

  get project(): Project {
    return this.history.project;
  }

  /** The same number for the same work, however undo and redo came to it. 0 is the first. */
  get edition(): number {
    return this.steps[this.at].edition;
  }

  get canUndo(): boolean {
    return this.history.canUndo;
  }

  get canRedo(): boolean {
    return this.history.canRedo;
  }

  run(command: Command, { continues, isSlight, move }: StepOptions): void {
    // A slow edit may end in the middle of a drag, and must stay a step of its own.
    const subject = `${command.type} ${'object' in command ? command.object : ''}`;
    const isNew = !continues || this.canRedo || this.steps[this.at].subject !== subject;
    const edition = isSlight ? this.edition : ++this.editions;
    if (isNew) this.at++;
    this.history.run(command, isNew);
    this.steps.splice(this.at, Infinity, { edition, move, subject });
  }

  /** Each returns what it did to the scene's coordinates, if anything. */
  undo(): Transform | undefined {
    this.history.undo();
    const { move } = this.steps[this.at--];
    return move && inverseOf(move);
  }

  redo(): Transform | undefined {
    this.history.redo();
    return this.steps[++this.at].move;
  }
}

import { perform, type Command, type Project } from './project.ts';

/** A project, and the commands that lead from it to its earlier and its undone forms. */
export class History {
  private current: Project;
  private readonly back: Command[] = [];
  private readonly forward: Command[] = [];

  constructor(readonly first: Project) {
    this.current = first;
  }

  get project(): Project {
    return this.current;
  }

  get canUndo(): boolean {
    return this.back.length > 0;
  }

  get canRedo(): boolean {
    return this.forward.length > 0;
  }

  /** `isNewStep` is false for the rest of a drag, which sets what its first command set. */
  run(command: Command, isNewStep = true): void {
    const inverse = this.apply(command);
    if (isNewStep || !this.canUndo) this.back.push(inverse);
    this.forward.length = 0;
  }

  undo(): void {
    if (this.canUndo) this.forward.push(this.apply(this.back.pop()!));
  }

  redo(): void {
    if (this.canRedo) this.back.push(this.apply(this.forward.pop()!));
  }

  private apply(command: Command): Command {
    const [after, inverse] = perform(this.current, command);
    this.current = after;
    return inverse;
  }
}

import type { Job } from '../core/job.ts';

export interface Progress {
  readonly title: string;
  activity: string;
  fraction: number;
  readonly started: number;
}

/** Long work that goes on while the window stays alive. A new task cancels the one before. */
export class TaskSlot {
  /** Set while a task runs. An empty title is one that the user need not see. */
  progress?: Progress;
  private controller?: AbortController;
  /** Resolves when the newest task has ended. */
  settled = Promise.resolve();

  constructor(
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  start(title: string, work: (job: Job) => Promise<void>): void {
    this.cancel();
    const { signal } = (this.controller = new AbortController());
    const progress = (this.progress = {
      title,
      activity: '',
      fraction: 0,
      started: performance.now(),
    });
    const onProgress = (activity: string, fraction: number): void =>
      void Object.assign(progress, { activity, fraction });
    this.settled = this.settled
      .then(() => (signal.aborted ? undefined : work({ signal, onProgress })))
      .catch((error: unknown) => (signal.aborted ? undefined : this.onError(error)))
      .finally(() => {
        if (this.progress === progress) this.progress = undefined;
        this.onChange();
      });
  }

  cancel(): void {
    this.controller?.abort();
  }

  /** Stops the task only if it has this title. */
  async stopIf(title: string): Promise<void> {
    if (this.progress?.title === title) await this.stop();
  }

  /** Cancels the task, and waits until it has let go of all that it was using. */
  stop(): Promise<void> {
    this.cancel();
    return this.settled;
  }
}

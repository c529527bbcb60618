import type { Job } from '../core/job.ts';

export interface Progress {
  /** Left out for work that the user need not see. */
  readonly title?: string;
  /** Lets whoever started the task know it again. */
  readonly owner?: unknown;
  activity: string;
  fraction: number;
  readonly started: number;
}

/** Long work that goes on while the window stays alive. A new task cancels the one before. */
export class TaskSlot {
  /** Set while a task runs. */
  progress?: Progress;
  private controller?: AbortController;
  /** Resolves when the newest task has ended. */
  settled = Promise.resolve();

  constructor(
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  start(title: string | undefined, work: (job: Job) => Promise<void>, owner?: unknown): void {
    this.cancel();
    this.controller = new AbortController();
    this.append(title, work, owner);
  }

  /** Runs after those before it. Cancelling, or a failure, ends all that are waiting too. */
  queue(title: string, work: (job: Job) => Promise<void> | void): void {
    if (!this.progress || this.controller?.signal.aborted) this.controller = new AbortController();
    const controller = this.controller!;
    this.append(title, async (job) => {
      try {
        await work(job);
      } catch (error) {
        if (!controller.signal.aborted) this.onError(error);
        controller.abort();
      }
    });
  }

  cancel(): void {
    this.controller?.abort();
  }

  isRunningFor(owner: unknown): boolean {
    return !!this.progress && this.progress.owner === owner;
  }

  /** Cancels the task, and waits until it has let go of all that it was using. */
  stop(): Promise<void> {
    this.cancel();
    return this.settled;
  }

  private append(
    title: string | undefined,
    work: (job: Job) => Promise<void>,
    owner?: unknown,
  ): void {
    const { signal } = this.controller!;
    const progress = (this.progress = {
      title,
      owner,
      activity: '',
      fraction: 0,
      started: performance.now(),
    });
    const onProgress = (activity: string, fraction: number): void =>
      void (signal.aborted || Object.assign(this.progress ?? progress, { activity, fraction }));
    this.settled = this.settled
      .then(() => (signal.aborted ? undefined : work({ signal, onProgress })))
      .catch((error: unknown) => (signal.aborted ? undefined : this.onError(error)))
      .finally(() => {
        if (this.progress === progress) this.progress = undefined;
        this.onChange();
      });
  }
}

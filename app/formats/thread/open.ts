// Reads a scene on another thread, so that a window loses no frames to it and it loses none to them.
import { MessageChannel, Worker } from 'node:worker_threads';
import { Exit, Failure, FileError, messageOf } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { Sequence } from '../../scene/sequence.ts';
import type { SplatScene } from '../../scene/splats.ts';
import type { openScene } from '../open.ts';
import {
  restoreClasses,
  type Answer,
  type OpenedAnswer,
  type Question,
  type Reply,
} from './messages.ts';

const WORKER = new URL('../../../dist/formats/thread/worker.js', import.meta.url);

class ReadingThread {
  private readonly worker = new Worker(WORKER);
  private readonly waiting = new Set<(error: unknown) => void>();
  private ending?: FileError;

  constructor() {
    this.worker.on('error', (error) => this.end(messageOf(error)));
  }

  get hasEnded(): boolean {
    return !!this.ending;
  }

  async ask(question: Question, { signal, onProgress }: Job): Promise<Answer> {
    signal?.throwIfAborted();
    if (this.ending) throw this.ending;
    const { port1: replies, port2 } = new MessageChannel();
    this.worker.postMessage([question, port2], [port2]);
    let fail!: (error: unknown) => void;
    const cancel = (): void => fail(signal?.reason);
    try {
      return await new Promise((resolve, reject) => {
        this.waiting.add((fail = reject));
        signal?.addEventListener('abort', cancel);
        replies.on('message', (reply: Reply) => {
          if ('progress' in reply) onProgress?.(...reply.progress);
          else if ('answer' in reply) resolve(reply.answer);
          else reject(failureOf(reply.failure));
        });
      });
    } finally {
      this.waiting.delete(fail);
      signal?.removeEventListener('abort', cancel);
      // If the thread is still at work, this tells it to stop.
      replies.close();
    }
  }

  end(cause = 'reading was stopped'): void {
    this.ending ??= new FileError(cause);
    for (const fail of this.waiting) fail(this.ending);
    void this.worker.terminate();
  }
}

const failureOf = ({ exitStatus, message }: Pick<Failure, 'exitStatus' | 'message'>): Failure =>
  exitStatus === Exit.badFile ? new FileError(message) : new Failure(exitStatus, message);

const framesFrom =
  (thread: ReadingThread): Sequence['frameAt'] =>
  async (position, options = {}, job = {}) =>
    (await thread.ask({ position, options }, job)).scene as SplatScene;

/** An `openScene` with a thread for each file. A sequence keeps its thread until `done` aborts. */
export const openerUntil =
  (done: AbortSignal): typeof openScene =>
  async (path, job = {}, { lod, columns, streamsAbove } = {}) => {
    const thread = new ReadingThread();
    const end = (): void => thread.end();
    let sequence: Sequence | undefined;
    try {
      const opened = (await thread.ask(
        { path, options: { lod, columns, streamsAbove } },
        job,
      )) as OpenedAnswer;
      restoreClasses(opened.scene);
      sequence = opened.sequence && { ...opened.sequence, frameAt: framesFrom(thread) };
      return { ...opened, sequence };
    } catch (error) {
      // A reader names the file itself. A thread that has died cannot.
      throw thread.hasEnded ? new FileError(`${path}: ${messageOf(error)}`) : error;
    } finally {
      if (sequence) done.addEventListener('abort', end);
      else end();
    }
  };

// Reads the regions of a streamed scene on another thread. Its answers are fetched, and can be
// waited for, within a frame: so an exact picture is one call, as it is for a scene in memory.
import {
  MessageChannel,
  receiveMessageOnPort,
  Worker,
  type MessagePort,
} from 'node:worker_threads';
import { FileError } from '../../core/errors.ts';
import type {
  RegionAnswer,
  RegionQuestion,
  RegionReader,
} from '../../scene/detail/region-reader.ts';
import type { Stream } from '../../scene/stream.ts';

const WORKER = new URL('../../../dist/formats/thread/region-worker.js', import.meta.url);

/** A thread that has run out of memory says so only through the event loop. */
const LONGEST_SILENCE_MS = 120_000;

export interface RegionThreadData {
  readonly files: readonly string[];
  readonly port: MessagePort;
  /** How many answers it has given. */
  readonly answers: Int32Array;
}

export class RegionThread implements RegionReader {
  private worker?: Worker;
  private readonly channel = new MessageChannel();
  private readonly answers = new Int32Array(new SharedArrayBuffer(4));
  private collected = 0;
  private readonly waiting: ((answer: RegionAnswer) => void)[] = [];
  private readonly noted = new Set<string>();

  constructor(
    private readonly stream: Stream,
    private readonly onNote?: (note: string) => void,
  ) {}

  ask(question: RegionQuestion, onAnswer: (answer: RegionAnswer) => void): void {
    const { port1, port2: port } = this.channel;
    if (!this.worker) {
      const workerData: RegionThreadData = {
        files: this.stream.files,
        port,
        answers: this.answers,
      };
      this.worker = new Worker(WORKER, { workerData, transferList: [port] });
      this.worker.on('error', () => {}).unref();
    }
    this.waiting.push(onAnswer);
    port1.postMessage(question);
  }

  collect(deadline = 0): void {
    const { answers, waiting, noted } = this;
    const patience = Math.min(deadline - performance.now(), LONGEST_SILENCE_MS);
    const isSilent =
      waiting.length > 0 &&
      patience > 0 &&
      Atomics.wait(answers, 0, this.collected, patience) === 'timed-out';
    if (isSilent && patience === LONGEST_SILENCE_MS)
      throw new FileError('reading its chunks has stalled');
    while (this.collected < Atomics.load(answers, 0)) {
      const answer = receiveMessageOnPort(this.channel.port1)!.message as RegionAnswer;
      const { note } = answer;
      this.collected++;
      if (note && !noted.has(note)) this.onNote?.(note);
      if (note) noted.add(note);
      waiting.shift()?.(answer);
    }
  }

  close(): void {
    this.channel.port1.close();
    void this.worker?.terminate();
  }
}

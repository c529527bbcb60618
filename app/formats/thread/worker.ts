// The other end of open.ts. Each question comes with a port of its own, for the replies.
import { parentPort, type MessagePort } from 'node:worker_threads';
import { Failure } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { Sequence } from '../../scene/sequence.ts';
import { extrasOf } from '../convert/extras.ts';
import { openScene } from '../open.ts';
import { largeBuffersOf, type Answer, type Question, type Reply } from './messages.ts';

let sequence: Sequence | undefined;

async function answerTo(question: Question, job: Job): Promise<Answer> {
  if ('position' in question) {
    if (!sequence) throw new Error('there is no sequence to take a frame from');
    const { position, options } = question;
    const scene = await sequence.frameAt(position, options, job);
    if (!options.trails || !sequence.isTracked) return { scene };
    // Now, because by the time of an export the file may be gone.
    const { count } = await sequence.frameAt(position, { ...options, trails: false }, job);
    return { scene: { ...scene, storedCount: count } };
  }
  const opened = await openScene(question.path, job, question.options);
  sequence = opened.sequence;
  const outline = sequence && { frames: sequence.frames, isTracked: sequence.isTracked };
  const [extras, { options }] = [extrasOf(opened), question];
  return { ...opened, sequence: outline, extras, options, ply: undefined, survey: undefined };
}

async function serve(question: Question, port: MessagePort): Promise<void> {
  const reply = (message: Reply, handedOver?: ArrayBuffer[]): void =>
    port.postMessage(message, handedOver);
  const wanted = new AbortController();
  port.once('close', () => wanted.abort());
  try {
    const answer = await answerTo(question, {
      signal: wanted.signal,
      onProgress: (...progress) => reply({ progress }),
    });
    reply({ answer }, largeBuffersOf(answer.scene));
  } catch (error) {
    if (wanted.signal.aborted) return;
    if (!(error instanceof Failure)) throw error;
    reply({ failure: { exitStatus: error.exitStatus, message: error.message } });
  }
}

parentPort?.on('message', ([question, port]: [Question, MessagePort]) => {
  void serve(question, port);
});

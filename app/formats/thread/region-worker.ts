// The other end of regions.ts.
import { workerData } from 'node:worker_threads';
import { blame, messageOf } from '../../core/errors.ts';
import { buffersIn, yieldToFrames } from '../../core/threads.ts';
import { buildTree } from '../../scene/detail/build.ts';
import { mergeTree } from '../../scene/detail/merge.ts';
import type { RegionAnswer, RegionQuestion } from '../../scene/detail/region-reader.ts';
import { allocateSplats, type SplatScene } from '../../scene/splats.ts';
import { decodeSog, type SogPart } from '../sog/decode.ts';
import { readChunk } from '../sog/read.ts';
import type { RegionThreadData } from './regions.ts';

const { files, port, answers } = workerData as RegionThreadData;

/** A chunk's images can only be unpacked whole, at 20 bytes a splat, so the last few are kept. */
const MOST_KEPT_SPLATS = 5_000_000;
const kept = new Map<number, SogPart>();

async function chunkOf(file: number): Promise<SogPart> {
  const chunk = kept.get(file) ?? { ...(await readChunk(files[file])), decoded: new Map() };
  kept.delete(file);
  let splats = chunk.meta.count;
  for (const [other, { meta }] of [...kept].reverse())
    if ((splats += meta.count) > MOST_KEPT_SPLATS) kept.delete(other);
  kept.set(file, chunk);
  return chunk;
}

async function splatsOf({ file, offset, count }: RegionQuestion): Promise<SplatScene> {
  if (count === 0) return allocateSplats(0, 0);
  const read = async () => decodeSog({ ...(await chunkOf(file)), runs: [{ offset, count }] }, {});
  return (await blame(files[file], read)).scene;
}

async function answerTo(question: RegionQuestion): Promise<RegionAnswer> {
  try {
    const splats = await splatsOf(question);
    const tree = await buildTree(splats, true);
    return { splats, tree, merged: question.wantsMerged ? mergeTree(splats, tree) : undefined };
  } catch (error) {
    const note = `left out a chunk that could not be read: ${messageOf(error)}`;
    return { ...(await answerTo({ ...question, count: 0, wantsMerged: false })), note };
  }
}

yieldToFrames();
let inTurn = Promise.resolve();
port.on('message', (question: RegionQuestion) => {
  inTurn = inTurn.then(async () => {
    const answer = await answerTo(question);
    port.postMessage(answer, buffersIn(answer));
    Atomics.add(answers, 0, 1);
    Atomics.notify(answers, 0);
  });
});

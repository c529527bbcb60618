// The child process of a fuzz run: opens damaged copies of one fixture until one goes wrong.
import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { FileError } from '../../app/core/errors.ts';
import { seededRandom } from '../../app/core/random.ts';
import { readCameras } from '../../app/formats/cameras/read.ts';
import { openScene } from '../../app/formats/open.ts';
import { summarise } from '../../app/formats/summary.ts';
import { mutate, nudge } from './mutate.ts';
import type { Batch } from './supervise.ts';

async function use(path: string, format: string): Promise<void> {
  if (format === 'cameras') return void (await readCameras(path));
  const opened = await openScene(path);
  summarise(opened);
  await opened.sequence?.frameAt(0.5, { trails: true });
}

const { fixture, seed, first, end, progressFile } = JSON.parse(process.argv[2]) as Batch;
const original = readFileSync(join(fixture.folder, fixture.damaged));
const input = openSync(join(fixture.folder, fixture.damaged), 'r+');
const progress = openSync(progressFile, 'r+');
let refused = 0;

for (let run = first; run <= end; run++) {
  writeSync(progress, Uint32Array.of(run, refused), 0, 8, 0);
  if (run === end) break;
  // A seed for each run lets a new process take up where a dead one stopped.
  const random = seededRandom(seed + Math.imul(run, 0x9e3779b1));
  const bytes = (run % 2 ? nudge : mutate)(original, random);
  writeSync(input, bytes, 0, bytes.length, 0);
  ftruncateSync(input, bytes.length);
  try {
    await use(join(fixture.folder, fixture.entry), fixture.format);
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    refused++;
  }
}
closeSync(input);

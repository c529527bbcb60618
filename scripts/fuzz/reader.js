// The child process of a fuzz run: opens damaged copies of one fixture until one goes wrong.
// It runs the build, because each import() through a TypeScript loader costs more than an input.
import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { FileError } from '../../dist/core/errors.js';
import { seededRandom } from '../../dist/core/random.js';
import { readCameras } from '../../dist/formats/cameras/read.js';
import { openTogether } from '../../dist/formats/open-together.js';
import { openScene } from '../../dist/formats/open.js';
import { summarise } from '../../dist/project/summary.js';
import { useDirectFileCalls } from './direct-files.js';
import { mutate, nudge } from './mutate.js';

async function use(path, format) {
  if (format === 'cameras') return void (await readCameras(path));
  const opened = await (format === 'project' ? openTogether([path]) : openScene(path));
  summarise(opened);
  await opened.sequence?.frameAt(0.5, { trails: true });
}

useDirectFileCalls();
const { fixture, seed, first, end, progressFile } = JSON.parse(process.argv[2]);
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

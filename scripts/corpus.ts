// Renders each case of the corpus named by VITRAIL_CORPUS, and compares it with its picture.
// Then checks the files that users reported, in `reported` beside it, which count as an area.
// Arguments narrow the run to the cases of those names or areas.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { psnr } from '../app/core/difference.ts';
import { sameSize, sizeText } from '../app/core/geometry.ts';
import { readImage } from '../app/formats/image.ts';
import { floaterChecks } from './corpus/floaters.ts';
import { pointChecks } from './corpus/points.ts';
import { mapChecks } from './corpus/reported-maps.ts';
import { meshChecks } from './corpus/reported-meshes.ts';
import { splatChecks } from './corpus/splats.ts';
import { upChecks } from './corpus/up.ts';

interface Case {
  name: string;
  area: string;
  file: string;
  flags: string[];
  expected: string;
  minPsnr: number;
}

const corpus = process.env.VITRAIL_CORPUS ?? '';
if (!corpus) {
  console.error('Set VITRAIL_CORPUS to the folder that holds cases.json.');
  process.exit(2);
}
const vitrail = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const wanted = process.argv.slice(2);
const cases = (JSON.parse(readFileSync(join(corpus, 'cases.json'), 'utf8')) as Case[]).filter(
  ({ name, area }) => wanted.length === 0 || wanted.includes(name) || wanted.includes(area),
);
const folder = mkdtempSync(join(tmpdir(), 'vitrail-corpus-'));

async function check(
  { file, flags, expected, minPsnr }: Case,
  extra: string[],
  output: string,
): Promise<string> {
  const args = [vitrail, 'render', file, ...flags, ...extra, '--validate', '-o', output];
  await promisify(execFile)(process.execPath, args, { cwd: corpus, timeout: 120_000 });
  const [ours, theirs] = await Promise.all([readImage(output), readImage(join(corpus, expected))]);
  if (!sameSize(ours, theirs)) throw new Error(`${sizeText(ours)}, not ${sizeText(theirs)}`);
  const decibels = psnr(ours, theirs);
  const result = `${decibels.toFixed(1)} dB, at least ${minPsnr}`;
  if (decibels < minPsnr) throw new Error(result);
  return result;
}

/** Both splat rasterizers must pass every case. */
const pictureChecks = cases.flatMap((each) => {
  const isMap = /\.(tmx|tmj)$/.test(each.file) || each.area === 'tiles';
  const extras = isMap ? [[]] : ['tiles', 'blend'].map((path) => ['--splat-path', path]);
  return extras.map((extra) => ({
    name: [each.name, ...extra].join(' '),
    run: (output: string) => check(each, extra, output),
  }));
});
const reported = join(corpus, '../reported');
const reportedChecks = [mapChecks, meshChecks, pointChecks, splatChecks].flatMap((checksIn) =>
  checksIn(reported),
);
const queue = [
  ...pictureChecks,
  ...(wanted.length === 0 || wanted.includes('floaters') ? floaterChecks(corpus) : []),
  ...(wanted.length === 0 || wanted.includes('up') ? upChecks(corpus) : []),
  ...(wanted.length === 0 || wanted.includes('reported') ? reportedChecks : []),
];
const total = queue.length;
let failed = 0;
async function work(worker: number): Promise<void> {
  for (let next = queue.shift(); next; next = queue.shift()) {
    const { name } = next;
    try {
      console.log(`ok    ${name}: ${await next.run(join(folder, `${worker}.png`))}`);
    } catch (error) {
      failed++;
      const { stderr, message } = error as Error & { stderr?: string };
      console.log(`FAIL  ${name}: ${(stderr || message).trim()}`);
    }
  }
}
await Promise.all(Array.from({ length: Math.min(availableParallelism(), 4) }, (_, i) => work(i)));
rmSync(folder, { recursive: true });
console.log(`${total - failed} passed, ${failed} failed`);
process.exitCode = failed || total === 0 ? 1 : 0;

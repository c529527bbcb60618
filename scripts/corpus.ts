// Renders each case of the corpus named by VITRAIL_CORPUS, and compares it with its picture.
// Arguments narrow the run to the cases of those names or areas.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Bitmap } from '../app/core/colour.ts';
import { psnr } from '../app/core/difference.ts';
import { sameSize, sizeText, type Rectangle } from '../app/core/geometry.ts';
import { readImage } from '../app/formats/image.ts';

interface Case {
  name: string;
  area: string;
  file: string;
  flags: string[];
  expected: string;
  minPsnr: number;
}

/**
 * Parts of expected pictures that are known to be wrong, and are left out of the comparison.
 * Tiled 1.8's tmxrasterizer cannot load templates, and draws three of this map's objects as small
 * squares. After `tiled --export-map --detach-templates` it draws them as vitrail does.
 */
const WRONG_IN_EXPECTED: Partial<Record<string, Rectangle[]>> = {
  sandbox2: [
    { x: 276, y: 288, width: 140, height: 172 },
    { x: 476, y: 352, width: 108, height: 108 },
    { x: 2233, y: 244, width: 108, height: 108 },
  ],
};

function blankOut(picture: Bitmap, { x, y, width, height }: Rectangle): void {
  for (let row = y; row < y + height; row++) {
    picture.pixels.fill(0, 4 * (row * picture.width + x), 4 * (row * picture.width + x + width));
  }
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
  { name, file, flags, expected, minPsnr }: Case,
  extra: string[],
  output: string,
): Promise<string> {
  const args = [vitrail, 'render', file, ...flags, ...extra, '--validate', '-o', output];
  await promisify(execFile)(process.execPath, args, { cwd: corpus, timeout: 120_000 });
  const [ours, theirs] = await Promise.all([readImage(output), readImage(join(corpus, expected))]);
  if (!sameSize(ours, theirs)) throw new Error(`${sizeText(ours)}, not ${sizeText(theirs)}`);
  const wrong = WRONG_IN_EXPECTED[name] ?? [];
  for (const part of wrong) for (const picture of [ours, theirs]) blankOut(picture, part);
  const decibels = psnr(ours, theirs);
  const result = `${decibels.toFixed(1)} dB, at least ${minPsnr}${wrong.length ? ', outside what is wrong in the expected picture' : ''}`;
  if (decibels < minPsnr) throw new Error(result);
  return result;
}

/** Both splat rasterizers must pass every case. */
const queue = cases.flatMap((each) =>
  /\.(tmx|tmj)$/.test(each.file) || each.area === 'tiles'
    ? [{ each, extra: [] }]
    : ['tiles', 'blend'].map((path) => ({ each, extra: ['--splat-path', path] })),
);
const total = queue.length;
let failed = 0;
async function work(worker: number): Promise<void> {
  for (let next = queue.shift(); next; next = queue.shift()) {
    const name = [next.each.name, ...next.extra].join(' ');
    try {
      console.log(
        `ok    ${name}: ${await check(next.each, next.extra, join(folder, `${worker}.png`))}`,
      );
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

// Large scans, each against P: the exact frame of playbot, timed just before and after it. The lesser counts.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { psnr } from '../../app/core/difference.ts';
import { loadSharp } from '../../app/formats/sharp.ts';
import { CITY_VIEW, writeCity } from './city.ts';
import { bench, vitrail, type BenchResult } from './measure.ts';
import { flagsOf, passesOf, PLAYBOT, type Inputs } from './splats.ts';

const SHOWROOM_VIEW = ['--eye=1.6,-6.8,1.1', '--target=-1,-2,0.6', '--up=0,0,1', '--fov=60'];
const CITY_SPLATS = 100_000_000;

async function shrunk(path: string) {
  const image = loadSharp()(path).resize(320, 180).ensureAlpha();
  return { width: 320, height: 180, pixels: await image.raw().toBuffer() };
}

/** `city` keeps the generated town from one run to the next. */
export async function benchLarge(
  { corpus, folder }: Inputs,
  showroom: string,
  city = join(folder, 'city'),
) {
  const playbot = [join(corpus, PLAYBOT.file), ...flagsOf(PLAYBOT)];
  const [plain, draft, exact] = ['level-1.ply', 'draft.png', 'exact.png'].map((name) =>
    join(folder, name),
  );
  const town = join(city, 'lod-meta.json');
  if (!existsSync(town)) await writeCity(town, CITY_SPLATS);
  vitrail('convert', showroom, plain, '--lod=1');

  const unit = (): number => bench(...playbot, '--frames=15').frameMs.median;
  let after = unit();
  const rows = [['At 1280x720', 'ms a frame', 'In P', 'Drawn', 'dB', 'First picture', 'Peak MB']];
  const add = (name: string, result: BenchResult, decibels = ''): void => {
    const p = Math.min(after, (after = unit()));
    const { frameMs, drawn, draftSize, firstPictureMs: first, peakRssMb } = result;
    rows.push([
      name,
      frameMs.median.toFixed(0),
      (frameMs.median / p).toFixed(2),
      drawn ? `${Math.round(drawn / 1000)},000 at ${draftSize}` : passesOf(result),
      decibels,
      first ? `${(first / 1000).toFixed(1)} s, ${(first / p).toFixed(1)} P` : '',
      `${peakRssMb}`,
    ]);
  };
  const addMoving = async (name: string, flags: string[]): Promise<void> => {
    vitrail('render', ...flags, '-o', exact);
    const result = bench(...flags, '--moving', '-o', draft);
    add(`${name}, moving`, result, psnr(await shrunk(draft), await shrunk(exact)).toFixed(1));
  };

  await addMoving('playbot', playbot);
  await addMoving('showroom, 3 million in a PLY', [plain, ...SHOWROOM_VIEW]);
  await addMoving('showroom, 12 million streamed', [showroom, ...SHOWROOM_VIEW]);
  await addMoving('town, 100 million streamed', [town, ...CITY_VIEW]);
  const runs = [0, 1, 2].map(() => bench(showroom, ...SHOWROOM_VIEW, '--frames=12'));
  after = unit();
  add('showroom, 12 million, exact', runs.sort((a, b) => a.frameMs.median - b.frameMs.median)[0]);
  return [...rows, ['playbot, exact: P', after.toFixed(0), '', '', '', '', '']];
}

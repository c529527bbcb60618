// Checks, through the built command line, splat files that users reported or other programs wrote.
import { deepEqual } from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Bitmap } from '../../app/core/colour.ts';
import { psnr } from '../../app/core/difference.ts';
import { readImage } from '../../app/formats/image.ts';
import type { Summary } from '../../app/project/summary.ts';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const PLAYBOT_VIEW = '--fov 50 --eye 1.1,-1,-1.5 --target 0,-0.4,0 --up 0,-1,0 --near 0.2'.split(
  ' ',
);

const vitrail = async (...args: string[]): Promise<string> =>
  (await promisify(execFile)(process.execPath, [MAIN, ...args], { timeout: 120_000 })).stdout;

async function inNewFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'vitrail-corpus-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const picture = (...args: string[]): Promise<Bitmap> =>
  inNewFolder(async (folder) => {
    await vitrail('render', ...args, '--size', '640x360', '-o', join(folder, 'a.png'));
    return readImage(join(folder, 'a.png'));
  });

async function expectPicture(expected: Bitmap, args: string[], least = 45): Promise<string> {
  const decibels = [];
  for (const path of ['tiles', 'blend'])
    decibels.push(psnr(await picture(...args, '--splat-path', path, '--validate'), expected));
  const result = `${decibels.map((each) => each.toFixed(1)).join(' and ')} dB, at least ${least}`;
  if (!(Math.min(...decibels) >= least)) throw new Error(result);
  return result;
}

async function expectFacts(file: string, facts: Partial<Summary>): Promise<void> {
  const summary = JSON.parse(await vitrail('info', file, '--json')) as Summary;
  deepEqual(summary, { ...summary, kind: 'splats', ...facts });
}

/** It changes with time, and a converted moment looks as that moment is played. */
async function checkSpacetime(file: string): Promise<string> {
  await expectFacts(file, { count: 600, frames: 50 });
  const view = ['--eye', '1.5,-2,-4', '--target', '0,-0.8,0', '--near', '0.1'];
  const moment = ['--time', '1.5'];
  const still = await inNewFolder(async (folder) => {
    await vitrail('convert', file, join(folder, 'a.ply'), ...moment);
    return picture(join(folder, 'a.ply'), ...view, '--reference');
  });
  if (psnr(await picture(file, ...view, '--reference'), still) > 30)
    throw new Error('it stands still');
  return expectPicture(still, [file, ...view, ...moment]);
}

export function splatChecks(reportedFolder: string): { name: string; run(): Promise<string> }[] {
  const pathOf = (name: string): string => resolve(reportedFolder, 'splats', name);
  const againstItsPng = async (file: string): Promise<string> =>
    expectPicture(await readImage(file.replace(/\w+$/, 'png')), [file, ...PLAYBOT_VIEW]);
  // Three files hold one scene, each in its own way, so each must open as another does.
  const like = (twin: string, axes: string, least?: number) => async (file: string) => {
    await expectFacts(file, { count: 900, shDegree: 0, axes });
    return expectPicture(await picture(pathOf(twin), '--reference'), [file], least);
  };
  const checks = {
    'playbot-31k.v3.sog': againstItsPng,
    'playbot-8k.v3.sog': againstItsPng,
    'playbot-8k.opacity-linear.ply': againstItsPng,
    // Its positions are turned to Z up, but its splats' rotations are not.
    'nerfstudio-z-up.ply': like('cloudcompare.ply', 'RFU', 40),
    'rgb-colours.ply': like('cloudcompare.ply', 'RDF'),
    'cloudcompare.ply': like('rgb-colours.ply', 'RDF'),
    'spacetime.ply': checkSpacetime,
  };
  return Object.entries(checks).map(([name, check]) => ({ name, run: () => check(pathOf(name)) }));
}

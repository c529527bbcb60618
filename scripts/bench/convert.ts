// Measures `vitrail convert`, beside splat-transform if its program is given.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Vec3 } from '../../app/core/geometry.ts';
import { grouped } from '../../app/core/text.ts';
import { open, psnr, renderViews, type ViewOptions } from '../../app/library.ts';
import { bestOfEach, secondsOf, vitrail } from './measure.ts';
import { PLAYBOT, type Inputs } from './splats.ts';

const { eye, target, fov, near } = PLAYBOT;
const up: Vec3 = [0, -1, 0];
/** The headline view, then from behind, from above and from close by. */
const VIEWS: readonly (ViewOptions & Record<'eye' | 'target' | 'up', Vec3>)[] = [
  { eye, target, fov, near, up },
  { eye: [-1.6, -0.7, 1.2], target, fov, near, up },
  { eye: [0.3, -2, 0.8], target, fov, near, up },
  { eye: [-0.35, -0.55, 0.45], target: [0, -0.45, 0], fov: 70, near, up },
];

interface Case {
  readonly name: string;
  readonly file: string;
  readonly ending: string;
  readonly flags?: readonly string[];
  /** splat-transform takes so long that it is timed only once. */
  readonly isSlow?: boolean;
}

const CASES: readonly Case[] = [
  { name: 'playbot to .compressed.ply', file: PLAYBOT.file, ending: '.compressed.ply' },
  { name: 'playbot to .spz', file: PLAYBOT.file, ending: '.spz' },
  {
    name: 'playbot, --decimate 25%',
    file: PLAYBOT.file,
    ending: '.ply',
    flags: ['--decimate', '25%'],
    isSlow: true,
  },
  { name: 'playbot-31k to .sog', file: 'splats/playbot-31k.ply', ending: '.sog', isSlow: true },
];

/** vitrail turns a scene into SPZ's own axes, and splat-transform leaves its coordinates as they are. */
const turned = ([x, y, z]: Vec3): Vec3 => [x, -y, -z];
const SPZ_VIEWS = VIEWS.map((view) => ({
  ...view,
  eye: turned(view.eye),
  target: turned(view.target),
  up: turned(view.up),
}));

const picturesOf = async (file: string, views = VIEWS) => renderViews(await open(file), views);

/** `peer` is splat-transform's program. */
export async function benchConversions({ corpus, folder }: Inputs, peer?: string) {
  const rows = [['Converting', 'By', 's', 'kB', 'dB', 'dB over 4 views']];
  for (const { name, file, ending, flags = [], isSlow } of CASES) {
    const input = join(corpus, file);
    const expected = await picturesOf(input);
    const output = join(folder, `converted${ending}`);
    const addRow = async (program: string, seconds: number): Promise<void> => {
      const views = program === 'vitrail' && ending === '.spz' ? SPZ_VIEWS : VIEWS;
      const decibels = (await picturesOf(output, views)).map((picture, i) =>
        psnr(picture, expected[i]),
      );
      const mean = decibels.reduce((sum, each) => sum + each) / decibels.length;
      const size = grouped(Math.round(statSync(output).size / 1000));
      rows.push([name, program, seconds.toFixed(2), size, decibels[0].toFixed(1), mean.toFixed(1)]);
    };

    const ours = () => secondsOf(() => vitrail('convert', input, output, '--overwrite', ...flags));
    await addRow('vitrail', bestOfEach(ours)[0]);
    if (!peer) continue;
    const theirs = () =>
      secondsOf(() =>
        execFileSync(peer, ['-w', '-g', 'cpu', input, ...flags, output], { stdio: 'pipe' }),
      );
    await addRow('splat-transform', isSlow ? theirs() : bestOfEach(theirs)[0]);
  }
  return rows;
}

// Measures the splat paths on the corpus's scans, beside other viewers if their runner is given.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { psnr } from '../../app/core/difference.ts';
import type { Vec3 } from '../../app/core/geometry.ts';
import { readImage } from '../../app/formats/image.ts';
import { openScene } from '../../app/formats/open.ts';
import { Benchmark } from '../../app/headless/benchmark.ts';
import { LayerBench } from '../../app/headless/layer-bench.ts';
import { settleLayers, sightOf } from '../../app/headless/layer-check.ts';
import { withRenderer } from '../../app/headless/picture.ts';
import { composeShot } from '../../app/project/shot.ts';
import { bench, bestOfEach, secondsOf, vitrail, type BenchResult } from './measure.ts';

interface Case {
  readonly name: string;
  readonly file: string;
  readonly eye: Vec3;
  readonly target: Vec3;
  readonly fov: number;
  readonly near: number;
}

export const PLAYBOT: Case = {
  name: 'playbot',
  file: 'splats/playbot-500k.ply',
  eye: [1.1, -1, -1.5],
  target: [0, -0.4, 0],
  fov: 50,
  near: 0.2,
};
const CASES: readonly Case[] = [
  PLAYBOT,
  { ...PLAYBOT, name: 'playbot, close', eye: [-0.35, -0.55, 0.45], target: [0, -0.45, 0], fov: 70 },
  {
    name: 'house',
    file: 'splats/house.ply',
    eye: [0.12, -0.05, 0.36],
    target: [0, 0.02, 0],
    fov: 50,
    near: 0.01,
  },
  {
    name: 'plant',
    file: 'splats/plant.ply',
    eye: [0.8, -0.4, 0.9],
    target: [0, 0, 0],
    fov: 50,
    near: 0.2,
  },
];

const poseFlags = ({ eye, target, fov }: Case): string[] => [
  `--eye=${eye.join()}`,
  `--target=${target.join()}`,
  '--up=0,-1,0',
  `--fov=${fov}`,
];
export const flagsOf = (each: Case): string[] => [...poseFlags(each), `--near=${each.near}`];
const times = (ratio: number): string => `${ratio.toFixed(ratio < 3 ? 2 : 1)}x`;
export const passesOf = ({ passes }: BenchResult): string =>
  Object.entries(passes)
    .map(([name, ms]) => `${name} ${ms.toFixed(0)}`)
    .join(', ');

interface PeerResult {
  readonly median_ms: number;
  readonly first_s: number;
  readonly peak_mb: number;
}

export interface Inputs {
  readonly corpus: string;
  /** A program that takes a viewer's name and a view, and prints a PeerResult. */
  readonly peers?: string;
  readonly folder: string;
}

function runPeer({ corpus, peers = '', folder }: Inputs, peer: string, each: Case): PeerResult {
  const args = [
    peer,
    `--ply=${join(corpus, each.file)}`,
    ...poseFlags(each),
    '--frames=8',
    `--out=${join(folder, 'peer.png')}`,
  ];
  return JSON.parse(
    execFileSync(peers, args, { encoding: 'utf8', stdio: 'pipe' }).trim().split('\n').at(-1) ?? '',
  ) as PeerResult;
}

/** Every viewer and path on the headline view. */
export async function benchViewers(inputs: Inputs): Promise<string[][]> {
  const { corpus, peers, folder } = inputs;
  const file = join(corpus, PLAYBOT.file);
  const expected = await readImage(join(corpus, 'expected/playbot.png'));
  const decibels = async (name: string): Promise<string> =>
    psnr(await readImage(join(folder, name)), expected).toFixed(1);
  const rows = [
    ['playbot at 1280x720', 'ms a frame', 'By pass', 's to a picture', 'dB', 'Peak MB'],
  ];
  for (const path of ['tiles', 'blend']) {
    const flags = [file, ...flagsOf(PLAYBOT), `--splat-path=${path}`];
    const result = bench(...flags, '--frames=20');
    const launch = () =>
      secondsOf(() => vitrail('render', ...flags, '-o', join(folder, 'ours.png')));
    const [warm] = bestOfEach(launch);
    process.env.MESA_SHADER_CACHE_DISABLE = 'true';
    const [cold] = bestOfEach(launch);
    delete process.env.MESA_SHADER_CACHE_DISABLE;
    const seconds = `${warm.toFixed(2)} (${cold.toFixed(2)} uncached)`;
    rows.push([
      `vitrail, ${path}`,
      result.frameMs.median.toFixed(0),
      passesOf(result),
      seconds,
      await decibels('ours.png'),
      `${result.peakRssMb}`,
    ]);
  }
  for (const peer of peers ? ['playcanvas', 'spark'] : []) {
    const { median_ms, first_s, peak_mb } = runPeer(inputs, peer, PLAYBOT);
    rows.push([
      peer,
      median_ms.toFixed(0),
      '',
      first_s.toFixed(2),
      await decibels('peer.png'),
      peak_mb.toFixed(0),
    ]);
  }
  return rows;
}

export function benchViews(inputs: Inputs): string[][] {
  const rows = CASES.map((each) => {
    const ours = bench(join(inputs.corpus, each.file), ...flagsOf(each), '--frames=20').frameMs
      .median;
    const theirs = inputs.peers ? runPeer(inputs, 'playcanvas', each).median_ms : undefined;
    return [
      each.name,
      ours.toFixed(0),
      theirs?.toFixed(0) ?? '',
      theirs ? times(theirs / ours) : '',
    ];
  });
  return [['ms a frame at 1280x720', 'vitrail', 'playcanvas', 'vitrail is faster by'], ...rows];
}

export async function benchScaling({ corpus }: Inputs): Promise<string[][]> {
  const file = join(corpus, PLAYBOT.file);
  const [one, ten] = [1, 10].map((copies) =>
    bench(...Array<string>(copies).fill(file), ...flagsOf(PLAYBOT), '--frames=10'),
  );

  const { scene } = await openScene(file);
  const shot = composeShot(scene, PLAYBOT);
  const { view } = sightOf(shot, settleLayers(shot, {}).rig);
  const [mono, multiview, multipass] = await withRenderer(
    scene,
    { ...shot, layers: 2 },
    {},
    async (renderer) => {
      const layers = new LayerBench(renderer, renderer.scope);
      await layers.prepareMultipass({});
      return new Benchmark({ ...shot, view }, [
        (moved) => layers.render('multipass', { ...moved, cameras: [moved.cameras[0]] }),
        (moved) => layers.render('multiview', moved),
        (moved) => layers.render('multipass', moved),
      ]).run(20);
    },
  );
  const [forGpus] = await withRenderer(
    scene,
    shot,
    { splatPath: 'blend', sortOn: 'device' },
    (renderer) => new Benchmark(shot, [(moved) => renderer.render(moved)]).run(12),
  );

  const row = (name: string, ms: number, against: number, note = '') => [
    name,
    ms.toFixed(0),
    times(ms / against),
    note,
  ];
  return [
    ['playbot at 1280x720', 'ms a frame', 'Against one', 'Also'],
    row(
      'Ten copies in one place',
      ten.frameMs.median,
      one.frameMs.median,
      `${ten.peakRssMb} MB; ${passesOf(ten)}`,
    ),
    row('Two layers, multiview', multiview.frameMs.median, mono.frameMs.median),
    row('Two layers, multipass', multipass.frameMs.median, mono.frameMs.median),
    row(
      "A GPU's kernels, forced",
      forGpus.frameMs.median,
      mono.frameMs.median,
      `${forGpus.hostMs} ms of JavaScript a frame`,
    ),
  ];
}

import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openScene } from '../../app/formats/open.ts';
import { folderWith } from '../support/files.ts';
import { expectClose, savedAsPly, worldPositions } from '../support/formats.ts';
import { movingParams, npz } from '../support/npz.ts';
import { ply, splatRow } from '../support/ply.ts';
import { randomSplats } from '../support/splats.ts';
import { expectFailure, MAIN, vitrail } from '../support/vitrail.ts';

const FILES = {
  'cloud.xyz': '1 2 3\n',
  'in.ply': ply([
    splatRow({ x: 1, opacity: 3 }),
    splatRow({ x: 1, opacity: -3 }),
    splatRow({ x: 9, opacity: 3 }),
  ]),
  'params.npz': npz(movingParams(4)),
};
const run = (line, cwd) =>
  vitrail(['convert', ...line.split(' ')], { cwd, env: { VK_ICD_FILENAMES: '/nowhere' } });

test('every edit has a flag, and none needs Vulkan', async () => {
  const cwd = folderWith(FILES);
  const flags =
    '--crop -2,-2,-2,2,2,2 --min-opacity 0.5 --scale 2 --rotate 0,0,-90 --translate -1,0,0';
  const { status, stdout, stderr } = run(
    `in.ply OUT.SPZ ${flags} --sh-degree 0 --spz-version 2`,
    cwd,
  );
  expect([status, stdout]).toEqual([0, '']);
  expect(stderr).toMatch(/^vitrail: OUT.SPZ: kept 1 of 3 splats\n/);
  expectClose(worldPositions((await openScene(join(cwd, 'OUT.SPZ'))).scene), [-1, 2, 0]);
});

test('an output that exists is refused before any reading, unless --overwrite is given', async () => {
  const cwd = folderWith({ ...FILES, 'bad.ply': 'ply', 'old.ply': 'precious' });
  expectFailure(run('bad.ply old.ply', cwd), 1, /old.ply: it exists; give --overwrite/);
  expectFailure(run('bad.ply old.ply --overwrite', cwd), 1, /bad.ply: /);
  expectFailure(run('in.ply in.ply --overwrite', cwd), 1, /one of the inputs/);
  expect(readFileSync(join(cwd, 'old.ply'), 'utf8')).toBe('precious');
  expect(run('in.ply old.ply --overwrite', cwd).status).toBe(0);
  expect((await openScene(join(cwd, 'old.ply'))).scene.count).toBe(3);
});

test('--columns serves info, convert and the commands that draw', async () => {
  const cwd = folderWith({ 'a.csv': '1,2.5,1.5,3.5,TREE\n' });
  const flags = ['--columns', 'PNEZD'];
  expectFailure(vitrail(['info', 'a.csv'], { cwd }), 1, /--columns/);
  expect(JSON.parse(vitrail(['info', 'a.csv', '--json', ...flags], { cwd }).stdout)).toMatchObject({
    bounds: { min: [1.5, 2.5, 3.5] },
    up: [0, 0, 1],
  });
  const drawing = ['render', 'a.csv', '--reference', '--size', '8x8', '-o', 'a.png'];
  expect(vitrail([...drawing, ...flags], { cwd }).status).toBe(0);
  run('a.csv a.ply --columns PNEZD', cwd);
  expect(worldPositions((await openScene(join(cwd, 'a.ply'))).scene)).toEqual([1.5, 2.5, 3.5]);
});

test('--time picks a moment of a sequence', async () => {
  const cwd = folderWith(FILES);
  expect(
    run('params.npz out.ply --time 0.25 --fps 10 --hide-background --for blender', cwd).stderr,
  ).toMatch(/only frame 2.5 \(of 0 to 3\)/);
  expectClose((await openScene(join(cwd, 'out.ply'))).scene.positions, [2.5, 2, -1]);
});

test.each([
  ['in.ply out.obj', 2, /out.obj: its name must end in/],
  ['in.ply out.spz --for blender', 2, /plain .ply/],
  ['in.ply out.spz --spz-version 4', 2, /Expected 2 or 3/],
  ['params.npz out.ply --frame 4', 2, /4 frames, numbered from 0/],
  ['in.ply in.ply', 1, /one of the inputs/],
  ['in.ply out.ply --crop 5,5,5,6,6,6', 1, /leaves none of the 3 splats/],
  ['in.ply out.ply --scale 1e39', 1, /too large for a float/],
  ['in.ply nowhere/out.ply', 1, /nowhere\/out.ply: no such file or folder/],
  ['cloud.xyz out.spz', 1, /holds only splats/],
  ['demo:triangle out.ply', 1, /holds a mesh/],
])('convert %s fails with %d, and writes nothing', (line, status, cause) => {
  const cwd = folderWith(FILES);
  expectFailure(run(line, cwd), status, cause);
  expect(readdirSync(cwd)).toEqual(Object.keys(FILES));
});

test.each(['out.ply', 'out.spz'])(
  'running out of room for %s leaves nothing behind [needs Linux]',
  async (name) => {
    const cwd = dirname(await savedAsPly(randomSplats(5000)));
    const args = [
      '-c',
      'ulimit -f 16 && exec "$@"',
      'sh',
      process.execPath,
      MAIN,
      'convert',
      'in.ply',
      name,
    ];
    const { status, stdout, stderr } = spawnSync('sh', args, { cwd, encoding: 'utf8' });
    expectFailure({ status, stdout, stderr }, 1, /out\.\w+: .*too large/);
    expect(readdirSync(cwd)).toEqual(['in.ply']);
  },
);

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mat3, quat, vec3 } from 'gl-matrix';
import { lookAt } from '../../app/core/camera.ts';
import { convert } from '../../app/formats/convert/convert.ts';
import { openScene } from '../../app/formats/open.ts';
import { composeShot } from '../../app/project/shot.ts';
import { boundsOf } from '../../app/scene/positions.ts';
import { expectNear } from '../support/draw.ts';
import { fileWith, folderWith } from '../support/files.ts';
import { ply, splatRow } from '../support/ply.ts';
import { figureOnPatch, randomTurn, room, scanOf, statue, UPRIGHT } from '../support/scans.ts';
import { vitrail } from '../support/vitrail.ts';

function plyOf({ count, positions, scales, rotations }, comments = []) {
  const rows = Array.from({ length: count }, (_, i) => {
    const [x, y, z] = positions.subarray(3 * i);
    const [scale_0, scale_1, scale_2] = scales.subarray(3 * i, 3 * i + 3).map(Math.log);
    const [rot_1, rot_2, rot_3, rot_0] = rotations.subarray(4 * i);
    return splatRow({
      x,
      y,
      z,
      scale_0,
      scale_1,
      scale_2,
      rot_0,
      rot_1,
      rot_2,
      rot_3,
      opacity: 5,
      f_dc_0: Math.sin(i),
    });
  });
  return ply(rows, { comments });
}

const turn = randomTurn(2);
const up = vec3.transformQuat([], [0, 0, 1], turn);
const tilted = scanOf(room(), { turn, count: 2500 });
const tiltedPly = plyOf(tilted);

test('info gives the up and the first view, and render uses that view', () => {
  const cwd = folderWith({ 'room.ply': tiltedPly });
  const { stdout } = vitrail(['info', 'room.ply', '--json'], { cwd });
  const info = JSON.parse(stdout);
  expectNear(info.up, up, 0.03);
  expect(vec3.dot(info.view.eye, up)).toBeCloseTo(1.6, 1);
  const flags = Object.entries(info.view).map(([name, value]) => `--${name}=${String(value)}`);
  for (const given of [
    ['-o', 'a.png'],
    ['-o', 'b.png', ...flags],
  ])
    expect(vitrail(['render', 'room.ply', '--size', '64x36', ...given], { cwd }).status).toBe(0);
  expect(readFileSync(join(cwd, 'a.png'))).toEqual(readFileSync(join(cwd, 'b.png')));
});

test('an up that the file names is not guessed at, even if it is the usual one', async () => {
  const { scene } = await openScene(fileWith('a.ply', plyOf(tilted, ['Vertical axis: 0 -1 0'])));
  expect(composeShot(scene).pose.up).toEqual([0, -1, 0]);
});

test('a found up turns an export for Blender, and no other', async () => {
  const folder = folderWith({ 'a.ply': tiltedPly });
  const through = async (name, options = {}) => {
    await convert(join(folder, 'a.ply'), join(folder, name), options);
    return boundsOf((await openScene(join(folder, name))).scene.positions);
  };
  expect(await through('b.splat')).toEqual(boundsOf(tilted.positions));
  const { min, max } = await through('c.ply', { for: 'blender' });
  expectNear([min[2], max[2]], [0, 2.7], 0.15);
});

test('an SPZ that is stored Y down opens upright, and its note says so', async () => {
  const overturned = quat.invert([], UPRIGHT);
  const folder = folderWith({
    'a.ply': plyOf(scanOf(figureOnPatch, { turn: overturned, count: 2000 })),
  });
  await convert(join(folder, 'a.ply'), join(folder, 'a.spz'));
  const { scene, notes } = await openScene(join(folder, 'a.spz'));
  expect(composeShot(scene).pose.up).toEqual([0, -1, 0]);
  expect(notes).toEqual(['it does not name its up; by its ground, that is 0, -1, 0']);
});

describe("a trainer's cameras.json", () => {
  const figure = plyOf(scanOf(statue, { turn, count: 600 }));
  const turned = (point) => vec3.transformQuat([], point, turn);
  function camerasAt(eyes, target = [0, 0, 0.8]) {
    const cameras = eyes.map((eye) => {
      const pose = { eye: turned(eye), target: turned(target), up, fov: 40 };
      const { right, down, forward } = lookAt(pose, { width: 1, height: 1 }, 1);
      const rows = mat3.transpose([], [...right, ...down, ...forward]);
      const rotation = [0, 3, 6].map((at) => rows.slice(at, at + 3));
      return { width: 200, height: 100, fx: 100, fy: 100, position: pose.eye, rotation };
    });
    return JSON.stringify(cameras);
  }
  const ring = camerasAt([
    [3, 0, 2],
    [0, 3, 2.5],
    [-2, 2, 1.5],
  ]);

  test.each(['scan.ply', 'point_cloud/iteration_7000/point_cloud.ply'])(
    'gives %s its first camera, and an up where it has no ground',
    async (name) => {
      const { scene } = await openScene(
        join(folderWith({ [name]: figure, 'cameras.json': ring }), name),
      );
      const { pose, view } = composeShot(scene);
      expectNear(pose.eye, turned([3, 0, 2]), 1e-9);
      expectNear(view.cameras[0].forward, vec3.normalize([], turned([-3, 0, -1.2])), 1e-9);
      expectNear(pose.up, up, 0.02);
      expect(pose.fov).toBeCloseTo(53.13, 2);
    },
  );

  test.each([
    ['is damaged', ring.slice(0, 50), /^the cameras beside it are not used: .*cameras\.json/],
    ['faces away', camerasAt([[3, 0, 2]], [9, 0, 2]), /cameras\.json does not face it/],
  ])('that %s gets a note, and the scan opens without it', async (_, text, note) => {
    const { scene, notes } = await openScene(
      join(folderWith({ 'a.ply': figure, 'cameras.json': text }), 'a.ply'),
    );
    expect(notes).toEqual([expect.stringMatching(note)]);
    expect(composeShot(scene).pose).toEqual(
      composeShot((await openScene(fileWith('a.ply', figure))).scene).pose,
    );
  });
});

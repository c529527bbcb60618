import { rmSync } from 'node:fs';
import { baseColourOf } from '../../../app/scene/splats.ts';
import { fileWith } from '../../support/files.ts';
import { expectClose, largestTurn, openBytes } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';
import { movingParams, npz } from '../../support/npz.ts';

const open = (frames, settings = {}) =>
  openBytes('params.npz', npz(movingParams(frames), settings));

test.each([
  {},
  { level: 6 },
  { type: '<f2' },
  { type: '>f8' },
  { isFortran: true },
  { isFortran: true, level: 6 },
])('reads frames in any order from arrays stored as %j', async (settings) => {
  const { scene, sequence } = await open(5, settings);
  expect([sequence.frames, sequence.isTracked]).toEqual([5, true]);
  expectClose(scene.scales, [-1, -2, -3, -1, -1, -1].map(Math.exp));
  expectClose(scene.opacities, [0.5, 1 / (1 + Math.exp(-2))]);
  const order = [3, 1, 4, 0];
  const frames = await Promise.all(order.map((frame) => sequence.frameAt(frame)));
  for (const [i, { positions, harmonics }] of frames.entries()) {
    expectClose(positions, [order[i], 1, 2, 0, 5, 0]);
    expectClose(harmonics.slice(0, 3).map(baseColourOf), [order[i] / 4, 0.5, 1.5]);
  }
});

test('between frames, a splat moves evenly and turns the short way', async () => {
  const { sequence } = await open(3);
  const { positions, rotations } = await sequence.frameAt(0.5);
  expectClose(positions.slice(0, 3), [0.5, 1, 2]);
  const eighthTurn = [0, 0, Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)];
  expect(largestTurn(rotations.slice(0, 4), eighthTurn)).toBeLessThan(0.1);
  expectClose((await sequence.frameAt(99)).positions.slice(0, 3), [2, 1, 2]);
});

test('the background can be hidden', async () => {
  const { sequence } = await open(3);
  expectClose((await sequence.frameAt(1, { hideBackground: true })).positions, [1, 1, 2]);
});

test('a trail is thin splats along the last 15 frames, fading with age', async () => {
  const { sequence } = await open(30);
  expect((await sequence.frameAt(0, { trails: true })).count).toBe(2);
  const { positions, scales, opacities } = await sequence.frameAt(20.5, { trails: true });
  const middles = [...Array.from({ length: 15 }, (_, i) => 5.5 + i), 20.25];
  expectClose(
    positions.slice(6),
    middles.flatMap((x) => [x, 1, 2]),
  );
  expect(scales[6]).toBeGreaterThan(5 * scales[7]);
  expect([...opacities.slice(2)]).toEqual([...new Set(opacities.slice(2).sort())]);
});

test("a SLAM system's file, with no time axis and round splats, is a still scene", async () => {
  const { means3D, rgb_colors, unnorm_rotations, logit_opacities } = movingParams(1);
  const arrays = {
    means3D: means3D[0],
    rgb_colors: rgb_colors[0],
    unnorm_rotations: unnorm_rotations[0],
    logit_opacities,
    log_scales: [[0], [1]],
  };
  const { scene, sequence } = await openBytes('a.NPZ', npz(arrays));
  expect(sequence).toBeUndefined();
  expectClose(scene.scales, [1, 1, 1, Math.E, Math.E, Math.E]);
});

test('missing and mismatched arrays are named', async () => {
  await expect(openBytes('a.npz', npz({ xyz: [[1, 2, 3]] }))).rejects.toThrow('no "means3D" array');
  const arrays = { ...movingParams(3), rgb_colors: movingParams(2).rgb_colors };
  await expect(openBytes('a.npz', npz(arrays))).rejects.toThrow(
    /"rgb_colors" has the shape \(2, 2, 3\)/,
  );
});

test('frames are read when asked for', async () => {
  const { path, sequence } = await open(3);
  rmSync(path);
  await expect(sequence.frameAt(2)).rejects.toMatchObject({ code: 'ENOENT' });
});

test.each([0, 6])('survives damage at zip level %d', (level) =>
  fuzz(fileWith('a.npz', ''), npz(movingParams(3), { level }), {
    use: ({ sequence }) => sequence?.frameAt(1.5, { trails: true }),
    runs: 80,
  }),
);

import { openScene } from '../../../app/formats/open.ts';
import { baseColourOf, sigmoid } from '../../../app/scene/splats.ts';
import { fileWith } from '../../support/files.ts';
import { converted, expectClose, openBytes } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';
import { ply, splatRow, without } from '../../support/ply.ts';

const numbered = (name, values) =>
  Object.fromEntries(values.map((value, i) => [`${name}_${i}`, value]));

/** At its fullest in frame 20. Its x moves with time, y with the square, and z with the cube. */
const ROW = splatRow({
  ...{ x: 1, y: 2, z: 3, trbf_center: 0.4, trbf_scale: Math.log(0.5) },
  ...numbered('f_dc', [0.9, 0.2, 0]),
  ...numbered('motion', [1, 0, 0, 0, 2, 0, 0, 0, 4]),
  ...numbered('rot', [2, 0, 0, 0]),
  ...numbered('omega', [0, 0, 4, 0]),
});
const FULL = { ...ROW, ...numbered('f_dc', [0.9, 0.2, 0, 5, 5, 5]), ...numbered('f_t', [1, 1, 1]) };

function expectMoment(scene, frame) {
  const age = frame / 50 - 0.4;
  const length = Math.hypot(2, 4 * age);
  expectClose(scene.positions, [1 + age, 2 + 2 * age ** 2, 3 + 4 * age ** 3]);
  expectClose(scene.rotations, [0, (4 * age) / length, 0, 2 / length]);
  expectClose(scene.opacities, [0.5 * Math.exp(-4 * age ** 2)]);
  expectClose(scene.scales, Array(3).fill(Math.exp(-2)));
  expectClose(scene.harmonics.map(baseColourOf), [0.9, 0.2, 0]);
}

test('a splat moves, turns and fades, exactly between frames too', async () => {
  const { scene, sequence, notes } = await openBytes('a.ply', ply([ROW]));
  expect([sequence.frames, notes]).toEqual([50, []]);
  expectMoment(scene, 0);
  for (const frame of [49, 20, 32.5]) expectMoment(await sequence.frameAt(frame), frame);
});

test.each([undefined, 45, 7.25])('a conversion is the moment of frame %s', async (frame) => {
  const { path } = await converted(fileWith('a.ply', ply([ROW])), 'b.ply', { frame });
  const { scene, sequence } = await openScene(path);
  expect(sequence).toBeUndefined();
  expectMoment(scene, frame ?? 0);
});

test('a splat that has faded stays near, however its cubic runs on', async () => {
  const brief = { ...ROW, trbf_center: 1, trbf_scale: Math.log(0.01), motion_8: 1e4 };
  const { scene } = await openBytes('a.ply', ply([brief]));
  expectClose([...scene.positions, ...scene.opacities], [1, 2, 3, 0], 0.3);
});

test("a full model is drawn in its base colours, through its sigmoid if they're logits", async () => {
  const plain = await openBytes('a.ply', ply([FULL]));
  expectMoment(plain.scene, 0);
  expect(plain.notes).toEqual([expect.stringMatching(/without what its network adds/)]);
  const logits = [2, -1, -3];
  const { scene } = await openBytes('a.ply', ply([{ ...FULL, ...numbered('f_dc', logits) }]));
  expectClose(scene.harmonics.map(baseColourOf), logits.map(sigmoid));
});

test('a missing property is named', () =>
  expect(openBytes('a.ply', ply([without(ROW, /motion_7/)]))).rejects.toThrow('no "motion_7"'));

test('survives damage', () =>
  fuzz(fileWith('a.ply', ''), ply([FULL, FULL]), {
    use: ({ sequence }) => sequence?.frameAt(30.5, { trails: true }),
  }));

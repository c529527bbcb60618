import { openScene } from '../../../app/formats/open.ts';
import { fileWith } from '../../support/files.ts';
import { expectClose, openBytes, SAVED_AS, worldPositions } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';
import { ply, splatRow } from '../../support/ply.ts';

const REST = Object.fromEntries(Array.from({ length: 9 }, (_, i) => [`f_rest_${i}`, i + 1]));
const ROWS = [
  splatRow({ x: 1, y: 2, z: 3, opacity: Math.log(3), scale_1: 0, rot_0: 3, rot_2: 4, ...REST }),
  splatRow({ x: -1, f_dc_2: 0.5, ...REST }),
];
const ENCODINGS = ['binary_little_endian', 'binary_big_endian', 'ascii'];
const withComments = async (...comments) =>
  (await openBytes('a.ply', ply(ROWS, { comments }))).scene;

test.each(ENCODINGS)("undoes a trainer's encodings in %s", async (encoding) => {
  const { scene } = await openBytes('a.PLY', ply(ROWS, { encoding }));
  expectClose(worldPositions(scene), [1, 2, 3, -1, 0, 0]);
  expectClose(scene.opacities, [0.75, 0.5]);
  expectClose(scene.scales.subarray(0, 3), [Math.exp(-2), 1, Math.exp(-2)]);
  expectClose(scene.rotations, [0, 0.8, 0, 0.6, 0, 0, 0, 1]);
  expectClose(scene.harmonics.subarray(12), [0, 0, 0.5, 1, 4, 7, 2, 5, 8, 3, 6, 9]);
});

test.each(Object.keys(SAVED_AS))('text with %s reads the same', async (way) => {
  const text = ply(ROWS, { encoding: 'ascii' }).toString();
  expect((await openBytes('a.ply', SAVED_AS[way](text))).scene).toEqual(
    (await openBytes('a.ply', text)).scene,
  );
});

test.each([
  [[], undefined],
  [['antialiased 0'], undefined],
  [['Postshot v1.0.110', 'postshot.anti_aliasing=1'], 0.1],
  [['SplatRenderMode: mip'], 0.1],
  [['mip=true', 'kernel_size=0.3'], 0.3],
])('the comments %j give the filter %s', async (comments, variance) => {
  expect((await withComments(...comments)).antialiasVariance).toBe(variance);
});

test.each([
  ['y', [0, -1, 0]],
  ['Z', [0, 0, -1]],
  ['0 3 4', [0, 0.6, 0.8]],
  ['[1.0, 0.0, 0.0]', [1, 0, 0]],
  ['0 0 0', [0, -1, 0]],
])("Brush's vertical axis %s", async (axis, up) => {
  expectClose((await withComments(`Vertical axis: ${axis}`)).up, up);
});

test("Mip-Splatting's 3D filter widens a splat and thins it to match", async () => {
  const row = splatRow({
    scale_0: Math.log(3),
    scale_1: Math.log(3),
    scale_2: Math.log(3),
    filter_3D: 4,
  });
  const { scene } = await openBytes('a.ply', ply([row]));
  expectClose(scene.scales, [5, 5, 5]);
  expectClose(scene.opacities, [0.5 * 0.6 ** 3]);
});

test('2D Gaussians have no thickness', async () => {
  const row = splatRow();
  delete row.scale_2;
  const { scene, notes } = await openBytes('a.ply', ply([row]));
  expect([scene.scales[2], notes]).toEqual([0, [expect.stringMatching(/2D Gaussians/)]]);
});

test('unusable splats are skipped and counted', async () => {
  const rows = [
    splatRow({ x: NaN }),
    splatRow({ x: 7, opacity: Infinity }),
    splatRow({ rot_0: 0 }),
  ];
  const { scene, skipped } = await openBytes('a.ply', ply(rows));
  expect([skipped, ...scene.positions, ...scene.opacities]).toEqual([2, 7, 0, 0, 1]);
});

test('a cancelled job stops the reader', async () => {
  const job = { signal: AbortSignal.abort(new Error('enough')) };
  await expect(openScene(fileWith('a.ply', ply(ROWS)), job)).rejects.toThrow('enough');
});

test.each(ENCODINGS)('survives damage to %s', (encoding) =>
  fuzz(fileWith('a.ply', ''), ply(ROWS, { encoding, comments: ['Vertical axis: 0 1 0'] })),
);

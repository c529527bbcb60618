import { fileWith } from '../../support/files.ts';
import { expectClose, openBytes, worldPositions } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';
import { ply } from '../../support/ply.ts';

const typed = (type, ...names) => ({
  types: Object.fromEntries(names.map((name) => [name, type])),
});

test.each([
  ['uchar', '', [1, 0, 1, 255, 51, 0]],
  ['uchar', 'diffuse_', [1, 0, 1, 255, 51, 0]],
  ['float', '', [1 / 255, 0, 1 / 255, 1, 0.2, 0]],
  ['float', '', [1, 0, 1, 255, 51, 0]],
  ['int', '', [255, 0, 255, 65535, 13107, 0]],
])('colours as %s %sred, from %j', async (type, prefix, values) => {
  const names = ['red', 'green', 'blue'].map((name) => prefix + name);
  const rows = [0, 3].map((at) => ({
    x: at,
    y: 0,
    z: 0,
    ...Object.fromEntries(names.map((name, k) => [name, values[at + k]])),
  }));
  const { scene } = await openBytes('input.ply', ply(rows, typed(type, ...names)));
  expect([scene.kind, ...scene.colours]).toEqual(['points', 1, 0, 1, 255, 51, 0]);
});

const ON_A_MAP = [
  { x: NaN, y: 0, z: 0, scalar_Intensity: 1 },
  { x: 665187.5221, y: 5648349.8951, z: 241.7677, scalar_Intensity: -7 },
  { x: 665187.5222, y: 5648349.8953, z: 241.7679, scalar_Intensity: 900 },
];

test('geo-referenced doubles keep their tenths of a millimetre, with Z up', async () => {
  const { scene, skipped } = await openBytes(
    'a.ply',
    ply(ON_A_MAP, typed('double', 'x', 'y', 'z')),
  );
  expectClose(
    worldPositions(scene),
    ON_A_MAP.slice(1).flatMap(({ x, y, z }) => [x, y, z]),
  );
  expect([skipped, scene.up, [...scene.intensities], scene.colours]).toEqual([
    1,
    [0, 0, 1],
    [-7, 900],
    undefined,
  ]);
});

test('a missing coordinate is named', async () => {
  await expect(openBytes('a.ply', ply([{ x: 1, y: 2 }]))).rejects.toThrow(
    'its points have no "z" property',
  );
});

test.each(['ascii', 'binary_little_endian'])('survives damage to %s', (encoding) =>
  fuzz(
    fileWith('a.ply', ''),
    ply(
      ON_A_MAP.map((row) => ({ ...row, r: 1, g: 2, b: 300 })),
      { encoding },
    ),
  ),
);

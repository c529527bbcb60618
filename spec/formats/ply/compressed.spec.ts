import { readFileSync } from 'node:fs';
import { loadCompressedPly } from 'spz-js';
import { openScene } from '../../../app/formats/open.ts';
import { kdOrder } from '../../../app/scene/kd-order.ts';
import { SH_C0 } from '../../../app/scene/splats.ts';
import { fileWith } from '../../support/files.ts';
import { bytesOf, converted, expectClose, openBytes, savedAsPly } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';
import { randomSplats } from '../../support/splats.ts';

const properties = (type, names) => names.map((name) => `property ${type} ${name}\n`).join('');
const bounds = (...names) => ['min', 'max'].flatMap((end) => names.map((name) => `${end}_${name}`));

/** The older form, with no ranges for colour. */
const ONE_SPLAT = bytesOf(
  'ply\nformat binary_little_endian 1.0\nelement chunk 1\n',
  properties('float', [...bounds('x', 'y', 'z'), ...bounds('scale_x', 'scale_y', 'scale_z')]),
  'element vertex 1\n',
  properties('uint', ['packed_position', 'packed_rotation', 'packed_scale', 'packed_color']),
  'element sh 1\n',
  properties(
    'uchar',
    Array.from({ length: 9 }, (_, i) => `f_rest_${i}`),
  ),
  'end_header\n',
  Float32Array.of(0, 0, 0, 2047, 1023, 2047, -3, -3, -3, -1, -1, -1),
  Uint32Array.of(
    (2000 << 21) | (5 << 11) | 7,
    (3 << 30) | (1023 << 20) | (512 << 10) | 511,
    2047,
    0xff003380,
  ),
  Uint8Array.of(0, 255, 128, 0, 0, 0, 255, 255, 255),
);

test('unpacks each field', async () => {
  const { scene, format } = await openBytes('scan.ply', ONE_SPLAT);
  expect(format).toBe('compressed-ply');
  expectClose(scene.positions, [2000, 5, 7]);
  expectClose(scene.scales, [-3, -3, -1].map(Math.exp));
  expectClose(scene.rotations, [0, 0, Math.SQRT1_2, Math.SQRT1_2], 1e-3);
  expectClose(scene.opacities, [128 / 255]);
  const base = [0.5, -0.5, -0.3].map((value) => value / SH_C0);
  expectClose(scene.harmonics, [...base, -4, -4, 4, 4, -4, 4, 1 / 64, -4, 4]);
});

test('spz-js reads an export as vitrail does', async () => {
  const { path } = await converted(await savedAsPly(randomSplats(700)), 'a.compressed.ply');
  const theirs = await loadCompressedPly(new Blob([readFileSync(path)]).stream());
  const { scene } = await openScene(path);
  expectClose(theirs.positions, scene.positions, 1e-5);
  expectClose(theirs.scales.map(Math.exp), scene.scales, 1e-5);
  expectClose(theirs.colors, scene.harmonics, 1e-5);
});

test('chunks hold neighbours', async () => {
  const xs = Array.from({ length: 1000 }, (_, i) => (i * 617) % 1000);
  const { order } = await kdOrder(Float32Array.from(xs.flatMap((x) => [0.5, x, 0])), 256, {});
  expect(Array.from(order, (splat) => xs[splat] >> 8)).toEqual(xs.map((_, i) => i >> 8));
  expect(new Set(order).size).toBe(1000);
});

test('a stray that would ruin its chunk is refused', async () => {
  const scene = randomSplats(600);
  scene.positions[0] = 2e7;
  await expect(converted(await savedAsPly(scene), 'a.compressed.ply')).rejects.toThrow(
    /out of place.*--crop/,
  );
});

test('survives damage', () => fuzz(fileWith('a.ply', ''), ONE_SPLAT));

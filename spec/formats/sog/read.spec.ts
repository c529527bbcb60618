import { join } from 'node:path';
import { zipSync } from 'fflate';
import sharp from 'sharp';
import { openScene } from '../../../app/formats/open.ts';
import { fileWith, folderWith } from '../../support/files.ts';
import { converted, expectClose, openBytes } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';

function webp(width, pixels) {
  const bytes = Buffer.alloc(4 * width * Math.ceil(pixels.length / width), 255);
  bytes.set(pixels.flat());
  const raw = { width, height: bytes.length / 4 / width, channels: 4 };
  return sharp(bytes, { raw }).webp({ lossless: true, effort: 0 }).toBuffer();
}

const palette = Array.from({ length: 192 * 5 }, (_, i) => [i % 256, i >> 8, 7, 255]);
const IMAGES = {
  'low.webp': await webp(2, [
    [0, 255, 0, 255],
    [255, 255, 255, 255],
    [0, 0, 0, 255],
  ]),
  'high.webp': await webp(2, [
    [0, 255, 0, 255],
    [255, 255, 255, 255],
    [0, 0, 0, 255],
  ]),
  'quats.webp': await webp(2, Array(3).fill([255, 128, 127, 254])),
  'scales.webp': await webp(2, Array(3).fill([0, 51, 255, 255])),
  // Nearly transparent, where premultiplying would destroy the colour.
  'sh0.webp': await webp(2, Array(3).fill([255, 0, 51, 1])),
  'palette.webp': await webp(192, palette),
  'labels.webp': await webp(2, Array(3).fill([2, 1, 0, 255])),
};

const means = { mins: [-1, -1, 0], maxs: [2, 2, 2], files: ['low.webp', 'high.webp'] };
const quats = { files: ['quats.webp'] };
const steps = (low, high) => Array.from({ length: 256 }, (_, i) => low + ((high - low) * i) / 255);
const ranged = (low, high, ...files) => ({ mins: low, maxs: high, files });
const METAS = {
  1: {
    means: { ...means, shape: [3, 3] },
    quats,
    scales: ranged([-5, -5, -5], [0, 0, 0], 'scales.webp'),
    sh0: ranged([-1, -1, -1, -Math.log(254)], [1, 1, 1, -Math.log(254)], 'sh0.webp'),
    shN: ranged(0, 255, 'palette.webp', 'labels.webp'),
  },
  2: {
    version: 2,
    count: 3,
    model: 'antialiased',
    means,
    quats,
    scales: { codebook: steps(-5, 0), files: ['scales.webp'] },
    sh0: { codebook: steps(-1, 1), files: ['sh0.webp'] },
    shN: { codebook: steps(0, 255), bands: 1, files: ['palette.webp', 'labels.webp'] },
  },
};
const filesOf = (version, prefix = '') =>
  Object.fromEntries(
    Object.entries({ 'meta.json': Buffer.from(JSON.stringify(METAS[version])), ...IMAGES }).map(
      ([name, bytes]) => [prefix + name, bytes],
    ),
  );
const [LOW, HIGH] = [1 - Math.E, Math.E ** 2 - 1];
const POSITIONS = [
  [LOW, HIGH, 0],
  [HIGH, HIGH, HIGH],
  [LOW, LOW, 0],
];

test.each([1, 2])('unpacks each field of version %d', async (version) => {
  const { scene, format } = await openScene(join(folderWith(filesOf(version)), 'meta.json'));
  expect([format, scene.shDegree, scene.antialiasVariance]).toEqual([
    'sog',
    1,
    version === 2 ? 0.1 : undefined,
  ]);
  expectClose(scene.positions, POSITIONS.flat());
  expectClose(scene.rotations.slice(-4), [0, Math.SQRT1_2, 0, Math.SQRT1_2], 0.003);
  expectClose(scene.scales.slice(-3), [-5, -4, 0].map(Math.exp));
  expectClose(scene.opacities, Array(3).fill(1 / 255));
  // Label 258 is the third entry of row 4, which starts at pixel 774 = 3 * 256 + 6.
  expectClose(scene.harmonics.slice(-12), [1, -1, -0.6, 6, 3, 7, 7, 3, 7, 8, 3, 7]);
});

test('a folder, an archive and a re-saved meta.json give the same scene', async () => {
  const { scene } = await openScene(folderWith(filesOf(2)));
  const resaved = `\ufeff${JSON.stringify(METAS[2], undefined, 2).replaceAll('\n', '\r\n')}`;
  const others = [
    await openBytes('a.SOG', zipSync(filesOf(2), { level: 0 })),
    await openBytes('a.zip', zipSync(filesOf(2, 'scene/'))),
    await openScene(join(folderWith({ ...IMAGES, 'Scene.JSON': resaved }), 'Scene.JSON')),
  ];
  for (const other of others) expect(other.scene).toEqual(scene);
});

test('a missing image, and one that is too small, are named', async () => {
  const changed = (changes) =>
    openScene(folderWith({ ...IMAGES, 'meta.json': JSON.stringify({ ...METAS[2], ...changes }) }));
  await expect(changed({ quats: { files: ['gone.webp'] } })).rejects.toThrow(
    '"gone.webp": no such file',
  );
  await expect(changed({ count: 5 })).rejects.toThrow(
    /"quats.webp" has fewer pixels than its 5 splats/,
  );
  await expect(changed({ count: 60_000_000 })).rejects.toThrow(/would unpack to .* past the limit/);
});

const run = (file, offset, count) => ({ file, offset, count });
const LEVELS = JSON.stringify({
  lodLevels: 2,
  filenames: ['a/meta.json', 'b.sog'],
  tree: {
    children: [
      { lods: { 0: run(0, 2, 1), 1: run(1, 1, 1) } },
      { children: [{ lods: { 0: run(0, 0, 2) } }] },
    ],
  },
});
const levelled = () =>
  folderWith({ 'lod-meta.json': LEVELS, ...filesOf(2, 'a/'), 'b.sog': zipSync(filesOf(1)) });

test('a level of detail gathers its runs from the tree', async () => {
  const folder = levelled();
  expectClose(
    (await openScene(folder)).scene.positions,
    [2, 0, 1].flatMap((i) => POSITIONS[i]),
  );
  const coarse = await converted(join(folder, 'lod-meta.json'), 'a.ply', { lod: 1 });
  expectClose((await openScene(coarse.path)).scene.positions, POSITIONS[1]);
  await expect(openScene(folder, {}, { lod: 2 })).rejects.toThrow(/no level 2.* to 1/);
});

describe('survives damage to', () => {
  const runs = 60;
  test.each([1, 2])('the meta.json of version %d', (version) =>
    fuzz(join(folderWith(IMAGES), 'meta.json'), filesOf(version)['meta.json'], { runs }),
  );
  test('an archive', () =>
    fuzz(fileWith('a.sog', ''), zipSync(filesOf(1), { level: 0 }), { runs }));
  test('a lod-meta.json', () => fuzz(join(levelled(), 'lod-meta.json'), LEVELS, { runs }));
});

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
  'vectors.webp': await webp(2, [
    [128, 128, 128, 255],
    [128, 1, 128, 255],
    [128 + 30, 128, 128 - 40, 255],
  ]),
  'roots.webp': await webp(
    2,
    [102, 204, 255].map((root) => [255, 0, 51, root]),
  ),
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
METAS[3] = {
  ...METAS[2],
  version: 3,
  quats: { files: ['vectors.webp'] },
  sh0: { ...METAS[2].sh0, files: ['roots.webp'] },
  opacity: { max: 1.5625 },
  blind: [{ files: ['unread.webp'], fields: [{ name: 'label', type: 'u16' }] }],
  extras: { any: ['thing'] },
  comments: ['Vertical Axis: z', 'kernel_size=0.3'],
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

describe('version 3', () => {
  test('has rotation vectors, opacities above 1, and the comments of its PLY', async () => {
    const { scene, notes } = await openScene(folderWith(filesOf(3)));
    const half = (50 / 127) * (Math.PI / 2);
    expectClose(scene.rotations, [
      ...[0, 0, 0, 1, 0, -1, 0, 0],
      ...[0.6 * Math.sin(half), 0, -0.8 * Math.sin(half), Math.cos(half)],
    ]);
    expect([...scene.opacities]).toEqual([0.25, 1, 1.5625]);
    expect([scene.up, scene.antialiasVariance]).toEqual([[0, 0, 1], 0.3]);
    expect(notes).toEqual([expect.stringMatching(/left out 1 column .* "label"/)]);
    expect((await openBytes('a.sog', zipSync(filesOf(3)))).scene).toEqual(scene);
  });

  test('has harmonics of degree 4, in a palette of 262,144', async () => {
    const raw = { width: 64 * 24, height: 4096, channels: 3 };
    const entries = Buffer.alloc(3 * raw.width * raw.height);
    const last = Array.from({ length: 72 }, (_, i) => i + 1);
    entries.set(last, entries.length - 72);
    const shN = { ...METAS[3].shN, bands: 4, count: 2 ** 18 };
    const { scene } = await openScene(
      folderWith({
        ...IMAGES,
        'meta.json': JSON.stringify({ ...METAS[3], shN }),
        'palette.webp': await sharp(entries, { raw })
          .webp({ lossless: true, effort: 0 })
          .toBuffer(),
        'labels.webp': await webp(
          2,
          [0, 1, 3].map((top) => [255, 255, top, 255]),
        ),
      }),
    );
    expectClose(scene.harmonics.slice(3, 75), Array(72).fill(0));
    expectClose(scene.harmonics.slice(-72), last);
  });

  test('may be streamed, with what the lod-meta.json says of all its parts', async () => {
    const { model, comments, ...part } = METAS[3];
    const tree = { lods: { 0: { file: 0, offset: 1, count: 2 } } };
    const levels = { version: 1, model, comments, lodLevels: 1, filenames: ['meta.json'], tree };
    const files = { 'lod-meta.json': JSON.stringify(levels), 'meta.json': JSON.stringify(part) };
    const { scene } = await openScene(folderWith({ ...IMAGES, ...files }));
    expect([...scene.opacities, ...scene.up, scene.antialiasVariance]).toEqual([
      1, 1.5625, 0, 0, 1, 0.3,
    ]);
  });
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
  test.each([1, 2, 3])('the meta.json of version %d', (version) =>
    fuzz(join(folderWith(IMAGES), 'meta.json'), filesOf(version)['meta.json'], { runs }),
  );
  test.each([1, 3])('an archive of version %d', (version) =>
    fuzz(fileWith('a.sog', ''), zipSync(filesOf(version), { level: 0 }), { runs }),
  );
  test('a lod-meta.json', () => fuzz(join(levelled(), 'lod-meta.json'), LEVELS, { runs }));
});

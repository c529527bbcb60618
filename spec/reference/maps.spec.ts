import { join } from 'node:path';
import { openScene } from '../../app/formats/open.ts';
import { writePng } from '../../app/formats/png.ts';
import { composite } from '../../app/reference/blend-modes.ts';
import { BLEND_MODES } from '../../app/scene/tiles/tile-map.ts';
import { expectNear, pixelAt } from '../support/draw.ts';
import { folderWith } from '../support/files.ts';
import { agreement, expectProbeToMatchPicture, explain, noiseImage, reference } from './support.ts';

const FLIP_X = 0x80000000;
const FLIP_DIAGONAL = 0x20000000;

/** Two tiles of 8x8. The first is opaque. */
const image = noiseImage(16, 8);
for (let i = 0; i < 16 * 8; i++) if (i % 16 < 8) image.pixels[4 * i + 3] = 255;

async function mapOf(width, layers, settings = {}) {
  const tile = { tilewidth: 8, tileheight: 8 };
  const size = { width, height: layers[0].data.length / width };
  const tileset = { firstgid: 1, name: 'noise', image: 'tiles.png', columns: 2, tilecount: 2 };
  const map = {
    type: 'map',
    orientation: 'orthogonal',
    ...tile,
    ...size,
    ...settings,
    tilesets: [{ ...tileset, ...tile, imagewidth: 16, imageheight: 8 }],
    layers: layers.map((layer) => ({ type: 'tilelayer', ...size, ...layer })),
  };
  const folder = folderWith({ 'map.tmj': JSON.stringify(map) });
  await writePng(join(folder, 'tiles.png'), image);
  return (await openScene(join(folder, 'map.tmj'))).scene;
}

test("the probe names each layer's tile and texel, top layer first", async () => {
  const scene = await mapOf(2, [
    { name: 'ground', data: [1, 1] },
    { name: 'things', data: [0, 2 + FLIP_X] },
  ]);
  const { colour, contributions } = explain(scene, {}, 9, 3);
  expect(contributions).toMatchObject([
    {
      layer: 'things',
      tile: { tileset: 'noise', id: 1, flips: ['horizontal'] },
      texel: [6, 3],
      imageTexel: [14, 3],
    },
    { layer: 'ground', tile: { id: 0, flips: [] }, texel: [1, 3], texels: [{ x: 1, y: 3 }] },
  ]);
  const [above, below] = [pixelAt(image, 14, 3), pixelAt(image, 1, 3)];
  const mixed = [0, 1, 2].map((k) => below[k] + ((above[k] - below[k]) * above[3]) / 255);
  expectNear(colour, [...mixed, 255], 0.5);
  expect(explain(scene, { hiddenLayers: new Set(['things']) }, 9, 3).colour).toEqual(below);
});

test.each([2, 8])('shrunk %d times, a pixel is the mean of the texels under it', async (side) => {
  const scene = await mapOf(1, [{ name: 'ground', data: [1] }]);
  const picture = reference(scene, { size: { width: 8 / side, height: 8 / side } });
  const under = Array.from({ length: side ** 2 }, (_, i) =>
    pixelAt(image, i % side, Math.floor(i / side)),
  );
  const mean = (k) => under.reduce((sum, texel) => sum + texel[k], 0) / under.length;
  expectNear(pixelAt(picture, 0, 0), [0, 1, 2, 3].map(mean), 0.5);
});

test('a picture of several bands has no join', async () => {
  const scene = await mapOf(1, [{ name: 'ground', data: [1] }]);
  const region = { x: 0, y: -1020, width: 2048, height: 1028 };
  const picture = reference(scene, { region });
  for (let y = 0; y < 8; y++) expect(pixelAt(picture, 2, 1020 + y)).toEqual(pixelAt(image, 2, y));
});

test.each([
  ['add', 0.85],
  ['multiply', 0.15],
  ['screen', 0.7],
  ['overlay', 0.3],
  ['darken', 0.25],
  ['lighten', 0.6],
  ['color-dodge', 0.625],
  ['color-burn', 0],
  ['hard-light', 0.4],
  ['soft-light', 0.3],
  ['difference', 0.35],
  ['exclusion', 0.55],
])('%s of 0.6 over 0.25 is %d, and over nothing is 0.6', (mode, expected) => {
  expect(composite(mode, [0.6, 0, 0, 1], [0.25, 0, 0, 1])[0]).toBeCloseTo(expected);
  expect(composite(mode, [0.6, 0, 0, 1], [0, 0, 0, 0])[0]).toBeCloseTo(0.6);
});

describe('a map with flips, a tint and every blend mode', () => {
  const cells = BLEND_MODES.map((_, i) => i);
  const row = (cellAt) => [...cells, ...cells].map(cellAt);
  const layers = [
    { name: 'ground', data: row((i) => 1 + (i % 2) * FLIP_X + (i % 3 ? 0 : FLIP_DIAGONAL)) },
    { name: 'tinted', data: row((i) => (i % 2) * 2), tintcolor: '#80c0ff', opacity: 0.6 },
    ...BLEND_MODES.map((mode, at) => ({ name: mode, mode, data: row((i) => (i === at ? 2 : 0)) })),
  ];
  const region = { x: 1.3, y: 0.4, width: 100, height: 15 };

  test.each([
    ['at its own size', 50, {}],
    ['magnified', 50, { region, size: { width: 333, height: 50 } }],
    // The GPU's smaller levels are bytes, whose rounding the dodge and burn modes magnify.
    ['minified', 44, { region, size: { width: 37, height: 6 } }],
  ])('the GPU agrees %s', async (_, least, options) => {
    const scene = await mapOf(cells.length, layers);
    expect(await agreement(scene, options)).toBeGreaterThan(least);
    expectProbeToMatchPicture(scene, options);
  });
});

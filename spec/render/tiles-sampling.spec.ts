// What must hold at every zoom and place, whichever way a layer is drawn.
import fc from 'fast-check';
import { withRenderer } from '../../app/headless/picture.ts';
import { buildAtlas } from '../../app/render/tiles/atlas.ts';
import { SpriteBatch } from '../../app/render/tiles/sprite-batch.ts';
import { composeShot } from '../../app/project/shot.ts';
import {
  FLIP_X,
  FLIP_Y,
  mapOf,
  opaqueNoise,
  paint,
  randomCells,
  sceneOf,
  SHEET,
  tileset,
} from '../formats/tiled/support.ts';
import { reference } from '../reference/support.ts';
import { draw, expectNear, maxDifference, pixelAt } from '../support/draw.ts';

const size = { width: 48, height: 40 };
const regionAt = (x, y, zoom) => ({ x, y, width: size.width / zoom, height: size.height / zoom });
const between = (least, most) => fc.nat(9973).map((n) => least + ((most - least) * n) / 9973);

/** Gives `work` a function that draws any region, all on one device. */
const withMap = (scene, work) =>
  withRenderer(scene, { size }, { validate: true }, (renderer) =>
    work((region) => {
      renderer.render(composeShot(scene, { size, region }).view);
      return renderer.capture()[0];
    }),
  );

const coloursOf = ({ pixels }) =>
  [...new Set(new Uint32Array(pixels.buffer, pixels.byteOffset, pixels.length / 4))].map(
    (colour) => [...new Uint8Array(Uint32Array.of(colour).buffer)],
  );

/** How the host would draw each layer. */
async function runsFor(scene, region) {
  const gpu = { facts: { limits: { maxImageDimension2D: 4096 } } };
  const { index } = await buildAtlas({ gpu, job: {} }, scene.arts);
  const batch = new SpriteBatch(scene, { atlas: index, all: [], overviews: [] }, true);
  batch.gather(composeShot(scene, { size, region }).view, size);
  return batch.runs.filter(({ role }) => role === 'pictures');
}

describe('no seam and no bleeding', () => {
  const GREEN = [20, 200, 60, 255];
  // The middle tile of nine is green. The others, which the map uses too, are magenta.
  const sheet = paint(21, 21, (x, y) =>
    x >= 7 && x < 14 && y >= 7 && y < 14 ? GREEN : [255, 0, 255, 255],
  );
  const cells = { tilewidth: 7, tileheight: 7 };

  test.each([
    ['right-down', 300],
    // Too few tiles for an overview.
    ['left-up', 250],
  ])('on a map drawn %s, of side %d', async (renderorder, side) => {
    const data = randomCells(side * side, [5]);
    data.splice(0, 9, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    const map = mapOf(side, side, [{ data }], {
      ...cells,
      renderorder,
      tilesets: [tileset(cells)],
    });
    const zooms = fc.oneof(
      between(-4, 6).map((power) => 2 ** power),
      fc.constantFrom(0.25, 0.5, 1, 1.5),
    );
    const places = fc.oneof(
      between(400, 700),
      fc.integer({ min: 800, max: 1400 }).map((n) => n / 2),
    );
    await withMap(await sceneOf(map, { 'sheet.png': sheet }), (show) =>
      fc.assert(
        fc.property(places, places, zooms, (x, y, zoom) => {
          expect(coloursOf(show(regionAt(x, y, zoom)))).toEqual([GREEN]);
        }),
        { numRuns: 150 },
      ),
    );
  });

  test('and no pixel is drawn twice where translucent tiles meet', async () => {
    const scene = await sceneOf(mapOf(99, 99, [{ data: randomCells(99 * 99, [1]), opacity: 0.4 }]));
    await withMap(scene, (show) =>
      fc.assert(
        fc.property(between(0, 90), between(0, 90), between(-2, 4), (x, y, power) => {
          const alphas = coloursOf(show(regionAt(x, y, 2 ** power))).map((colour) => colour[3]);
          expect([...new Set(alphas)]).toEqual([102]);
        }),
      ),
    );
  });
});

test('no dark fringe where white meets invisible black', async () => {
  const sheet = paint(4, 4, (x, y) => ((x * y) % 3 ? [0, 0, 0, 0] : [255, 255, 255, 255]));
  const scene = await sceneOf(mapOf(60, 60, [{ data: Array(3600).fill(1) }]), {
    'sheet.png': sheet,
  });
  await withMap(scene, (show) => {
    for (const zoom of [0.3, 0.7, 1.3, 5.5]) {
      const colours = coloursOf(show(regionAt(0.37, 0.21, zoom))).filter((colour) => colour[3] > 0);
      expect(colours.some((colour) => colour[3] < 250)).toBe(true);
      for (const colour of colours) expectNear(colour.slice(0, 3), [255, 255, 255]);
    }
  });
});

test('a chequer stays crisp when magnified, and an even grey as it pans when minified', async () => {
  const sheet = paint(16, 16, (x, y) => ((x + y) % 2 ? [255, 255, 255, 255] : [0, 0, 0, 255]));
  const cells = { tilewidth: 16, tileheight: 16 };
  const map = mapOf(40, 40, [{ data: Array(1600).fill(1) }], {
    ...cells,
    tilesets: [tileset(cells)],
  });
  await withMap(await sceneOf(map, { 'sheet.png': sheet }), (show) => {
    // At 4.5 pixels a texel, only the pixel that an edge cuts in half is grey.
    const magnified = show(regionAt(0, 0, 4.5));
    const row = Array.from({ length: 10 }, (_, x) => pixelAt(magnified, x, 1)[0]);
    expectNear(row, [0, 0, 0, 0, 127.5, 255, 255, 255, 255, 0], 1.5);
    for (const shift of [0, 0.3, 1.1])
      for (const colour of coloursOf(show(regionAt(shift, shift, 0.37))))
        expectNear(colour, [128, 128, 128, 255]);
  });
});

test.each([
  [{}, 4],
  [{ renderorder: 'left-up' }, 4],
  [{ renderorder: 'left-down' }, 6],
  [{ orientation: 'isometric', tileheight: 2 }, 4],
  [{ orientation: 'staggered', staggerindex: 'even' }, 7],
  [{ orientation: 'hexagonal', hexsidelength: 2, staggeraxis: 'x' }, 4],
  [{ orientation: 'hexagonal', hexsidelength: 2, staggeraxis: 'x', staggerindex: 'even' }, 4],
])(
  'a cell table draws what the reference does: %j, tiles %d tall',
  async (settings, tileheight) => {
    const sheet = opaqueNoise(16, tileheight);
    for (let i = 3; i < sheet.pixels.length; i += 4) sheet.pixels[i] = [255, 0, 140][i % 3];
    const turns = tileheight === 4 && settings.orientation !== 'hexagonal';
    const data = randomCells(1024, [0, 1, 2, 3, 4], turns ? undefined : [0, FLIP_X, FLIP_Y]);
    const layer = { chunks: [{ x: -15, y: -17, width: 32, height: 32, data }], opacity: 0.8 };
    const tilesets = [tileset({ tileheight, tileoffset: { x: 1, y: -2 } })];
    const scene = await sceneOf(mapOf(1, 1, [layer], { ...settings, infinite: true, tilesets }), {
      'sheet.png': sheet,
    });
    // None of these puts a pixel's centre on a tile's edge, where rounding would decide.
    const regions = [
      regionAt(-20, -20, 1),
      regionAt(-31.3, -28.6, 0.8),
      regionAt(-70.1, -70.2, 0.4),
    ];
    for (const region of regions)
      expect((await runsFor(scene, region))[0].source).toBe('cell table');
    const background = [0.5, 0.5, 0.5, 1];
    await withRenderer(scene, { size }, { validate: true }, (renderer) => {
      for (const region of regions) {
        const options = { size, region, background };
        renderer.render(composeShot(scene, options).view);
        expect(maxDifference(renderer.capture()[0], reference(scene, options))).toBeLessThanOrEqual(
          3,
        );
      }
    });
  },
);

test('tiles under opaque ones are not drawn, and the picture does not change', async () => {
  const layers = [
    { data: Array(64).fill(1) },
    { data: randomCells(64, [0, 2, 2, 3]), offsetx: 1 },
    { type: 'objectgroup', objects: [{ gid: 4, x: 9, y: 20, width: 15, height: 15 }] },
  ];
  const scene = await sceneOf(mapOf(8, 8, layers));
  const regions = [regionAt(0.13, 0.29, 2.71), regionAt(7.21, 3.17, 3.3), regionAt(12, 9, 8)];
  expect((await runsFor(scene, regions[2])).map(({ count }) => count)).toEqual([0, 0, 1]);
  await withMap(scene, (show) => {
    for (const region of regions)
      expect(maxDifference(show(region), reference(scene, { size, region }))).toBeLessThanOrEqual(
        3,
      );
  });
});

test('far out, islands that are a million cells apart show the mean colour of each cell', async () => {
  const sheet = paint(8, 4, (x, y) => (x < 4 ? [y % 2 ? 200 : 0, 0, 0, 255] : [0, 0, 90, 255]));
  const island = (x, idAt) => ({
    x,
    y: 0,
    width: 256,
    height: 128,
    data: Array.from({ length: 256 * 128 }, idAt),
  });
  const chunks = [
    island(0, () => 1),
    island(1e6, (_, i) => (i % 256 >= 128 && i < 256 * 64 ? 2 : 1)),
  ];
  const scene = await sceneOf(mapOf(1, 1, [{ chunks }], { infinite: true }), {
    'sheet.png': sheet,
  });
  expect(scene.layers[0].cells.pages(4096).map(({ left }) => left)).toEqual([0, 1e6]);
  const expected = paint(size.width, size.height, (x, y) => {
    if (x >= 16 || y >= 8) return [0, 0, 0, 0];
    return x >= 8 && y < 4 ? [0, 0, 90, 255] : [100, 0, 0, 255];
  });
  await withMap(scene, (show) =>
    expectNear(show(regionAt(4e6, 0, 1 / 64)).pixels, expected.pixels),
  );
});

test.each(['orthogonal', 'isometric', 'hexagonal'])(
  'an %s map 64 million pixels out is the map at the origin',
  async (orientation) => {
    const picturesAt = async (cells) => {
      const chunks = [
        { x: cells, y: -cells, width: 16, height: 16, data: randomCells(256, [1, 2, 3, 4]) },
      ];
      const scene = await sceneOf(
        mapOf(1, 1, [{ chunks }], { orientation, hexsidelength: 2, infinite: true }),
      );
      const { x, y } = scene.bounds;
      expect(Math.abs(x)).toBeGreaterThanOrEqual(cells && 64e6);
      return withMap(scene, (show) =>
        [0.5, 1, 3.2].map((zoom) => show(regionAt(x + 20.375, y + 20.125, zoom))),
      );
    };
    const [near, far] = [await picturesAt(0), await picturesAt(16_000_016)];
    for (const [i, picture] of near.entries()) {
      expect(coloursOf(picture).length).toBeGreaterThan(20);
      expect(maxDifference(picture, far[i])).toBe(0);
    }
  },
);

test("a picture past any device's image limit is drawn in pieces that join", async () => {
  const data = randomCells(10_001, [1, 2, 3, 4], [0]);
  const scene = await sceneOf(mapOf(data.length, 1, [{ data }]));
  const picture = await draw(scene);
  expect(picture.width).toBe(40_004);
  const expected = paint(40_004, 4, (x, y) => pixelAt(SHEET, 4 * (data[x >> 2] - 1) + (x % 4), y));
  expect(maxDifference(picture, expected)).toBe(0);
});

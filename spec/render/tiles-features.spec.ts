// Each feature at one pixel to a map pixel, against a picture that is pasted together by hand.
import { BLEND_MODES } from '../../app/scene/tiles/tile-map.ts';
import { composite } from '../../app/reference/blend-modes.ts';
import {
  FLIP_DIAGONAL,
  FLIP_X,
  FLIP_Y,
  mapOf,
  opaqueNoise,
  paint,
  sceneOf,
  SHEET,
  tileset,
} from '../formats/tiled/support.ts';
import { draw, expectNear, pixelAt } from '../support/draw.ts';

const CLEAR = [0, 0, 0, 0];

/** A piece to paste: a rectangle, and its colour at each of its own pixels. */
const piece = (x, y, width, height, colourAt) => ({ x, y, width, height, colourAt });
const texel = (id) => (u, v) => pixelAt(SHEET, 4 * (id - 1) + u, v);
const tile = (id, x, y) => piece(x, y, 4, 4, texel(id));

/** Later pieces cover earlier ones. */
async function expectPieces(scene, pieces, options = {}) {
  const region = options.region ?? scene.bounds;
  const expected = paint(region.width, region.height, (column, row) => {
    const colours = pieces.map(({ x, y, width, height, colourAt }) => {
      const [u, v] = [region.x + column - x, region.y + row - y];
      return u >= 0 && v >= 0 && u < width && v < height ? colourAt(u, v) : CLEAR;
    });
    return colours.findLast((colour) => colour[3] > 0) ?? CLEAR;
  });
  expectNear((await draw(scene, options)).pixels, expected.pixels);
}

const AROUND = { region: { x: -8, y: -8, width: 32, height: 28 } };

test('all eight flips', async () => {
  const flips = [
    [0, (u, v) => [u, v]],
    [FLIP_X, (u, v) => [3 - u, v]],
    [FLIP_Y, (u, v) => [u, 3 - v]],
    [FLIP_X + FLIP_Y, (u, v) => [3 - u, 3 - v]],
    [FLIP_DIAGONAL, (u, v) => [v, u]],
    [FLIP_DIAGONAL + FLIP_X, (u, v) => [v, 3 - u]],
    [FLIP_DIAGONAL + FLIP_Y, (u, v) => [3 - v, u]],
    [FLIP_DIAGONAL + FLIP_X + FLIP_Y, (u, v) => [3 - v, 3 - u]],
  ];
  await expectPieces(
    await sceneOf(mapOf(8, 1, [{ data: flips.map(([flags]) => 2 + flags) }])),
    flips.map(([, from], i) => piece(4 * i, 0, 4, 4, (u, v) => texel(2)(...from(u, v)))),
  );
});

// Tiles 1 and 2 are the first row, and 3 and 4 the second. Each is listed as id, x, y in drawing order.
const SMALL_CELLS = { tilewidth: 2, tileheight: 2 };
test.each([
  [{ ...SMALL_CELLS, renderorder: 'right-down' }, '1 0 -2, 2 2 -2, 3 0 0, 4 2 0'],
  [{ ...SMALL_CELLS, renderorder: 'right-up' }, '3 0 0, 4 2 0, 1 0 -2, 2 2 -2'],
  [{ ...SMALL_CELLS, renderorder: 'left-down' }, '2 2 -2, 1 0 -2, 4 2 0, 3 0 0'],
  [{ ...SMALL_CELLS, renderorder: 'left-up' }, '4 2 0, 3 0 0, 2 2 -2, 1 0 -2'],
  [{ ...SMALL_CELLS, orientation: 'isometric' }, '1 1 -2, 3 0 -1, 2 2 -1, 4 1 0'],
  [{ orientation: 'staggered' }, '1 0 0, 2 4 0, 3 2 2, 4 6 2'],
  [{ orientation: 'staggered', staggerindex: 'even' }, '1 2 0, 2 6 0, 3 0 2, 4 4 2'],
  [{ orientation: 'staggered', staggeraxis: 'x' }, '1 0 0, 2 2 2, 3 0 4, 4 2 6'],
  [{ orientation: 'hexagonal', hexsidelength: 2 }, '1 0 0, 2 4 0, 3 2 3, 4 6 3'],
  [
    { orientation: 'hexagonal', hexsidelength: 2, staggeraxis: 'x', staggerindex: 'even' },
    '2 3 0, 1 0 2, 4 3 4, 3 0 6',
  ],
  [{ orientation: 'oblique', skewx: 2, skewy: 1 }, '1 2 0, 2 6 1, 3 4 4, 4 8 5'],
])('cells of %j', async (settings, places) => {
  const pieces = places.split(', ').map((place) => tile(...place.split(' ').map(Number)));
  await expectPieces(
    await sceneOf(mapOf(2, 2, [{ data: [1, 2, 3, 4] }], settings)),
    pieces,
    AROUND,
  );
});

test('margin, spacing, offset, colour key, collections, sub-rectangles, fitting and animation', async () => {
  const image = opaqueNoise(11, 11, 2);
  image.pixels.set([255, 0, 255, 255], 4 * (6 * 11 + 6));
  const from = (x, y) => (u, v) => pixelAt(image, x + u, y + v);
  const spaced = { image: 'image.png', margin: 1, spacing: 1, transparentcolor: '#ff00ff' };
  const part = { id: 7, image: 'image.png', x: 2, y: 1, width: 3, height: 5 };
  const fitted = { tilewidth: 2, tileheight: 1, tilerendersize: 'grid' };
  const animation = [1, 3].map((tileid) => ({ tileid, duration: 100 }));
  const tilesets = [
    tileset({ tiles: [{ id: 0, animation }] }),
    tileset({ firstgid: 10, ...spaced, tileoffset: { x: -1, y: 5 } }),
    tileset({ firstgid: 20, image: undefined, tiles: [part] }),
    tileset({ firstgid: 30, ...fitted }),
    tileset({ firstgid: 70, ...fitted, fillmode: 'preserve-aspect-fit' }),
  ];
  const map = mapOf(6, 1, [{ data: [1, 13, 27, 27 + FLIP_DIAGONAL, 30, 70] }], { tilesets });
  const wide = (u) => texel(1)(u >> 1, 0);
  const pieces = [
    tile(4, 0, 0),
    piece(3, 5, 4, 4, (u, v) => (u + v === 0 ? CLEAR : from(6, 6)(u, v))),
    piece(8, -1, 3, 5, from(2, 1)),
    piece(12, 1, 5, 3, (u, v) => from(2, 1)(v, u)),
    piece(16, 0, 4, 4, wide),
    piece(20, 1, 4, 2, wide),
  ];
  await expectPieces(await sceneOf(map, { 'image.png': image }), pieces, {
    ...AROUND,
    seconds: 0.15,
  });
});

test('tile objects: alignment, scale, rotation, flips, visibility and order', async () => {
  const objects = [
    { gid: 1, x: 2, y: 6 },
    { gid: 2, x: 0, y: 4 },
    { gid: 3 + FLIP_X, x: 8, y: 4, width: 8, height: 4 },
    { gid: 4, x: 0, y: 10, rotation: 90 },
    { gid: 11, x: 12, y: 12 },
    { gid: 1, x: 18, y: 4, visible: false },
  ];
  const tilesets = [tileset(), tileset({ firstgid: 10, objectalignment: 'center' })];
  const byIndex = {
    type: 'objectgroup',
    draworder: 'index',
    objects: objects.slice(0, 2),
    offsetx: -7,
  };
  const scene = await sceneOf(
    mapOf(1, 1, [{ type: 'objectgroup', objects }, byIndex], { tilesets }),
  );
  const pieces = [
    tile(2, 0, 0),
    tile(1, 2, 2),
    piece(8, 0, 8, 4, (u, v) => texel(3)(3 - (u >> 1), v)),
    piece(0, 10, 4, 4, (u, v) => texel(4)(v, 3 - u)),
    tile(2, 10, 10),
    tile(1, -5, 2),
    tile(2, -7, 0),
  ];
  await expectPieces(scene, pieces, AROUND);
});

test.each([
  [false, false],
  [true, false],
  [false, true],
  [true, true],
])('an image layer that repeats across: %s, down: %s', async (repeatx, repeaty) => {
  const layer = {
    type: 'imagelayer',
    image: 'sheet.png',
    offsetx: 3,
    offsety: 1,
    repeatx,
    repeaty,
  };
  const [x, width] = repeatx ? [3 - 32, 99] : [3, 16];
  const [y, height] = repeaty ? [1 - 32, 99] : [1, 4];
  const copies = piece(x, y, width, height, (u, v) => pixelAt(SHEET, u % 16, v % 4));
  await expectPieces(await sceneOf(mapOf(1, 1, [layer])), [copies], AROUND);
});

test('layers and plain objects between pixels are drawn on the nearest', async () => {
  const layers = [
    { data: [1], offsetx: 2.3, offsety: -1.5 },
    { type: 'objectgroup', offsetx: 0.3, objects: [{ gid: 2, x: 8.3, y: 9.4 }] },
  ];
  await expectPieces(await sceneOf(mapOf(1, 1, layers)), [tile(1, 2, -1), tile(2, 9, 5)], AROUND);
});

test('offset, parallax, hiding and revealing', async () => {
  const layers = [
    { data: [1], offsetx: -5, parallaxx: 0.5, parallaxy: 0 },
    { data: [2], name: 'secret', visible: false, offsety: -6 },
    { data: [3], visible: false },
    { type: 'group', name: 'roof', layers: [{ data: [4] }] },
  ];
  const scene = await sceneOf(mapOf(1, 1, layers, { parallaxoriginx: 2 }));
  // The region's middle is 8, 6.
  await expectPieces(scene, [tile(1, -5 + (8 - 2) / 2, 6), tile(2, 0, -6)], {
    ...AROUND,
    parallax: true,
    hiddenLayers: new Set(['roof']),
    revealedLayers: new Set(['secret']),
  });
});

test('an opaque tile hides nothing if its layer or object lets light through', async () => {
  const layers = [
    { data: [1, 1, 1] },
    { data: [2, 0, 0], opacity: 0.25 },
    { data: [0, 2, 0], tintcolor: '#33ff0099' },
    { type: 'objectgroup', objects: [{ gid: 2, x: 8, y: 4, opacity: 0.75 }] },
  ];
  const over = (alpha, tint) => (u, v) =>
    texel(1)(u, v).map((below, k) => below + alpha * (texel(2)(u, v)[k] * (tint[k] ?? 1) - below));
  const colours = [over(0.25, []), over(0.2, [1, 0, 0.6]), over(0.75, [])];
  await expectPieces(
    await sceneOf(mapOf(3, 1, layers)),
    colours.map((colourAt, i) => piece(4 * i, 0, 4, 4, colourAt)),
  );
});

test('every blend mode', async () => {
  const row = (idAt) => BLEND_MODES.map((_, i) => idAt(i));
  const above = BLEND_MODES.map((mode, at) => ({ mode, data: row((i) => (i === at ? 2 : 0)) }));
  const unit = (id, u, v) => texel(id)(u, v).map((value) => value / 255);
  const mixed = (mode) => (u, v) =>
    composite(mode, unit(2, u, v), unit(1, u, v)).map((value) => Math.round(255 * value));
  await expectPieces(
    await sceneOf(mapOf(BLEND_MODES.length, 1, [{ data: row(() => 1) }, ...above])),
    BLEND_MODES.map((mode, i) => piece(4 * i, 0, 4, 4, mixed(mode))),
  );
});

test('shapes, text and the grid are laid over the map', async () => {
  const objects = [
    { x: 4, y: 4, width: 20, height: 20 },
    {
      x: -30,
      y: 34,
      polyline: [
        { x: 0, y: 0 },
        { x: 60, y: 0 },
      ],
    },
    { x: 36, y: 0, width: 24, height: 30, text: { text: 'H', pixelsize: 24, color: '#0000ff' } },
  ];
  const layers = [{ data: [0, 0, 0, 0] }, { type: 'objectgroup', color: '#ff0000', objects }];
  const scene = await sceneOf(mapOf(2, 2, layers, { tilewidth: 32, tileheight: 32 }));
  const [plain, ruled] = [await draw(scene), await draw(scene, { showGrid: true })];
  expectNear(pixelAt(plain, 14, 14), [255, 0, 0, 51]);
  expect(pixelAt(plain, 10, 34)[0]).toBeGreaterThan(150);
  expect(Array.from({ length: 24 }, (_, x) => pixelAt(plain, 36 + x, 10))).toContainEqual([
    0, 0, 255, 255,
  ]);
  // The line is one pixel wide, so half of it falls on each side of the cells' edge.
  expect(pixelAt(plain, 32, 50)).toEqual(CLEAR);
  expectNear(pixelAt(ruled, 32, 50), [0, 0, 0, 0.45 * 128], 3);
});

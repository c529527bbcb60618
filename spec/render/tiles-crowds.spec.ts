// Shapes among the layers, and the overviews of worlds and of crowds of objects.
import { mapOf, openFirst, paint, sceneOf, SHEET } from '../formats/tiled/support.ts';
import { draw, expectNear, pixelAt } from '../support/draw.ts';

const over = (above, alpha, below) => below.map((value, k) => value + alpha * (above[k] - value));
const [RED, BLUE] = [
  [255, 0, 0, 255],
  [0, 0, 255, 255],
];
const filled = (color, fields = {}) => ({
  type: 'objectgroup',
  color,
  objects: [{ x: -9, y: -9, width: 9999, height: 9999 }],
  ...fields,
});

test('shapes keep their place among the layers', async () => {
  const layers = [
    { data: [1, 1, 1] },
    filled('#ff0000'),
    { data: [0, 2, 0] },
    { data: [0, 0, 3], opacity: 0.5 },
    filled('#0000ff', { opacity: 0.5 }),
  ];
  const picture = await draw(await sceneOf(mapOf(3, 1, layers)));
  const texel = (id) => pixelAt(SHEET, 4 * (id - 1) + 1, 1);
  const low = over(RED, 0.2, texel(1));
  [low, texel(2), over(texel(3), 0.5, low)].forEach((below, cell) =>
    expectNear(pixelAt(picture, 4 * cell + 1, 1), over(BLUE, 0.1, below), 2),
  );
});

test('with more of such stretches than a sheet holds, the shapes are all still drawn', async () => {
  const layers = Array(20)
    .fill([filled('#ff0000', { opacity: 0.5 }), { data: [1] }])
    .flat();
  const picture = await draw(await sceneOf(mapOf(1, 1, layers)), {
    region: { x: 0, y: 0, width: 16, height: 2000 },
  });
  expectNear([pixelAt(picture, 9, 1500)[3]], [255 * (1 - 0.9 ** 20)], 5);
});

/** Tile 1 is half dark red and half black, and tile 2 is blue. */
const TWO = paint(8, 4, (x, y) => (x < 4 ? [y < 2 ? 200 : 0, 0, 0, 255] : [0, 0, 90, 255]));
const MEANS = [
  [100, 0, 0, 255],
  [0, 0, 90, 255],
];

test('far out, a world of small maps shows the mean colour of each cell, with no seam', async () => {
  // Not a whole number of blocks, so that each map has an empty rim. The left half of each is red.
  const side = 40;
  const room = mapOf(side, side, [
    { data: Array.from({ length: side ** 2 }, (_, i) => (i % side < 20 ? 1 : 2)) },
  ]);
  const maps = Array.from({ length: 169 }, (_, i) => ({
    fileName: 'room.tmj',
    x: 160 * (i % 13),
    y: 160 * Math.floor(i / 13),
  }));
  const { scene } = await openFirst({ 'all.world': { maps }, 'room.tmj': room, 'sheet.png': TWO });
  // Two pixels a cell: tile by tile, the rows would be red and black in turn.
  const near = await draw(scene, {
    size: { width: 160, height: 8 },
    region: { x: 0, y: 0, width: 320, height: 16 },
  });
  expectNear(near.pixels, paint(160, 8, (x) => MEANS[Math.floor(x / 40) % 2]).pixels);
  const far = await draw(scene, { size: { width: 130, height: 130 } });
  expectNear(far.pixels, paint(130, 130, (x) => MEANS[Math.floor(x / 5) % 2]).pixels);
});

describe('a crowd of objects', () => {
  const side = 160;
  const crowd = (fields) =>
    Array.from({ length: side ** 2 }, (_, i) => ({
      x: 4 * (i % side),
      y: 4 * Math.floor(i / side),
      ...fields(i % side),
    }));
  const shot = {
    size: { width: 40, height: 40 },
    region: { x: 0, y: 0, width: 1280, height: 1280 },
  };
  const open = async (objects) => {
    const map = mapOf(1, 1, [{ type: 'objectgroup', color: '#ff0000', objects }]);
    return (await openFirst({ 'map.tmj': map, 'sheet.png': TWO })).scene;
  };

  test('of tiles has their mean colours far out, and a large one is still itself', async () => {
    const large = { gid: 2, x: 800, y: 1200, width: 400, height: 400 };
    const picture = await draw(
      await open([...crowd((column) => ({ gid: column < 80 ? 1 : 2 })), large]),
      shot,
    );
    expectNear(pixelAt(picture, 5, 10), MEANS[0], 8);
    expectNear(pixelAt(picture, 15, 10), MEANS[1], 8);
    expect([pixelAt(picture, 30, 30), pixelAt(picture, 30, 10)]).toEqual([MEANS[1], [0, 0, 0, 0]]);
  });

  test('of shapes is dots in between, and a wash of its colour far out', async () => {
    const scene = await open(crowd(() => ({ width: 4, height: 4 })));
    const between = await draw(scene, { region: { x: 0, y: 0, width: 40, height: 40 } });
    for (const picture of [between, await draw(scene, shot)])
      expectNear(pixelAt(picture, 10, 10), [255, 0, 0, 0.7 * 255], 16);
  });
});

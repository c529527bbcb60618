import fc from 'fast-check';
import { artLevels, levelFor } from '../../../app/scene/tiles/art-levels.ts';
import { CellBlocks } from '../../../app/scene/tiles/cell-blocks.ts';
import { sharedBox } from '../../../app/scene/tiles/shared-box.ts';
import { SpriteLister } from '../../../app/scene/tiles/sprites.ts';
import { artAt } from '../../../app/scene/tiles/tile-map.ts';
import {
  FLIP_DIAGONAL,
  FLIP_X,
  mapOf,
  paint,
  sceneOf,
  tileset,
  TURN_120,
} from '../../formats/tiled/support.ts';

function cornersIn(scene, region = scene.bounds) {
  const found = [];
  new SpriteLister(scene).list(scene.layers[0], region, 0, (corners) => found.push([...corners]));
  return found;
}

test('blocks give back the cells that were set, in row order', () => {
  const place = fc.integer({ min: -40, max: 40 });
  const rows = fc.array(fc.tuple(place, place, fc.uint32Array({ min: 1, maxLength: 40 })));
  fc.assert(
    fc.property(rows, place, place, (all, left, top) => {
      const [blocks, model] = [new CellBlocks(), new Map()];
      for (const [x, y, cells] of all) {
        blocks.setRow(x, y, cells, 0, cells.length);
        cells.forEach((cell, i) => model.set(`${x + i},${y}`, [x + i, y, cell]));
      }
      const visited = [];
      blocks.forEach({ left, top, right: left + 30, bottom: top + 30 }, (...cell) =>
        visited.push(cell),
      );
      const inside = [...model.values()].filter(
        ([x, y]) => x >= left && x <= left + 30 && y >= top && y <= top + 30,
      );
      expect(visited.join(' ')).toBe(inside.sort((a, b) => a[1] - b[1] || a[0] - b[0]).join(' '));
      expect(blocks.count).toBe(model.size);
    }),
  );
});

test('only the tiles in a region are listed, however large the map', async () => {
  const scene = await sceneOf(mapOf(200, 200, [{ data: Array(40_000).fill(1) }]));
  expect(cornersIn(scene, { x: 401, y: 402, width: 10, height: 5 })).toHaveLength(3 * 2);
});

test.each([
  [FLIP_DIAGONAL, 60],
  [TURN_120, 120],
  [FLIP_DIAGONAL + TURN_120, 180],
])('on a hexagonal map, the flags %d turn a tile by %d degrees', async (flags, degrees) => {
  const map = mapOf(1, 1, [{ data: [1 + flags] }], { orientation: 'hexagonal', hexsidelength: 2 });
  const [[x, y]] = cornersIn(await sceneOf(map));
  const angle = ((degrees - 135) * Math.PI) / 180;
  expect(x).toBeCloseTo(2 + Math.sqrt(8) * Math.cos(angle));
  expect(y).toBeCloseTo(2 + Math.sqrt(8) * Math.sin(angle));
});

test.each([
  [0, 10],
  [0.1, 10],
  [0.101, 11],
  [0.15, 11],
  [0.151, 10],
  [150.12, 11],
])('at %d s an animation shows art %d', (seconds, art) => {
  const frames = [
    { art: 10, milliseconds: 100 },
    { art: 11, milliseconds: 50 },
  ];
  expect(artAt({ art: 0, frames }, seconds)).toBe(art);
});

test("smaller levels are means of premultiplied texels, with none of a neighbour's", () => {
  const colours = [
    [0, 255, 0, 255],
    [200, 0, 0, 255],
    [0, 0, 255, 0],
    [0, 255, 0, 255],
  ];
  const image = paint(4, 1, (x) => colours[x]);
  const levels = artLevels({ image, x: 1, y: 0, width: 2, height: 1 });
  expect(levels.map(({ pixels }) => [...pixels])).toEqual([
    [200, 0, 0, 255, 0, 0, 0, 0],
    [100, 0, 0, 128],
  ]);
  expect([1, 2, 2.1, 4, 4.1, 99].map((texels) => levelFor(texels, 4))).toEqual([0, 0, 1, 1, 2, 3]);
});

test('tiles share a box unless they differ, or are turned out of it', async () => {
  const tilesets = [
    tileset({ tilewidth: 8, tileoffset: { x: 1, y: 2 } }),
    tileset({ firstgid: 3, tilewidth: 8 }),
    tileset({ firstgid: 5, tileoffset: { x: 1, y: 2 } }),
  ];
  const layers = [2 + FLIP_X, 2 + FLIP_DIAGONAL, 3, 5].map((id) => ({ data: [1, id] }));
  const scene = await sceneOf(mapOf(2, 1, layers, { tilesets }));
  const [shared, ...others] = scene.layers.map((layer) => sharedBox(scene, layer));
  expect(shared).toEqual({ x: 1, y: -2, width: 8, height: 4, numbers: [1, 2] });
  expect(others).toEqual([undefined, undefined, undefined]);
});

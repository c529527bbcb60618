import fc from 'fast-check';
import { seededRandom } from '../../../app/core/random.ts';
import { defaultView } from '../../../app/core/view.ts';
import { ObjectFinder } from '../../../app/scene/tiles/object-index.ts';
import { searchObjects } from '../../../app/scene/tiles/object-search.ts';
import { idOf, labelOf } from '../../../app/scene/tiles/objects.ts';
import { pick } from '../../../app/scene/tiles/picking.ts';
import { arraysOf } from '../../../app/scene/tiles/tile-map.ts';
import { mapOf, openFirst, sceneOf, tileset, tmx } from '../../formats/tiled/support.ts';

const layerOf = (objects, fields = {}) => ({ type: 'objectgroup', objects, ...fields });
const bytesOf = ({ layers }) =>
  layers.flatMap(arraysOf).reduce((sum, { byteLength }) => sum + byteLength, 0);

describe('among 2,000 objects, which are read in batches', () => {
  const random = seededRandom(5);
  const whole = (most) => Math.floor(most * random());
  const objects = Array.from({ length: 2000 }, (_, i) => ({
    id: i + 1,
    name: i % 7 ? `é ${i}` : '}]\\',
    x: i === 9 ? 1e9 : whole(900),
    y: whole(900),
    width: 1 + whole(i % 50 ? 20 : 600),
    height: 1 + whole(20),
    visible: i % 11 > 0,
    properties: i % 3 ? undefined : [{ name: 'data', value: 'x'.repeat(300) }],
  }));
  const map = mapOf(1, 1, [layerOf(objects), layerOf(objects.slice(0, 300))]);
  const commented = `<!-- ${'<object id="9"/>'.repeat(300)} --><object id="700"`;

  test.each([
    ['map.tmx', tmx(map)],
    ['commented.tmx', tmx(map).replace('<object id="700"', commented)],
    ['map.tmj', JSON.stringify(map, null, 1)],
  ])('%s loses none', async (name, text) => {
    const { scene } = await openFirst({ [name]: text });
    const [{ objects: table }, { objects: second }] = scene.layers;
    expect([table.count, second.count]).toEqual([2000, 300]);
    expect(objects.map((_, row) => [idOf(table, row), labelOf(table, row).name])).toEqual(
      objects.map((each) => [each.id, each.name]),
    );
    expect(bytesOf(scene) / 2300).toBeLessThanOrEqual(64);
  });

  test('the index finds what a look at each would, from the top of the map down', async () => {
    const scene = await sceneOf(map);
    const finder = new ObjectFinder(scene);
    const [place, side] = [fc.integer({ min: -50, max: 950 }), fc.integer({ min: 1, max: 400 })];
    fc.assert(
      fc.property(fc.record({ x: place, y: place, width: side, height: side }), (region) => {
        const meets = (each, axis, size) =>
          each[axis] < region[axis] + region[size] && each[axis] + each[size] > region[axis];
        const right = objects.filter(
          (each) => each.visible && meets(each, 'x', 'width') && meets(each, 'y', 'height'),
        );
        const found = [];
        finder.find(scene.layers[0], region, { kinds: 'all' }, (row) => found.push(row + 1));
        expect(found).toEqual(right.sort((a, b) => a.y - b.y).map(({ id }) => id));
      }),
    );
  });
});

test('a small layer takes the memory of its own blocks', async () => {
  const layers = Array(50).fill({ data: Array(64).fill(1) });
  expect(bytesOf(await sceneOf(mapOf(8, 8, layers)))).toBe(50 * 16 * 16 * 4);
});

describe('a level', () => {
  const corners = [
    [0, 0],
    [40, 0],
    [0, 40],
  ].map(([x, y]) => ({ x, y }));
  const objects = [
    { id: 1, name: 'Key', gid: 2, x: 10, y: 14, properties: [{ name: 'opens', value: 'Door' }] },
    { id: 2, name: 'Door (a+b)', type: 'Exit', x: 100, y: 0, width: 40, height: 10, rotation: 90 },
    { id: 3, ellipse: true, x: 0, y: 100, width: 80, height: 80 },
    { id: 4, x: 100, y: 100, polygon: corners },
    { id: 5, x: 200, y: 100, polyline: corners },
    { id: 6, point: true, x: 200, y: 50 },
    { id: 7, name: 'ÉTÉ', x: 0, y: 0, width: 50, height: 50 },
    { id: 8, x: 10, y: 10, width: 2, height: 2, visible: false },
  ];
  const layers = [{ data: Array(16).fill(1) }, layerOf(objects, { draworder: 'index' })];
  const tilesets = [tileset({ tiles: [{ id: 1, type: 'Pickup' }] })];
  let scene;
  beforeAll(async () => (scene = await sceneOf(mapOf(4, 4, layers, { tilesets }))));
  const nameOf = (item) =>
    item.is === 'object' ? item.row + 1 : `cell ${item.column} ${item.line}`;
  const pickAt = (at, changes = {}) =>
    pick(scene, { ...defaultView([{ kind: 'flat' }]), ...changes }, at, 1);

  test.each([
    [[95, 30], [2]],
    [[130, 5], []],
    [[40, 140], [3]],
    [[3, 103], []],
    [[110, 110], [4]],
    [[135, 135], []],
    [[220, 102], [5]],
    [[208, 112], []],
    [[199, 130], []],
    [[203, 32], [6]],
    [[200, 62], []],
  ])('at %j has the objects %j', (at, ids) => expect(pickAt(at).items.map(nameOf)).toEqual(ids));

  test('a click takes the smallest object, lists the rest, and leaves out what is hidden', () => {
    const { items, best } = pickAt([11, 11]);
    expect([items.map(nameOf), nameOf(best)]).toEqual([[7, 1, 'cell 2 2'], 1]);
    expect(nameOf(pickAt([11, 11], { hiddenLayers: new Set(['/layer 1']) }).best)).toBe('cell 2 2');
  });

  test.each([
    ['', [1, 2, 3, 4, 5, 6, 7, 8]],
    ['door', [2, 1]],
    [' exit  DOOR', [2]],
    ['(a+b', [2]],
    ['été', [7]],
    ['pickup', [1]],
    ['#8', [8]],
    ['key exit', []],
  ])('a search for %j finds %j', (query, ids) => {
    const matches = searchObjects(scene, query);
    expect(Array.from({ length: matches.count }, (_, i) => nameOf(matches.at(i)))).toEqual(ids);
  });
});

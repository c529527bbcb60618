import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { seededRandom } from '../../../app/core/random.ts';
import { ObjectPlacer } from '../../../app/scene/tiles/object-placer.ts';
import { cellOf } from '../../../app/scene/tiles/objects.ts';
import { tileOf } from '../../../app/scene/tiles/tile-map.ts';
import { Cell } from '../../../app/scene/tiles/cell-blocks.ts';
import {
  base64,
  FLIP_DIAGONAL,
  FLIP_X,
  FLIP_Y,
  folderOf,
  mapOf,
  openFirst,
  sceneOf,
  SHEET,
  templateXml,
  tileset,
  tilesetXml,
  tmx,
  TURN_120,
} from './support.ts';

/** The global id that a cell came from, in a map whose one tileset starts at 1. */
const idOf = (scene, cell) => cell && ((cell & ~Cell.NUMBER) >>> 0) + tileOf(scene, cell).id + 1;

const idsIn = (scene, width, height, left = 0, top = 0) =>
  Uint32Array.from({ length: width * height }, (_, i) =>
    idOf(scene, scene.layers[0].cells.at(left + (i % width), top + Math.floor(i / width))),
  );

function randomIds(count) {
  const random = seededRandom(count);
  const flags = [0, FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120, 15 * TURN_120];
  return Array.from({ length: count }, () => {
    const id = Math.floor(5 * random());
    return id && id + flags[Math.floor(flags.length * random())];
  });
}

const expectSameIds = (actual, expected) =>
  expect(actual.findIndex((id, i) => id !== expected[i])).toBe(-1);

const ENCODINGS = {
  plain: (data) => ({ data }),
  ...Object.fromEntries(
    ['', 'zlib', 'gzip', 'zstd'].map((compression) => [
      `base64 ${compression}`,
      (ids) => ({ encoding: 'base64', compression, data: base64(ids, compression) }),
    ]),
  ),
};
const SAVERS = {
  'map.tmx': tmx,
  // Tiled escapes slashes.
  'map.tmj': (map) => JSON.stringify(map, null, 1).replaceAll('/', '\\/'),
};

describe.each(Object.keys(SAVERS))('%s', (name) => {
  const open = async (map) => (await openFirst({ [name]: SAVERS[name](map) })).scene;

  // The parser reads the smaller itself. The larger is lifted out, and decoded in several runs.
  describe.each([
    [3, 2],
    [301, 230],
  ])('of %dx%d cells', (width, height) => {
    const ids = randomIds(width * height);
    test.each(Object.keys(ENCODINGS))('in %s', async (encoding) => {
      const scene = await open(mapOf(width, height, [ENCODINGS[encoding](ids)]));
      expectSameIds(idsIn(scene, width, height), ids);
      expect(scene.layers[0].cells.count).toBe(ids.filter(Boolean).length);
    });
  });

  test.each(Object.keys(ENCODINGS))('infinite, with a negative chunk in %s', async (encoding) => {
    const ids = randomIds(256);
    const { data, ...format } = ENCODINGS[encoding](ids);
    const chunks = [-32, 16].map((x) => ({ x, y: -16, width: 16, height: 16, data }));
    const scene = await open(mapOf(9, 9, [{ ...format, chunks }], { infinite: true }));
    for (const x of [-32, 16]) expectSameIds(idsIn(scene, 16, 16, x, -16), ids);
    expect(scene.bounds).toEqual({ x: -128, y: -64, width: 256, height: 64 });
  });

  test('groups pass down offset, opacity, tint, parallax and visibility', async () => {
    const style = { offsetx: 3, opacity: 0.5, tintcolor: '#ff0033', parallaxy: 0.5 };
    const inner = {
      type: 'group',
      name: 'inner',
      visible: false,
      layers: [{ ...style, data: [1] }],
    };
    const scene = await open(
      mapOf(1, 1, [{ type: 'group', name: 'outer', ...style, layers: [inner] }]),
    );
    expect(scene.layers).toMatchObject([
      {
        groups: ['outer', 'inner'],
        visible: false,
        offset: [6, 0],
        parallax: [1, 0.25],
        colour: [1, 0, expect.closeTo(0.04), 0.25],
      },
    ]);
  });

  test('shapes and text keep their kind, place and style', async () => {
    const line = [
      { x: 0, y: 0 },
      { x: 2.5, y: -3 },
    ];
    const kinds = [
      {},
      { ellipse: true },
      { capsule: true },
      { point: true },
      { polygon: line },
      { polyline: line },
      { text: { text: 'Été', halign: 'right', bold: true } },
      { visible: false },
    ];
    const objects = kinds.map((kind, y) => ({ x: 7, y, width: 5, height: 6, ...kind }));
    const scene = await open(mapOf(1, 1, [{ type: 'objectgroup', objects }]));
    const [[layer], placer] = [scene.layers, new ObjectPlacer(scene)];
    const shapes = Array.from(layer.index.rows, (row) => placer.place(layer, row));
    expect(shapes.map(({ kind }) => kind).join()).toBe(
      'rectangle,ellipse,capsule,point,polygon,polyline,text',
    );
    expect(shapes[5].points).toEqual([0, 0, 2.5, -3]);
    expect([...placer.transform.slice(4)]).toEqual([7, 6]);
    expect(shapes[6]).toMatchObject({ align: [1, 0], text: { text: 'Été', bold: true } });
  });
});

test('cells as XML elements', async () => {
  const ids = randomIds(12);
  expectSameIds(idsIn(await sceneOf(mapOf(4, 3, [{ encoding: 'xml', data: ids }])), 4, 3), ids);
});

test('base64 that is wrapped into lines', async () => {
  const ids = randomIds(150 * 150);
  const data = base64(ids).replace(/.{75}/g, '$&\r\n  ');
  const scene = await sceneOf(mapOf(150, 150, [{ encoding: 'base64', data }]));
  expectSameIds(idsIn(scene, 150, 150), ids);
});

describe.each(Object.keys(SAVERS))('%s with files of either syntax', (name) => {
  const set = tileset({ firstgid: undefined, image: '../sheet.png' });
  test.each([
    ['XML', 'XML'],
    ['XML', 'JSON'],
    ['JSON', 'XML'],
    ['JSON', 'JSON'],
  ])('a tileset in %s and a template in %s', async (setSyntax, templateSyntax) => {
    const template = {
      tileset: { firstgid: 10, source: '../sets/tiles' },
      object: { gid: 12, width: 8, height: 6 },
    };
    const objects = [{ template: 'kinds/crate', x: 1, y: 9, width: 2 }];
    const map = mapOf(1, 1, [{ data: [2] }, { type: 'objectgroup', objects }], {
      tilesets: [{ firstgid: 1, source: 'sets/tiles' }],
    });
    const { scene, companions } = await openFirst({
      [name]: SAVERS[name](map),
      'sets/tiles': setSyntax === 'XML' ? tilesetXml(set) : set,
      'kinds/crate': templateSyntax === 'XML' ? templateXml(template) : template,
    });
    const placer = new ObjectPlacer(scene);
    placer.place(scene.layers[1], 0);
    const [cell, { corners }] = [cellOf(scene.layers[1].objects, 0), placer];
    expect([idsIn(scene, 1, 1)[0], idOf(scene, cell)]).toEqual([2, 3]);
    expect([...corners]).toEqual([1, 3, 3, 3, 1, 9, 3, 9]);
    expect(companions.map((path) => basename(path)).sort()).toEqual([
      'crate',
      'sheet.png',
      'tiles',
    ]);
  });
});

test('an image inside the map', async () => {
  const png = readFileSync(join(await folderOf({}), 'sheet.png')).toString('base64');
  const image = `<image format="png"><data encoding="base64">${png}</data></image>`;
  const text = tmx(mapOf(1, 1, [{ data: [1] }])).replace(/<image.*<\/image>/, image);
  const { scene } = await openFirst({ 'map.tmx': text });
  expect([...scene.arts[0].image.pixels]).toEqual([...SHEET.pixels]);
});

test('a world places maps by list and by pattern', async () => {
  const map = tmx(mapOf(2, 1, [{ data: [1, 2] }]));
  const world = {
    maps: [{ fileName: 'town.tmx', x: -20, y: 5 }],
    patterns: [{ regexp: 'part-(\\d+)-(\\d+)\\.tmx', multiplierX: 8, multiplierY: 4, offsetX: 1 }],
  };
  const { scene } = await openFirst({ 'all.world': world, 'town.tmx': map, 'part-2-3.tmx': map });
  expect(scene.layers).toMatchObject([
    { groups: ['town.tmx'], offset: [-20, 5] },
    { groups: ['part-2-3.tmx'], offset: [17, 12] },
  ]);
  expect(scene.bounds).toEqual({ x: -20, y: 5, width: 45, height: 11 });
});

test.each([
  ['orthogonal', {}, [24, 8]],
  ['isometric', {}, [20, 10]],
  ['isometric', { tilewidth: 9, tileheight: 5 }, [22, 12]],
  ['staggered', {}, [28, 6]],
  ['hexagonal', { staggeraxis: 'x', hexsidelength: 4 }, [20, 10]],
  ['oblique', { skewx: 3, skewy: 1 }, [30, 11]],
])('the size of a map of 3x2 that is %s, %j', async (orientation, settings, size) => {
  const { bounds } = await sceneOf(mapOf(3, 2, [], { orientation, tilewidth: 8, ...settings }));
  expect([bounds.width, bounds.height]).toEqual(size);
});

test("every layer's offset makes room, and an image's size makes none", async () => {
  const layers = [
    { type: 'objectgroup', objects: [], offsetx: -2.5, visible: false },
    { type: 'imagelayer', image: 'sheet.png', offsety: 3 },
  ];
  expect((await sceneOf(mapOf(1, 1, layers))).bounds).toEqual({ x: -3, y: 0, width: 7, height: 7 });
});

describe('the same map, saved another way', () => {
  const ids = randomIds(100);
  const withImage = (image) => mapOf(10, 10, [{ data: ids }], { tilesets: [tileset({ image })] });
  const xml = tmx(withImage('sheet.png'));
  const json = JSON.stringify(withImage('sheet.png'), null, 2);
  const oldData = `<!-- <data encoding="csv">${'1,'.repeat(200)} -->`;
  test.each([
    ['a byte-order mark', { 'map.tmx': `\ufeff${xml}` }],
    ['a byte-order mark on JSON', { 'map.tmj': `\ufeff${json}` }],
    ['CRLF', { 'map.tmx': xml.replaceAll('\n', '\r\n') }],
    ['CRLF in JSON', { 'map.json': json.replaceAll('\n', '\r\n') }],
    ['upper case', { 'MAP.TMX': tmx(withImage('SHEET.PNG')), 'SHEET.PNG': SHEET }],
    [
      'spaces and accents',
      { 'côte 1.tmx': tmx(withImage('été à/b c.png')), 'été à/b c.png': SHEET },
    ],
    ['backslashes', { 'map.tmx': tmx(withImage('art\\tiles.png')), 'art/tiles.png': SHEET }],
    ['comments', { 'map.tmx': xml.replace('<layer', `${oldData}<layer`) }],
    ['a comment among the cells', { 'map.tmx': xml.replace('\n</data>', '<!-- end --></data>') }],
    [
      'a comment after the first cells',
      { 'map.tmx': xml.replace(/(,\d+){3}\n/, '<!-- 3 more -->$&') },
    ],
    ['a doctype', { 'map.tmx': xml.replace('<map', '<!DOCTYPE map SYSTEM "map.dtd"><map') }],
    ['other attribute order', { 'map.tmx': xml.replace(/ (\w+="\w+") (\w+="\w+")/g, ' $2 $1') }],
    ['single quotes', { 'map.tmx': xml.replaceAll('"', "'") }],
  ])('%s', async (_, files) => {
    expectSameIds(idsIn((await openFirst(files)).scene, 10, 10), ids);
  });
});

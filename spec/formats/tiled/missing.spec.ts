// What Tiled opens, vitrail opens: the rest is drawn, what is missing is marked, and a note says so.
import { basename } from 'node:path';
import { formOf, labelOf, NUMBER } from '../../../app/scene/tiles/objects.ts';
import { tileOf } from '../../../app/scene/tiles/tile-map.ts';
import { draw, pixelAt } from '../../support/draw.ts';
import { mapOf, openFirst, SHEET, templateXml, tileset, tmx } from './support.ts';

const ground = (layer, settings = {}) => mapOf(2, 1, [{ data: [1, 2], ...layer }], settings);
/** Tile 1 is sound, and tile 2 comes from a tileset with these fields. */
const second = (fields) =>
  ground({}, { tilesets: [tileset(), tileset({ firstgid: 2, name: 'other', ...fields })] });
const tileAt = (scene, x) => tileOf(scene, scene.layers[0].cells.at(x, 0));

describe.each([
  ['map.tmx', tmx],
  ['map.tmj', JSON.stringify],
])('%s', (name, save) => {
  const open = (map, files = {}) => openFirst({ [name]: save(map), ...files });

  test.each([
    ['a missing image', second({ image: 'art/gone.png' }), /image "art\/gone.png": no such file/],
    ['an image that is none', second({ image: name }), /cannot be read as an image/],
    ['a missing tileset', second({ source: 'gone.tsx' }), /tileset "gone.tsx": no such file/],
    ['a map as a tileset', second({ source: name }), /it is a Tiled map, not a tileset/],
    ['an id past its set', ground({ data: [1, 5] }), /tileset "sheet" has no tile 4;/],
    [
      'an id before any set',
      ground({ data: [3, 2] }, { tilesets: [tileset({ firstgid: 3 })] }),
      /no tileset has the tile id 2;/,
    ],
    [
      'a gap in a collection',
      second({ image: undefined, tiles: [{ id: 1, image: 'sheet.png' }] }),
      /"other" has no tile 0;/,
    ],
    [
      'a part outside its image',
      second({ image: undefined, tiles: [{ id: 0, image: 'sheet.png', x: 16 }] }),
      /"other" has no tile 0;/,
    ],
  ])('marks the tiles of %s', async (_, map, note) => {
    const { scene, notes } = await open(map);
    expect(notes).toEqual([expect.stringMatching(note)]);
    expect([0, 1].map((x) => !!tileAt(scene, x).isMissing)).toEqual([false, true]);
  });

  test('a frame past its set is a marker, and an unused tileset is only a note', async () => {
    const animation = [0, 9].map((tileid) => ({ tileid, duration: 1 }));
    const tilesets = [tileset({ tiles: [{ id: 0, animation }] }), { firstgid: 50, source: 'b' }];
    const { scene, notes, companions } = await open(ground({}, { tilesets }));
    expect(notes).toEqual([
      expect.stringMatching(/tileset "b": no such/),
      expect.stringMatching(/no tile 9/),
    ]);
    expect(pixelAt(scene.arts[tileAt(scene, 0).frames[1].art].image, 0, 0)).toEqual([
      255, 0, 0, 255,
    ]);
    expect(companions.map((path) => basename(path))).toContain('b');
  });

  test('an image layer and a template that are gone leave the rest', async () => {
    const objects = [{ template: 'gone.tx', name: 'door', x: 5 }];
    const layers = [
      { type: 'imagelayer', image: 'gone.png' },
      { type: 'objectgroup', objects },
    ];
    const { scene, notes } = await open(mapOf(1, 1, layers));
    expect(notes).toEqual([
      expect.stringMatching(/"gone.png"/),
      expect.stringMatching(/"gone.tx"/),
    ]);
    expect(scene.layers[0]).toMatchObject({ art: undefined, missing: { width: 4, height: 4 } });
    expect(formOf(scene.layers[1].objects, 0).kind).toBe('missing');
    expect(labelOf(scene.layers[1].objects, 0).name).toBe('door');
  });

  test('settings that make no sense have their defaults, as in Tiled', async () => {
    const odd = { type: 'objectgroup', color: 'mauve', opacity: '', draworder: 'any' };
    const layers = [
      { data: [1], tintcolor: '#f00' },
      { ...odd, objects: [{ x: '1,5', y: 2 }] },
    ];
    const { scene, notes } = await open(
      mapOf(1, 1, layers, { renderorder: 'spiral', backgroundcolor: '' }),
    );
    expect(scene.layers.map(({ colour }) => colour.join())).toEqual(['1,0,0,1', '1,1,1,1']);
    expect(scene.layers[1].objects.numbers[NUMBER.y]).toBe(2);
    expect(notes).toEqual([
      expect.stringMatching(/"layer 1" has objects with numbers that cannot be read/),
    ]);
  });

  test("an object has its template's properties, under its own", async () => {
    const properties = (values) =>
      Object.entries(values).map(([key, value]) => ({ name: key, value }));
    const object = {
      name: 'chest',
      type: 'Loot',
      properties: properties({ gold: 1, locked: 'true' }),
    };
    const objects = [{ template: 'kind.tx', properties: properties({ gold: 9 }) }];
    const { scene } = await open(mapOf(1, 1, [{ type: 'objectgroup', objects }]), {
      'kind.tx': templateXml({ object }),
    });
    expect(labelOf(scene.layers[0].objects, 0)).toEqual({
      name: 'chest',
      className: 'Loot',
      template: 'kind.tx',
      properties: properties({ gold: '9', locked: 'true' }),
    });
  });
});

test('a marker fills its cell, and the other cells are untouched', async () => {
  const map = ground({ data: [1, 77] }, { tilewidth: 8, tileheight: 8 });
  const picture = await draw((await openFirst({ 'map.tmj': map })).scene);
  expect(pixelAt(picture, 1, 5)).toEqual(pixelAt(SHEET, 1, 1));
  for (const [x, y] of [
    [8, 3],
    [15, 3],
    [10, 2],
    [13, 2],
  ])
    expect(pixelAt(picture, x, y)).toEqual([255, 0, 0, 255]);
  expect(pixelAt(picture, 11, 1)).toEqual([0, 0, 0, 128]);
});

test('a world keeps the place of a map that is gone or broken', async () => {
  const maps = ['a', 'gone', 'broken', 'a'].map((name, i) => ({
    fileName: `${name}.tmj`,
    x: 8 * i,
    width: 8,
    height: 4,
  }));
  const { scene, notes } = await openFirst({
    'all.world': { maps },
    'a.tmj': ground({}),
    'broken.tmj': '{',
  });
  expect(notes).toEqual([
    expect.stringMatching(/map "gone.tmj": no such/),
    expect.stringMatching(/map "broken.tmj": its JSON/),
  ]);
  expect(scene.layers.map(({ map, offset }) => [map, offset[0]])).toEqual([
    [0, 0],
    [3, 24],
  ]);
  expect(scene.maps[1]).toMatchObject({ bounds: { x: 8, y: 0, width: 8, height: 4 } });
  expect(scene.maps.map(({ settings }) => !!settings)).toEqual([true, false, false, true]);
  // Its maps embed the same tileset, whose tiles are kept once.
  expect([scene.tiles.length, scene.arts.length]).toEqual([2, 2]);
});

test('a hundred faults make a short list', async () => {
  const tiles = Array.from({ length: 100 }, (_, id) => ({ id, image: `${id}.png` }));
  const map = mapOf(100, 1, [{ data: tiles.map(({ id }) => id + 1) }], {
    tilesets: [tileset({ image: undefined, tiles })],
  });
  const { notes } = await openFirst({ 'map.tmj': map });
  expect([notes.length, notes.at(-1)]).toEqual([21, 'and 80 more such faults']);
});

test('JSON from before Tiled 1.2 has its tiles and properties by key', async () => {
  const tiles = { 1: { animation: [{ tileid: 3, duration: 70 }] } };
  const tilesets = [
    tileset({ tiles, tileproperties: { 0: { solid: true } }, transparentcolor: null }),
  ];
  const map = ground(
    { data: ['1', '2'], properties: { depth: 2 }, compression: null },
    { tilesets, properties: { music: 'a.ogg' } },
  );
  const { scene, notes } = await openFirst({ 'map.json': { ...map, type: undefined } });
  expect(notes).toEqual([]);
  expect(tileAt(scene, 0).properties).toEqual([{ name: 'solid', value: 'true' }]);
  expect(scene.arts[tileAt(scene, 1).frames[0].art].x).toBe(12);
  expect(scene.layers[0].properties).toEqual([{ name: 'depth', value: '2' }]);
  expect(scene.maps[0].properties).toEqual([{ name: 'music', value: 'a.ogg' }]);
});

test.each([
  ['no data', '', 0],
  ['empty data', '<data encoding="csv">\n</data>', 0],
  ['too few elements', '<data><tile gid="1"/></data>', 1],
])('an XML layer with %s has empty cells', async (_, data, count) => {
  const { scene } = await openFirst({
    'map.tmx': tmx(ground({})).replace(/<data.*<\/data>/s, data),
  });
  expect(scene.layers[0].cells.count).toBe(count);
});

test('classes, lists and links are the same rows from XML and from JSON', async () => {
  const xml = `<properties>
    <property name="stats" type="class"><properties><property name="hp" type="int" value="3"/></properties></property>
    <property name="drops" type="list"><item value="key"/></property>
    <property name="exit" type="object" value="7"/><property name="say">two\nlines</property></properties>`;
  const properties = [
    { name: 'stats', type: 'class', value: { hp: 3 } },
    { name: 'drops', type: 'list', value: [{ type: 'string', value: 'key' }] },
    { name: 'exit', type: 'object', value: 7 },
    { name: 'say', value: 'two\nlines' },
  ];
  for (const files of [
    { 'a.tmx': tmx(ground({})).replace('<layer', `${xml}<layer`) },
    { 'a.tmj': ground({}, { properties }) },
  ]) {
    const [map] = (await openFirst(files)).scene.maps;
    expect(map.properties.map(({ name, value }) => `${name}=${value}`)).toEqual([
      'stats.hp=3',
      'drops[0]=key',
      'exit=object #7',
      'say=two\nlines',
    ]);
  }
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileError } from '../../../app/core/errors.ts';
import { openScene } from '../../../app/formats/open.ts';
import { SpriteLister } from '../../../app/scene/tiles/sprites.ts';
import { fuzz } from '../../support/fuzz.ts';
import {
  base64,
  FLIP_X,
  folderOf,
  mapOf,
  openFirst,
  templateXml,
  tileset,
  tilesetXml,
  tmx,
} from './support.ts';

/** The message, after the path that it must start with. */
async function causeOf(files) {
  const error = await openFirst(files).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(FileError);
  const [path, ...cause] = error.message.split(': ');
  expect(path.endsWith(Object.keys(files)[0])).toBe(true);
  expect(error.message).not.toContain('\n');
  return cause.join(': ');
}

const ground = (layer, settings = {}) =>
  mapOf(2, 1, [{ name: 'ground', data: [1, 2], ...layer }], settings);
const withSet = (fields) => ground({}, { tilesets: [tileset(fields)] });
const packed = (ids, compression) =>
  ground({ encoding: 'base64', compression, data: base64(ids, compression) });
const tooMany = Array(10_000).fill(1);

describe.each([
  ['map.tmx', tmx],
  ['map.tmj', JSON.stringify],
])('%s names the layer', (name, save) => {
  test.each([
    ['a missing image', withSet({ image: 'gone.png' }), /image "gone.png": no such file/],
    ['an image that is none', withSet({ image: name }), /cannot be read as an image/],
    ['a missing tileset', withSet({ source: 'gone.tsx' }), /tileset "gone.tsx": no such file/],
    ['a map as its own tileset', withSet({ source: name }), /it is a Tiled map, not a tileset/],
    [
      'an id past its set',
      ground({ data: [1, 5] }),
      /tile 4 is past the end of tileset "sheet", which has 4/,
    ],
    ['an id before any set', withSet({ firstgid: 2 }), /tile id 1 is in none/],
    [
      'a gap in a collection',
      withSet({ image: undefined, tiles: [{ id: 0, image: 'sheet.png' }] }),
      /has no tile 1/,
    ],
    [
      'a part outside its image',
      withSet({ image: undefined, tiles: [{ id: 0, image: 'sheet.png', x: 16 }] }),
      /outside its image/,
    ],
    [
      'a frame past its set',
      withSet({ tiles: [{ id: 0, animation: [{ tileid: 9, duration: 1 }] }] }),
      /tile 9 is past/,
    ],
    ['too few cells', ground({ data: [1] }), /has 1 cell, and its size needs 2/],
    ['too many cells', ground({ data: tooMany }), /has 10,000 cells, and its size needs 2/],
    ['too few in base64', packed([1], ''), /has 1 cell, and/],
    ['too few in zstd', packed([1], 'zstd'), /has 1 cell, and/],
    ['part of a cell', ground({ encoding: 'base64', data: 'AQAAAAE=' }), /middle of a cell/],
    ['a negative id', ground({ data: [1, -1] }), /not a tile id/],
    ['an id past 32 bits', ground({ data: [1, 2 ** 32] }), /not a tile id/],
    ...['zlib', 'gzip', 'zstd'].flatMap((compression) => [
      [`${compression} past the layer's size`, packed(tooMany, compression), /more than 8 bytes/],
      [
        `damaged ${compression}`,
        ground({ encoding: 'base64', compression, data: base64([7, 7, 7]) }),
        /is damaged/,
      ],
    ]),
    [
      'an unknown compression',
      ground({ encoding: 'base64', compression: 'lzma' }),
      /"compression" is wrong/,
    ],
    ['an absurd size', ground({ width: 2e9, height: 2e9 }), /more than 134,217,728 cells/],
    ['an absurd place', ground({ x: 1e11 }), /too far from/],
    [
      'a missing template',
      ground({ type: 'objectgroup', objects: [{ template: 'gone.tx' }] }),
      /template "gone.tx": no such file/,
    ],
    ['a missing picture', ground({ type: 'imagelayer', image: 'gone.png' }), /image "gone.png"/],
  ])('for %s', async (_, map, cause) => {
    const message = await causeOf({ [name]: save(map) });
    expect(message).toMatch(/^layer "ground": /);
    expect(message).toMatch(cause);
  });
});

const nested = (depth) => ({ type: 'group', layers: depth ? [nested(depth - 1)] : [] });
const withEntity = (definition) =>
  tmx(ground({ name: '&it;' })).replace('<map', `<!DOCTYPE map [<!ENTITY it ${definition}>]><map`);
const long = tmx(mapOf(20, 20, [{ data: tooMany.slice(0, 400) }])).replaceAll(',', ',\n');

test.each([
  [
    'a JSON tileset',
    { 'a.json': { type: 'tileset', ...tileset() } },
    /^it is a Tiled tileset, not a map; open a map/,
  ],
  ['an old JSON tileset', { 'a.json': tileset({ tilecount: 4 }) }, /^it is a Tiled tileset/],
  [
    'an XML tileset',
    { 'a.xml': `<?xml version="1.0"?>${tilesetXml(tileset())}` },
    /^it is a Tiled tileset/,
  ],
  ['a template', { 'a.json': { type: 'template', object: {} } }, /^it is a Tiled template/],
  ['other JSON', { 'a.json': { name: 'package' } }, /not a Tiled map/],
  ['other XML', { 'a.xml': '<?xml version="1.0"?><svg/>' }, /a <svg>, not a <map>/],
  ['cut-off XML, at its true line', { 'a.tmx': long.slice(0, -3) }, /malformed.*line 404/],
  ['cut-off JSON', { 'a.tmj': JSON.stringify(ground({})).slice(0, -9) }, /JSON is cut off/],
  [
    'an entity from a file',
    { 'a.tmx': withEntity('SYSTEM "name.txt"'), 'name.txt': 'ground' },
    /&it;/,
  ],
  ['an entity from the doctype', { 'a.tmx': withEntity('"ground"') }, /&it;/],
  [
    'an unknown orientation',
    { 'a.tmj': ground({}, { orientation: 'round' }) },
    /"orientation" is wrong/,
  ],
  ['cells of no size', { 'a.tmj': ground({}, { tilewidth: 0 }) }, /"tilewidth" is wrong/],
  [
    'a flat skew',
    { 'a.tmj': ground({}, { orientation: 'oblique', skewx: 4, skewy: 4 }) },
    /no area/,
  ],
  [
    'an unused tileset that is missing',
    { 'a.tmj': mapOf(1, 1, [], { tilesets: [{ firstgid: 1, source: 'b' }] }) },
    /^tileset "b": no such/,
  ],
  ['deep groups', { 'a.tmj': mapOf(1, 1, [nested(70)]) }, /nested more than 64 deep/],
  ['deep XML', { 'a.tmx': `<map>${'<group>'.repeat(1e5)}` }, /nested too deeply/],
  ['an empty world', { 'a.world': {} }, /has no maps/],
  [
    "a world's missing map",
    { 'a.world': { maps: [{ fileName: 'b.tmx' }] } },
    /^map "b.tmx": no such/,
  ],
  [
    "a world's bad layer",
    { 'a.world': { maps: [{ fileName: 'b.tmj' }] }, 'b.tmj': ground({ data: [] }) },
    /^map "b.tmj": layer "ground"/,
  ],
  [
    'a world of too many maps',
    { 'a.world': { maps: Array(5000).fill({ fileName: 'b' }) } },
    /more than 4096 maps/,
  ],
  ['a bad pattern', { 'a.world': { patterns: [{ regexp: '(' }] } }, /not a regular expression/],
])('%s', async (_, files, cause) => expect(await causeOf(files)).toMatch(cause));

describe('damaged files open, or fail with a message', () => {
  const set = tileset({
    firstgid: undefined,
    margin: 0,
    spacing: 0,
    tileoffset: { x: 1, y: -1 },
    tiles: [{ id: 1, animation: [{ tileid: 2, duration: 90 }] }],
  });
  const template = {
    tileset: { firstgid: 1, source: 'set.tsx' },
    object: { gid: 2, width: 6, height: 5 },
  };
  const chunk = (x, data) => ({ x, y: -8, width: 8, height: 8, data });
  const ids = Array.from({ length: 64 }, (_, i) => 1 + (i % 4) + (i % 3 ? 0 : FLIP_X));
  const objects = [
    { template: 'kind.tx', x: 3, y: 4, rotation: 30 },
    { template: 'kind.tj', x: 1, y: 2 },
    { polygon: [{ x: 1, y: 2 }] },
    { text: { text: 'Hi', pixelsize: 9 } },
  ];
  const layers = [
    { chunks: [chunk(-8, ids)], opacity: 0.5 },
    ...['', 'zlib', 'zstd'].map((compression) => ({
      encoding: 'base64',
      compression,
      chunks: [chunk(16, base64(ids, compression))],
    })),
    { type: 'group', offsetx: 2, layers: [{ type: 'objectgroup', objects }] },
    { type: 'imagelayer', image: 'sheet.png', repeatx: true, tintcolor: '#102030' },
  ];
  const tilesets = [
    { firstgid: 1, source: 'set.tsx' },
    { firstgid: 3, source: 'set.tsj' },
  ];
  const map = mapOf(8, 8, layers, {
    infinite: true,
    orientation: 'hexagonal',
    hexsidelength: 2,
    tilesets,
  });
  const files = {
    'map.tmx': tmx(map),
    'map.tmj': map,
    'set.tsx': tilesetXml(set),
    'set.tsj': set,
    'kind.tx': templateXml(template),
    'kind.tj': template,
    'all.world': {
      maps: [{ fileName: 'map.tmj', x: 5, y: -7 }],
      patterns: [{ regexp: 'm(\\d+)_(\\d+)', multiplierX: 8, offsetY: 3 }],
    },
    'm1_2.tmj': ground({}),
  };

  function use({ scene }) {
    expect(Object.values(scene.bounds).every(Number.isFinite)).toBe(true);
    const lister = new SpriteLister(scene);
    for (const layer of scene.layers)
      lister.list(layer, scene.bounds, 1, (corners) => {
        if (!corners.every(Number.isFinite)) throw new Error(`corners at ${corners}`);
      });
  }

  test.each(Object.keys(files).slice(0, -1))(
    '%s',
    async (name) => {
      const folder = await folderOf(files);
      const entry = join(folder, /^(map|all)/.test(name) ? name : 'map.tmx');
      use(await openScene(entry));
      const path = join(folder, name);
      await fuzz(path, readFileSync(path), { open: () => openScene(entry), use, runs: 40 });
    },
    600_000,
  );
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileError } from '../../../app/core/errors.ts';
import { defaultView } from '../../../app/core/view.ts';
import { openScene } from '../../../app/formats/open.ts';
import { searchObjects } from '../../../app/scene/tiles/object-search.ts';
import { pick } from '../../../app/scene/tiles/picking.ts';
import { SpriteLister } from '../../../app/scene/tiles/sprites.ts';
import { describe as describeItem } from '../../../app/viewer/map/describe.ts';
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
const packed = (ids, compression) =>
  ground({ encoding: 'base64', compression, data: base64(ids, compression) });
const tooMany = Array(10_000).fill(1);

describe.each([
  ['map.tmx', tmx],
  ['map.tmj', JSON.stringify],
])('%s names the layer', (name, save) => {
  test.each([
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
  ])('for %s', async (_, map, cause) => {
    const message = await causeOf({ [name]: save(map) });
    expect(message).toMatch(/^layer "ground": /);
    expect(message).toMatch(cause);
  });
});

const nested = (depth) => ({ type: 'group', layers: depth ? [nested(depth - 1)] : [] });
const many = Array.from({ length: 600 }, (_, i) => ({ id: i + 1, x: i, name: `${i}` }));
const crowd = mapOf(1, 1, [{ type: 'objectgroup', objects: many }]);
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
    'ids that are noise',
    { 'a.tmj': mapOf(400, 400, [{ data: Array.from({ length: 160_000 }, (_, i) => 9 + i) }]) },
    /more than 131,072 different ids that name no tile/,
  ],
  [
    'a fault among many objects, at its true line',
    { 'a.tmx': tmx(crowd).replace('id="300"', 'id="300" id="1"') },
    /Duplicate attribute.*line 302/,
  ],
  ['a cut-off file of many objects', { 'a.tmx': tmx(crowd).slice(0, -3) }, /malformed.*line 602/],
  ['deep groups', { 'a.tmj': mapOf(1, 1, [nested(70)]) }, /nested more than 64 deep/],
  ['deep XML', { 'a.tmx': `<map>${'<group>'.repeat(1e5)}` }, /nested too deeply/],
  ['an empty world', { 'a.world': {} }, /has no maps/],
  [
    'a world whose only map is missing',
    { 'a.world': { maps: [{ fileName: 'b.tmx' }] } },
    /^none of its maps can be read: map "b.tmx": no such/,
  ],
  [
    "a world's bad layer",
    { 'a.world': { maps: [{ fileName: 'b.tmj' }] }, 'b.tmj': ground({ data: [] }) },
    /: map "b.tmj": layer "ground"/,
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
    'crowd.tmx': tmx(crowd),
    'crowd.tmj': crowd,
    'old.json': mapOf(2, 1, [{ data: [1, 9], properties: { a: { b: [1] } } }], {
      tilesets: [tileset({ tiles: { 0: set.tiles[0] }, tileproperties: { 1: { c: 'd' } } })],
    }),
    'm1_2.tmj': ground({}),
  };

  const VIEW = defaultView([{ kind: 'flat' }]);
  function use({ scene }) {
    expect(Object.values(scene.bounds).every(Number.isFinite)).toBe(true);
    const matches = searchObjects(scene, '1');
    const items = [matches.at(0), ...pick(scene, VIEW, [3, 3], 1).items].filter(Boolean);
    for (const item of items) expect(describeItem(scene, item).title).toBeDefined();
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
      const entry = join(folder, /^(map|all|crowd|old)/.test(name) ? name : 'map.tmx');
      use(await openScene(entry));
      const path = join(folder, name);
      const options = { open: () => openScene(entry), use, runs: 40, isOptional: entry !== path };
      await fuzz(path, readFileSync(path), options);
    },
    600_000,
  );
});

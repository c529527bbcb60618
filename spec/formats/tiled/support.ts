// Tiny maps. They are described in the shape of Tiled's JSON, and saved as JSON or as XML.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, gzipSync } from 'node:zlib';
import { seededRandom } from '../../../app/core/random.ts';
import { openScene } from '../../../app/formats/open.ts';
import { writePng } from '../../../app/formats/png.ts';
import { folderWith } from '../../support/files.ts';

export const [FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120] = [2 ** 31, 2 ** 30, 2 ** 29, 2 ** 28];

export function paint(width, height, colourAt) {
  const pixels = new Uint8Array(4 * width * height);
  for (let i = 0; i < width * height; i++)
    pixels.set(colourAt(i % width, Math.floor(i / width)), 4 * i);
  return { width, height, pixels };
}

export function opaqueNoise(width, height, seed = 1) {
  const random = seededRandom(seed);
  return paint(width, height, () => [256 * random(), 256 * random(), 256 * random(), 255]);
}

/** Four opaque tiles of 4x4, in a row. */
export const SHEET = opaqueNoise(16, 4);

/** A zstd frame of stored blocks, since Node 20 has no zstd encoder. */
function zstd(bytes) {
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58])];
  for (let at = 0; at < bytes.length; at += 99_999) {
    const [header, block] = [Buffer.alloc(3), bytes.subarray(at, at + 99_999)];
    header.writeUIntLE(8 * block.length + Number(at + block.length === bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

const PACKERS = { '': (bytes) => bytes, zlib: deflateSync, gzip: gzipSync, zstd };

export const base64 = (ids, compression = '') =>
  PACKERS[compression](Buffer.from(Uint32Array.from(ids).buffer)).toString('base64');

export const tileset = (fields = {}) => ({
  firstgid: 1,
  name: 'sheet',
  image: 'sheet.png',
  tilewidth: 4,
  tileheight: 4,
  ...fields,
});

/** A layer with no type holds tiles, and has the map's size. */
export function mapOf(width, height, layers, settings = {}) {
  const complete = (layer, index) => ({
    name: `layer ${index}`,
    ...(layer.type ? {} : { type: 'tilelayer', width, height }),
    ...layer,
    ...(layer.layers && { layers: layer.layers.map(complete) }),
  });
  const grid = { orientation: 'orthogonal', width, height, tilewidth: 4, tileheight: 4 };
  return { type: 'map', ...grid, tilesets: [tileset()], ...settings, layers: layers.map(complete) };
}

function element(name, fields, ...children) {
  const attributes = Object.entries(fields)
    .filter(([, value]) => value !== undefined && typeof value !== 'object')
    .map(([key, value]) => ` ${key}="${typeof value === 'boolean' ? Number(value) : value}"`);
  return `<${name}${attributes.join('')}>${children.flat().filter(Boolean).join('\n')}</${name}>`;
}

const imageXml = (source, trans) => source && element('image', { source, trans });

const propertiesXml = (list) =>
  list && element('properties', {}, ...list.map((each) => element('property', each)));

const tileXml = ({ image, animation, ...tile }) =>
  element(
    'tile',
    tile,
    propertiesXml(tile.properties),
    imageXml(image),
    animation && element('animation', {}, ...animation.map((frame) => element('frame', frame))),
  );

export const tilesetXml = ({ image, transparentcolor, tileoffset, tiles = [], ...rest }) =>
  element(
    'tileset',
    rest,
    tileoffset && element('tileoffset', tileoffset),
    imageXml(image, transparentcolor),
    tiles.map(tileXml),
  );

function objectXml({ ellipse, point, capsule, text, ...object }) {
  const marks = Object.entries({ ellipse, point, capsule }).filter(([, isSet]) => isSet);
  const line = (kind) =>
    object[kind] &&
    element(kind, { points: object[kind].map(({ x, y }) => `${x},${y}`).join(' ') });
  return element(
    'object',
    object,
    propertiesXml(object.properties),
    marks.map(([kind]) => element(kind, {})),
    ['polygon', 'polyline'].map(line),
    text && element('text', { ...text, text: undefined }, text.text),
  );
}

/** `encoding: 'xml'` asks for an element a cell. */
function layerXml(layer) {
  const { type, image, transparentcolor, data, encoding = 'csv', compression, ...rest } = layer;
  if (type === 'group') return element(type, rest, rest.layers.map(layerXml));
  if (type === 'imagelayer') return element(type, rest, imageXml(image, transparentcolor));
  if (type === 'objectgroup') return element(type, rest, rest.objects.map(objectXml));
  const cells = (ids) =>
    encoding === 'xml' ? ids.map((gid) => element('tile', gid ? { gid } : {})) : `\n${ids}\n`;
  const chunk = ({ data: ids, ...place }) => element('chunk', place, cells(ids));
  const format = encoding === 'xml' ? {} : { encoding, compression: compression || undefined };
  return element('layer', rest, element('data', format, rest.chunks?.map(chunk) ?? cells(data)));
}

export const tmx = ({ tilesets, layers, ...map }) =>
  '<?xml version="1.0" encoding="UTF-8"?>\n' +
  element('map', { ...map, type: undefined }, tilesets.map(tilesetXml), layers.map(layerXml));

export const templateXml = ({ tileset: reference, object }) =>
  element('template', {}, reference && tilesetXml(reference), objectXml(object));

/** A folder with sheet.png and `files`, which are pictures, text, or objects to save as JSON. */
export async function folderOf(files) {
  const all = Object.entries({ 'sheet.png': SHEET, ...files });
  const folder = folderWith(Object.fromEntries(all.map(([name]) => [name, ''])));
  for (const [name, contents] of all) {
    const path = join(folder, name);
    if (contents.pixels) await writePng(path, contents);
    else writeFileSync(path, typeof contents === 'string' ? contents : JSON.stringify(contents));
  }
  return folder;
}

/** Opens the first of `files`. */
export const openFirst = async (files) =>
  openScene(join(await folderOf(files), Object.keys(files)[0]));

export const sceneOf = async (map, files = {}) =>
  (await openFirst({ 'map.tmx': tmx(map), ...files })).scene;

/** Seeded picks from `ids`, each with one of `flips`. */
export function randomCells(
  count,
  ids,
  flips = [0, FLIP_X, FLIP_Y, FLIP_DIAGONAL, FLIP_DIAGONAL + FLIP_X],
) {
  const random = seededRandom(count);
  const pick = (list) => list[Math.floor(random() * list.length)];
  return Array.from({ length: count }, () => pick(ids)).map((id) => id && id + pick(flips));
}

// What vitrail reads of Tiled's formats, with their defaults. XML gives every value as a string.
// As in Tiled, a setting that makes no sense has its default, and only broken structure is refused.
import { z } from 'zod';
import { parseHexColour, type Rgba } from '../../core/colour.ts';
import { LIMITS } from '../../core/limits.ts';
import { ORIENTATIONS, RENDER_ORDERS } from '../../scene/tiles/grid.ts';
import { BLEND_MODES } from '../../scene/tiles/tile-map.ts';
import { isRecord, propertiesOf } from './properties.ts';

const fromText = <T extends z.ZodType>(schema: T) =>
  z.preprocess((value) => (typeof value === 'string' ? Number(value || NaN) : value), schema);
export const LARGEST_NUMBER = 1e12;
const number = fromText(z.number().min(-LARGEST_NUMBER).max(LARGEST_NUMBER));
const whole = (least: number, most: number) => fromText(z.number().int().min(least).max(most));
const count = whole(0, 2 ** 31 - 1);
const length = whole(1, 2 ** 16);
const place = whole(-LIMITS.mapReach, LIMITS.mapReach);
const flag = z.union([z.boolean(), z.number().transform(Boolean), z.stringbool()]);
const list = <T extends z.ZodType>(item: T) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
const point = z.object({ x: number.catch(0), y: number.catch(0) });

const words = z.union([z.string(), z.number().transform(String)]).catch('');

/** #AARRGGBB, #RRGGBB or #RGB. */
const colour = z
  .string()
  .regex(/^#?([0-9a-f]{3}|([0-9a-f]{2}){3,4})$/i)
  .transform((given): Rgba | undefined => {
    const text = given.length <= 4 ? given.replace(/\w/g, '$&$&') : given;
    const rgb = parseHexColour(text.slice(-6));
    const alpha = text.length >= 8 ? parseInt(text.slice(-8, -6), 16) / 255 : 1;
    return rgb && [rgb[0], rgb[1], rgb[2], alpha];
  })
  .optional()
  .catch(undefined);

const properties = z.unknown().optional().transform(propertiesOf);
const details = { class: words, properties };

/** CSV or base64, as a string or as the file's own bytes; a list of ids; or just the first `some`. */
export type CellData = string | Buffer | unknown[] | { readonly some: unknown[] };

/** Left unchecked here: a layer may have millions of cells. */
const cells = z.custom<CellData>(
  (value) =>
    typeof value === 'string' ||
    Buffer.isBuffer(value) ||
    Array.isArray(value) ||
    (isRecord(value) && Array.isArray(value.some)),
);

export const TilesetReference = z.looseObject({
  firstgid: whole(0, 2 ** 28).default(0),
  source: z.string().optional(),
});

export const ALIGNMENTS = {
  topleft: [0, 0],
  top: [0.5, 0],
  topright: [1, 0],
  left: [0, 0.5],
  center: [0.5, 0.5],
  right: [1, 0.5],
  bottomleft: [0, 1],
  bottom: [0.5, 1],
  bottomright: [1, 1],
} as const;

/** Before Tiled 1.2, JSON had the tiles by their ids, and their properties apart from them. */
function withTilesListed(tileset: unknown): unknown {
  if (!isRecord(tileset) || Array.isArray(tileset.tiles)) return tileset;
  const [tiles, own] = [tileset.tiles, tileset.tileproperties].map((each) =>
    isRecord(each) ? each : {},
  );
  const ids = new Set([...Object.keys(tiles), ...Object.keys(own)]);
  const tileWith = (id: string) => ({
    properties: own[id],
    ...(isRecord(tiles[id]) && tiles[id]),
    id,
  });
  return { ...tileset, tiles: [...ids].map(tileWith) };
}

const TilesetFields = z.object({
  name: words,
  tilewidth: whole(0, 2 ** 16).default(0),
  tileheight: whole(0, 2 ** 16).default(0),
  margin: count.catch(0),
  spacing: count.catch(0),
  image: words,
  transparentcolor: colour,
  tileoffset: point.catch({ x: 0, y: 0 }),
  objectalignment: z
    .enum(['unspecified', ...(Object.keys(ALIGNMENTS) as (keyof typeof ALIGNMENTS)[])])
    .catch('unspecified'),
  tilerendersize: z.enum(['tile', 'grid']).catch('tile'),
  fillmode: z.enum(['stretch', 'preserve-aspect-fit']).catch('stretch'),
  tiles: list(
    z.object({
      id: count,
      image: words,
      transparentcolor: colour,
      x: count.catch(0),
      y: count.catch(0),
      width: count.catch(0),
      height: count.catch(0),
      animation: list(z.object({ tileid: count, duration: count.catch(0) })),
      type: words,
      ...details,
    }),
  ),
});

export const Tileset = z.preprocess(withTilesListed, TilesetFields);

export const Text = z.object({
  text: words,
  fontfamily: z.string().catch('sans-serif'),
  pixelsize: whole(1, 4096).catch(16),
  color: colour,
  bold: flag.catch(false),
  italic: flag.catch(false),
  underline: flag.catch(false),
  strikeout: flag.catch(false),
  wrap: flag.catch(false),
  halign: z.enum(['left', 'center', 'right', 'justify']).catch('left'),
  valign: z.enum(['top', 'center', 'bottom']).catch('top'),
});

export const Template = z.object({
  object: z.looseObject({}),
  tileset: TilesetReference.optional(),
});

export const Layer = z.object({
  type: z.enum(['tilelayer', 'objectgroup', 'imagelayer', 'group']),
  name: words,
  visible: flag.catch(true),
  opacity: number.catch(1),
  tintcolor: colour,
  mode: z.enum(BLEND_MODES).catch('normal'),
  offsetx: number.optional().catch(undefined),
  offsety: number.optional().catch(undefined),
  parallaxx: number.catch(1),
  parallaxy: number.catch(1),
  ...details,

  x: number.catch(0),
  y: number.catch(0),
  width: count.default(0),
  height: count.default(0),
  encoding: z.enum(['', 'csv', 'base64']).nullish(),
  compression: z.enum(['', 'zlib', 'gzip', 'zstd']).nullish(),
  data: cells.nullish(),
  chunks: z
    .array(z.object({ x: place, y: place, width: length, height: length, data: cells }))
    .nullish(),

  color: colour,
  draworder: z.enum(['topdown', 'index']).catch('topdown'),
  /** Read by hand in object-writer.ts: a layer may have millions. */
  objects: list(z.unknown()),

  image: words,
  imagewidth: count.catch(0),
  imageheight: count.catch(0),
  transparentcolor: colour,
  repeatx: flag.catch(false),
  repeaty: flag.catch(false),

  layers: list(z.looseObject({})),
});

export const TiledMap = z.object({
  orientation: z.enum(ORIENTATIONS),
  renderorder: z.enum(RENDER_ORDERS).catch('right-down'),
  width: count,
  height: count,
  tilewidth: length,
  tileheight: length,
  infinite: flag.catch(false),
  hexsidelength: whole(0, 2 ** 16).catch(0),
  staggeraxis: z.enum(['x', 'y']).catch('y'),
  staggerindex: z.enum(['odd', 'even']).catch('odd'),
  skewx: number.catch(0),
  skewy: number.catch(0),
  parallaxoriginx: number.catch(0),
  parallaxoriginy: number.catch(0),
  backgroundcolor: colour,
  ...details,
  tilesets: list(TilesetReference),
  layers: list(z.looseObject({})),
});

export const World = z.object({
  maps: list(
    z.object({
      fileName: z.string(),
      x: number.catch(0),
      y: number.catch(0),
      width: number.catch(0),
      height: number.catch(0),
    }),
  ),
  patterns: list(
    z.object({
      regexp: z.string(),
      multiplierX: number.catch(1),
      multiplierY: number.catch(1),
      offsetX: number.catch(0),
      offsetY: number.catch(0),
      mapWidth: number.optional().catch(undefined),
      mapHeight: number.optional().catch(undefined),
    }),
  ),
});

export type TilesetReference = z.output<typeof TilesetReference>;
export type Tileset = z.output<typeof Tileset>;
export type Layer = z.output<typeof Layer>;
export type TiledMap = z.output<typeof TiledMap>;
export type World = z.output<typeof World>;

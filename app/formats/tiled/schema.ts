// What vitrail reads of Tiled's formats, with their defaults. XML gives every value as a string.
import { z } from 'zod';
import { parseHexColour, type Rgba } from '../../core/colour.ts';
import { LIMITS } from '../../core/limits.ts';
import { ORIENTATIONS, RENDER_ORDERS } from '../../scene/tiles/grid.ts';
import { BLEND_MODES } from '../../scene/tiles/tile-map.ts';

const fromText = <T extends z.ZodType>(schema: T) =>
  z.preprocess((value) => (typeof value === 'string' ? Number(value) : value), schema);
const number = fromText(z.number().min(-1e12).max(1e12));
const whole = (least: number, most: number) => fromText(z.number().int().min(least).max(most));
const count = whole(0, 2 ** 31 - 1);
const length = whole(1, 2 ** 16);
const place = whole(-LIMITS.mapReach, LIMITS.mapReach);
const flag = z.union([z.boolean(), z.number().transform(Boolean), z.stringbool()]);
const list = <T extends z.ZodType>(item: T) => z.array(item).default([]);
const point = z.object({ x: number.default(0), y: number.default(0) });

/** #AARRGGBB or #RRGGBB. */
const colour = z
  .string()
  .regex(/^(#?([0-9a-f]{2}){3,4})?$/i, 'expected #RRGGBB or #AARRGGBB')
  .transform((text): Rgba | undefined => {
    const rgb = parseHexColour(text.slice(-6));
    const alpha = text.length >= 8 ? parseInt(text.slice(-8, -6), 16) / 255 : 1;
    return rgb && [rgb[0], rgb[1], rgb[2], alpha];
  })
  .optional();

const shown = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
/** They are only shown, so ones in a form that we do not know are no reason to refuse a map. */
const properties = list(z.object({ name: z.string(), value: z.unknown().transform(shown) })).catch(
  [],
);

/** CSV or base64, as a string or as the file's own bytes, or else a list of ids. */
export type CellData = string | Buffer | unknown[];

/** Left unchecked here: a layer may have millions of cells. */
const cells = z.custom<CellData>(
  (value) => typeof value === 'string' || Buffer.isBuffer(value) || Array.isArray(value),
);

export const TilesetReference = z.looseObject({
  firstgid: whole(1, 2 ** 28),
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

export const Tileset = z.object({
  name: z.string().default(''),
  tilewidth: whole(0, 2 ** 16),
  tileheight: whole(0, 2 ** 16),
  margin: count.default(0),
  spacing: count.default(0),
  image: z.string().optional(),
  transparentcolor: colour,
  tileoffset: point.default({ x: 0, y: 0 }),
  objectalignment: z
    .enum(['unspecified', ...(Object.keys(ALIGNMENTS) as (keyof typeof ALIGNMENTS)[])])
    .default('unspecified'),
  tilerendersize: z.enum(['tile', 'grid']).default('tile'),
  fillmode: z.enum(['stretch', 'preserve-aspect-fit']).default('stretch'),
  tiles: list(
    z.object({
      id: count,
      image: z.string().optional(),
      transparentcolor: colour,
      x: count.default(0),
      y: count.default(0),
      width: count.optional(),
      height: count.optional(),
      animation: list(z.object({ tileid: count, duration: count })),
      properties,
    }),
  ),
});

export const MapObject = z.object({
  x: number.default(0),
  y: number.default(0),
  width: number.default(0),
  height: number.default(0),
  rotation: number.default(0),
  opacity: number.default(1),
  visible: flag.default(true),
  gid: whole(0, 2 ** 32 - 1).default(0),
  ellipse: flag.default(false),
  capsule: flag.default(false),
  point: flag.default(false),
  polygon: z.array(point).optional(),
  polyline: z.array(point).optional(),
  text: z
    .object({
      text: z.string().default(''),
      fontfamily: z.string().default('sans-serif'),
      pixelsize: whole(1, 4096).default(16),
      color: colour,
      bold: flag.default(false),
      italic: flag.default(false),
      underline: flag.default(false),
      strikeout: flag.default(false),
      wrap: flag.default(false),
      halign: z.enum(['left', 'center', 'right', 'justify']).default('left'),
      valign: z.enum(['top', 'center', 'bottom']).default('top'),
    })
    .optional(),
});

const ObjectInstance = z.looseObject({ template: z.string().optional() });
export const Template = z.object({
  object: z.looseObject({}),
  tileset: TilesetReference.optional(),
});

export const Layer = z.object({
  type: z.enum(['tilelayer', 'objectgroup', 'imagelayer', 'group']),
  name: z.string().default(''),
  visible: flag.default(true),
  opacity: number.default(1),
  tintcolor: colour,
  mode: z.enum(BLEND_MODES).default('normal'),
  offsetx: number.optional(),
  offsety: number.optional(),
  parallaxx: number.default(1),
  parallaxy: number.default(1),
  properties,

  x: number.default(0),
  y: number.default(0),
  width: count.default(0),
  height: count.default(0),
  encoding: z.enum(['csv', 'base64']).optional(),
  compression: z.enum(['', 'zlib', 'gzip', 'zstd']).default(''),
  data: cells.optional(),
  chunks: z
    .array(z.object({ x: place, y: place, width: length, height: length, data: cells }))
    .optional(),

  color: colour,
  draworder: z.enum(['topdown', 'index']).default('topdown'),
  objects: list(ObjectInstance),

  image: z.string().default(''),
  transparentcolor: colour,
  repeatx: flag.default(false),
  repeaty: flag.default(false),

  layers: list(z.looseObject({})),
});

export const TiledMap = z.object({
  orientation: z.enum(ORIENTATIONS),
  renderorder: z.enum(RENDER_ORDERS).default('right-down'),
  width: count,
  height: count,
  tilewidth: length,
  tileheight: length,
  infinite: flag.default(false),
  hexsidelength: whole(0, 2 ** 16).default(0),
  staggeraxis: z.enum(['x', 'y']).default('y'),
  staggerindex: z.enum(['odd', 'even']).default('odd'),
  skewx: number.default(0),
  skewy: number.default(0),
  parallaxoriginx: number.default(0),
  parallaxoriginy: number.default(0),
  backgroundcolor: colour,
  tilesets: list(TilesetReference),
  layers: list(z.looseObject({})),
});

export const World = z.object({
  maps: list(z.object({ fileName: z.string(), x: number.default(0), y: number.default(0) })),
  patterns: list(
    z.object({
      regexp: z.string(),
      multiplierX: number.default(1),
      multiplierY: number.default(1),
      offsetX: number.default(0),
      offsetY: number.default(0),
    }),
  ),
});

export type TilesetReference = z.output<typeof TilesetReference>;
export type Tileset = z.output<typeof Tileset>;
export type MapObject = z.output<typeof MapObject>;
export type Layer = z.output<typeof Layer>;
export type TiledMap = z.output<typeof TiledMap>;
export type World = z.output<typeof World>;

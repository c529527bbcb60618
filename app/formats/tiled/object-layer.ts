import { dirname } from 'node:path';
import { mat2d, vec2 } from 'gl-matrix';
import { BLACK, type Rgba } from '../../core/colour.ts';
import { clamp, radians, sameSize, type Size } from '../../core/geometry.ts';
import type { Grid, Affine, Point } from '../../scene/tiles/grid.ts';
import { placeTile } from '../../scene/tiles/placement.ts';
import {
  tileOf,
  type LayerStyle,
  type ObjectLayer,
  type Shape,
  type TileObject,
} from '../../scene/tiles/tile-map.ts';
import { Cell } from '../../scene/tiles/cell-blocks.ts';
import { conform } from '../text.ts';
import { locate } from './library.ts';
import type { MapContext } from './map-context.ts';
import { ALIGNMENTS, MapObject, type Layer } from './schema.ts';
import { Tilesets } from './tilesets.ts';

const DEFAULT_SHAPE_COLOUR: Rgba = [160 / 255, 160 / 255, 164 / 255, 1];
const TEXT_ALIGNMENTS = { left: 0, justify: 0, top: 0, center: 0.5, right: 1, bottom: 1 };

/** An object has what its template has, except where it says otherwise. */
async function withTemplate(
  instance: Layer['objects'][number],
  { library, folder, tilesets }: MapContext,
) {
  if (!instance.template) return { object: conform(MapObject, instance), tilesets };
  const template = await library.template(folder, instance.template);
  const object = conform(MapObject, { ...template.object, ...instance });
  if (instance.gid !== undefined || !template.tileset) return { object, tilesets };
  const path = locate(folder, instance.template);
  const references = [template.tileset];
  return {
    object,
    tilesets: await library.once(`tilesets ${path}`, () =>
      Promise.resolve(new Tilesets(library, references, dirname(path))),
    ),
  };
}

/** Puts the object's own origin at its place on the map, and turns it about that. */
function poseOf({ x, y, rotation }: MapObject, grid: Grid): mat2d {
  const place = vec2.transformMat2d([0, 0], [x, y], [...grid.objectSpace]);
  const pose = mat2d.fromTranslation([0, 0, 0, 0, 0, 0], place);
  return mat2d.rotate(pose, pose, radians(rotation));
}

/** Moves an object to the nearest whole pixel of the map, and keeps its size exact. */
function settle(corners: Float64Array, { width, height }: Size, offset: Point): void {
  const [x, y] = [0, 1].map((axis) => Math.round(corners[axis] + offset[axis]) - offset[axis]);
  corners.set([x, y, x + width, y, x, y + height, x + width, y + height]);
}

async function tileObject(
  object: MapObject,
  offset: Point,
  tilesets: Tilesets,
  { library, grid }: MapContext,
): Promise<TileObject> {
  const { cell, tileset } = await tilesets.resolve(object.gid);
  const tile = tileOf(library, cell);
  const art = library.arts[tile.art];
  const { orientation } = grid.settings;
  const byDefault = orientation === 'isometric' ? 'bottom' : 'bottomleft';
  const [alignX, alignY] =
    ALIGNMENTS[tileset.objectalignment === 'unspecified' ? byDefault : tileset.objectalignment];
  const [width, height] = [object.width || art.width, object.height || art.height];

  const corners = new Float64Array(8);
  const stand = { x: -alignX * width, y: (1 - alignY) * height, width, height };
  placeTile(corners, tile, art, cell, stand, orientation === 'hexagonal');
  const pose = poseOf(object, grid);
  for (let i = 0; i < 8; i += 2)
    corners.set(vec2.transformMat2d([0, 0], [corners[i], corners[i + 1]], pose), i);
  // Tiled copies art that is not flipped, turned or scaled pixel for pixel, so it stays crisp.
  const isAsDrawn = (cell & ~Cell.NUMBER) === 0 && object.rotation === 0 && sameSize(stand, art);
  if (isAsDrawn) settle(corners, art, offset);
  return { cell, corners, opacity: clamp(object.opacity, 0, 1) };
}

function shapeOf(object: MapObject, layer: Layer, grid: Grid): Shape {
  const { width, height, text, opacity } = object;
  const kinds = ['text', 'polygon', 'polyline', 'point', 'ellipse', 'capsule'] as const;
  const kind = kinds.find((each) => object[each]) ?? 'rectangle';
  const transform = poseOf(object, grid);
  // Outlines lie on the map's own plane. Text and markers face the viewer.
  const [a, b, c, d] = grid.objectSpace;
  if (kind !== 'text' && kind !== 'point') mat2d.multiply(transform, transform, [a, b, c, d, 0, 0]);
  const [red, green, blue, alpha] = text
    ? (text.color ?? BLACK)
    : (layer.color ?? DEFAULT_SHAPE_COLOUR);
  return {
    kind,
    transform: transform as unknown as Affine,
    width,
    height,
    points: (object.polygon ?? object.polyline ?? []).map(({ x, y }) => [x, y]),
    colour: [red, green, blue, alpha * clamp(opacity, 0, 1)],
    text: text && {
      ...text,
      family: text.fontfamily,
      pixelSize: text.pixelsize,
      align: [TEXT_ALIGNMENTS[text.halign], TEXT_ALIGNMENTS[text.valign]],
    },
  };
}

export async function readObjectLayer(
  layer: Layer,
  style: LayerStyle,
  context: MapContext,
): Promise<ObjectLayer> {
  const all = [];
  for (const instance of layer.objects) all.push(await withTemplate(instance, context));
  if (layer.draworder === 'topdown') all.sort((a, b) => a.object.y - b.object.y);

  const objects: TileObject[] = [];
  const shapes: Shape[] = [];
  for (const { object, tilesets } of all.filter((each) => each.object.visible)) {
    if (object.gid) objects.push(await tileObject(object, style.offset, tilesets, context));
    else shapes.push(shapeOf(object, layer, context.grid));
  }
  return { ...style, type: 'objects', objects, shapes };
}

// The things in a map that can be pointed at, and where they are.
import type { Rectangle } from '../../core/geometry.ts';
import type { Point } from './grid.ts';
import { pathOf } from './layer-choice.ts';
import { ObjectPlacer } from './object-placer.ts';
import { idOf, type Form } from './objects.ts';
import { layerOrigin } from './sprites.ts';
import type { MapLayer, ObjectLayer, TileLayer, TileMapScene } from './tile-map.ts';

export interface ObjectItem {
  readonly is: 'object';
  readonly layer: ObjectLayer;
  readonly row: number;
}

export type Item =
  | ObjectItem
  | {
      readonly is: 'cell';
      readonly layer: TileLayer;
      readonly column: number;
      readonly line: number;
    }
  /** The layer, or the group that holds it: `depth` is an index into its `paths`. */
  | { readonly is: 'layer'; readonly layer: MapLayer; readonly depth: number }
  | { readonly is: 'map'; readonly map: number };

/** A world's maps are its outermost groups. */
export const layerItem = (
  { maps }: TileMapScene,
  layer: MapLayer,
  depth = layer.groups.length,
): Item =>
  layer.groupDetails[depth] === maps[layer.map]
    ? { is: 'map', map: layer.map }
    : { is: 'layer', layer, depth };

/** Equal only for the same thing. */
export function keyOf(item: Item): string {
  if (item.is === 'map') return `map ${item.map}`;
  if (item.is === 'layer') return `layer ${item.layer.paths[item.depth]}`;
  const place = item.is === 'cell' ? `${item.column},${item.line}` : item.row;
  return `${item.is} ${place} ${pathOf(item.layer)}`;
}

/** Ids are unique within one map. */
export function objectWithId({ layers }: TileMapScene, map: number, id: number): Item | undefined {
  for (const layer of layers) {
    if (layer.type !== 'objects' || layer.map !== map) continue;
    for (let row = 0; row < layer.objects.count; row++)
      if (idOf(layer.objects, row) === id) return { is: 'object', layer, row };
  }
  return undefined;
}

/** The same thing in a scene that has been read again, if it is still there. */
export function itemAfterReload(scene: TileMapScene, item: Item): Item | undefined {
  if (item.is === 'map') return item.map < scene.maps.length ? item : undefined;
  const id = item.is === 'object' && idOf(item.layer.objects, item.row);
  if (id) return objectWithId(scene, item.layer.map, id);
  const depth = item.is === 'layer' ? item.depth : item.layer.groups.length;
  const layer = scene.layers.find(({ paths }) => paths[depth] === item.layer.paths[depth]);
  if (item.is === 'layer') return layer && { ...item, layer };
  const isThere =
    item.is === 'cell' && layer?.type === 'tiles' && layer.cells.at(item.column, item.line);
  return isThere ? { ...item, layer } : undefined;
}

const around = ({ x, y, width, height }: Rectangle): Point[] => [
  [x, y],
  [x + width, y],
  [x + width, y + height],
  [x, y + height],
];

/** Where an image layer's picture is, or would be, in the layer's own coordinates. */
export function imageBox({ arts }: TileMapScene, layer: MapLayer): Rectangle | undefined {
  const size =
    layer.type === 'image' && (layer.art === undefined ? layer.missing : arts[layer.art]);
  return size ? { x: 0, y: 0, width: size.width, height: size.height } : undefined;
}

const ELLIPSE_SIDES = 64;

/** Of the object that was last placed, in its layer's coordinates. A polyline's goes there and back. */
export function edgeOf({ corners, transform, own }: ObjectPlacer, { kind, points }: Form): Point[] {
  const [a, b, c, d, e, f] = transform;
  const placed = (x: number, y: number): Point => [a * x + c * y + e, b * x + d * y + f];
  const line = points?.flatMap((x, i) => (i % 2 ? [] : [placed(x, points[i + 1])]));
  if (line?.length) return kind === 'polyline' ? [...line, ...line.toReversed()] : line;
  if (kind !== 'ellipse') return [0, 2, 6, 4].map((i) => [corners[i], corners[i + 1]]);
  return Array.from({ length: ELLIPSE_SIDES }, (_, i) => {
    const angle = (2 * Math.PI * i) / ELLIPSE_SIDES;
    return placed(
      own.x + (own.width * (1 + Math.cos(angle))) / 2,
      own.y + (own.height * (1 + Math.sin(angle))) / 2,
    );
  });
}

function ownOutline(scene: TileMapScene, item: Exclude<Item, { is: 'map' }>): Point[] {
  if (item.is === 'layer') {
    const box = item.depth === item.layer.groups.length && imageBox(scene, item.layer);
    return box ? around(box) : [];
  }
  if (item.is === 'cell') {
    const { layer, column, line } = item;
    const [x, y] = [layer.grid.anchorX(column, line), layer.grid.anchorY(column, line)];
    return layer.grid.outline.map(([dx, dy]) => [x + dx, y + dy]);
  }
  const placer = new ObjectPlacer(scene);
  return edgeOf(placer, placer.place(item.layer, item.row));
}

/** In map pixels, for a view that is centred on `focus`. Empty for a layer with no edge of its own. */
export function outlineOf(scene: TileMapScene, item: Item, focus?: readonly number[]): Point[] {
  if (item.is === 'map') return around(scene.maps[item.map].bounds);
  const [left, top] = [
    layerOrigin(item.layer, 0, focus?.[0]),
    layerOrigin(item.layer, 1, focus?.[1]),
  ];
  return ownOutline(scene, item).map(([x, y]) => [left + x, top + y]);
}

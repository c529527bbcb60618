// What lies at a point of a map.
import { asKind } from '../../core/camera.ts';
import { clamp, contains } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import type { Point } from './grid.ts';
import { edgeOf, imageBox, layerItem, type Item } from './items.ts';
import { isShown } from './layer-choice.ts';
import { ObjectFinder } from './object-index.ts';
import type { Form } from './objects.ts';
import { PIN, pinShare } from './pin.ts';
import { layerOrigin } from './sprites.ts';
import type { MapLayer, TileMapScene } from './tile-map.ts';

/** How far from a line, in pixels of the screen, still counts as on it. */
const NEAR_PIXELS = 4;

function distanceToSegment([x, y]: Point, [x0, y0]: Point, [x1, y1]: Point): number {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const share = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(x - x0 - share * dx, y - y0 - share * dy);
}

const sidesOf = (corners: readonly Point[]): [Point, Point][] =>
  corners.map((corner, i) => [corner, corners[(i + 1) % corners.length]]);

const crossesRightOf = ([x, y]: Point, [x0, y0]: Point, [x1, y1]: Point): boolean =>
  y0 > y !== y1 > y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0);

function isOn(finder: ObjectFinder, form: Form, at: Point, zoom: number): boolean {
  const near = NEAR_PIXELS / zoom;
  if (form.kind === 'point') {
    const [a, b, c, d, x, y] = finder.transform;
    const pixel = pinShare(zoom) / zoom / Math.hypot(a, b);
    const head: Point = [x - c * PIN.height * pixel, y - d * PIN.height * pixel];
    return distanceToSegment(at, [x, y], head) <= Math.max(near, PIN.radius * pixel);
  }
  const sides = sidesOf(edgeOf(finder, form));
  if (form.kind !== 'polyline' && sides.filter((side) => crossesRightOf(at, ...side)).length % 2)
    return true;
  // A picture has no line round it to aim at.
  return form.kind !== 'tile' && sides.some((side) => distanceToSegment(at, ...side) <= near);
}

export interface Picked {
  /** Topmost first. */
  readonly items: Item[];
  /** The smallest object, so that a zone does not swallow the clicks on what is in it; or the top item. */
  readonly best?: Item;
}

/** `at` is in map pixels, and `zoom` is pixels of the screen to one of them. */
export function pick(scene: TileMapScene, view: View, at: Point, zoom: number): Picked {
  const { focus } = asKind('flat', view.cameras[0]);
  const finder = new ObjectFinder(scene);
  const items: Item[] = [];
  let smallest: { item: Item; area: number } | undefined;

  const pickIn = (layer: MapLayer, x: number, y: number): void => {
    if (layer.type === 'tiles') {
      const [column, line] = layer.grid.cellAt(x, y);
      if (layer.cells.at(column, line)) items.push({ is: 'cell', layer, column, line });
    } else if (layer.type === 'image') {
      const box = imageBox(scene, layer);
      if (box && contains(box, layer.repeats[0] ? 0 : x, layer.repeats[1] ? 0 : y))
        items.push(layerItem(scene, layer));
    } else {
      const reach = Math.max(NEAR_PIXELS, (PIN.height + PIN.radius) * pinShare(zoom)) / zoom;
      const region = { x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach };
      finder.find(layer, region, { kinds: 'all', onlyLarge: false }, (row, form) => {
        if (!isOn(finder, form, [x, y], zoom)) return;
        const item = { is: 'object', layer, row } as const;
        const area = form.kind === 'polyline' ? 0 : finder.box.width * finder.box.height;
        items.push(item);
        if (area <= (smallest?.area ?? Infinity)) smallest = { item, area };
      });
    }
  };
  for (const layer of scene.layers) {
    if (isShown(layer, view))
      pickIn(
        layer,
        at[0] - layerOrigin(layer, 0, focus?.[0]),
        at[1] - layerOrigin(layer, 1, focus?.[1]),
      );
  }
  items.reverse();
  const map = scene.maps.findLastIndex(({ bounds }) => contains(bounds, ...at));
  if (items.length === 0 && map >= 0) items.push({ is: 'map', map });
  return { items, best: smallest?.item ?? items[0] };
}

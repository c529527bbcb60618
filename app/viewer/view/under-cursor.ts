// The tiles of a map that the cursor points at.
import { asKind } from '../../core/camera.ts';
import type { Vec2 } from '../../reference/contribution.ts';
import { barycentric } from '../../reference/edges.ts';
import { isShown } from '../../scene/tiles/layer-choice.ts';
import { layerOrigin } from '../../scene/tiles/sprites.ts';
import {
  tileOf,
  type MapLayer,
  type TileMapScene,
  type TileObject,
} from '../../scene/tiles/tile-map.ts';
import { facts, hint, row, type Fact, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import type { Workspace } from '../workspace.ts';

function covers({ corners }: TileObject, x: number, y: number): boolean {
  const corner = (index: number): Vec2 => [corners[2 * index], corners[2 * index + 1]];
  const [, u, v] = barycentric([corner(0), corner(1), corner(2)], x, y);
  return u >= 0 && u < 1 && v >= 0 && v < 1;
}

/** The topmost at a point of the layer's own coordinates. A `cell` of 0 is nothing. */
function tileAt(layer: MapLayer, x: number, y: number): { cell: number; place: string } {
  if (layer.type === 'tiles') {
    const [column, line] = layer.grid.cellAt(x, y);
    return { cell: layer.cells.at(column, line), place: `cell ${column}, ${line}` };
  }
  const objects = layer.type === 'objects' ? layer.objects : [];
  return { cell: objects.findLast((each) => covers(each, x, y))?.cell ?? 0, place: 'object' };
}

export function underCursor(
  { gestures, viewport }: Workspace,
  document: Document,
  scene: TileMapScene,
): Widgets {
  if (gestures.x < 0) return [hint('Point at the map.')];
  const view = document.viewAt(viewport);
  const { region, focus } = asKind('flat', view.cameras[0]);
  const x = region.x + (gestures.x * region.width) / viewport.width;
  const y = region.y + (gestures.y * region.height) / viewport.height;
  const tiles = scene.layers.toReversed().map((layer) => {
    if (!isShown(layer, view)) return false;
    const { cell, place } = tileAt(
      layer,
      x - layerOrigin(layer, 0, focus?.[0]),
      y - layerOrigin(layer, 1, focus?.[1]),
    );
    if (cell === 0) return false;
    const { id, tileset, properties } = tileOf(scene, cell);
    const own = [...properties, ...layer.properties].map(({ name, value }): Fact => [name, value]);
    return [
      row({ label: layer.name, font: 'strong', detail: place }),
      facts([['tile', `${id} of ${tileset}`], ...own]),
    ];
  });
  return [facts([['Map pixel', `${Math.floor(x)}, ${Math.floor(y)}`]]), tiles];
}

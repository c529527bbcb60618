// The rectangle that Tiled 1.8's tmxrasterizer exports: the cells, and room for the layers' offsets.
import { enclose, type Rectangle } from '../../core/geometry.ts';
import type { CellRange } from '../../scene/tiles/cell-blocks.ts';
import type { MapLayer } from '../../scene/tiles/tile-map.ts';
import type { Point } from '../../scene/tiles/grid.ts';
import type { MapContext } from './map-context.ts';

/** An infinite map is as large as the blocks that hold its tiles. With none, it is one cell. */
function cellsOf(layers: readonly MapLayer[], { map }: MapContext): CellRange {
  if (!map.infinite)
    return { left: 0, top: 0, right: (map.width || 1) - 1, bottom: (map.height || 1) - 1 };
  const extents = layers.flatMap((layer) =>
    layer.type === 'tiles' && layer.cells.count > 0 ? [layer.cells.extent] : [],
  );
  return extents.reduce(
    (a, b) => ({
      left: Math.min(a.left, b.left),
      top: Math.min(a.top, b.top),
      right: Math.max(a.right, b.right),
      bottom: Math.max(a.bottom, b.bottom),
    }),
    extents[0] ?? { left: 0, top: 0, right: 0, bottom: 0 },
  );
}

/** `at` is the map's place in its world, which the layers' offsets already include. */
export function boundsOf(layers: readonly MapLayer[], at: Point, context: MapContext): Rectangle {
  const cells = context.grid.boundsOf(cellsOf(layers, context));
  const places = [at, ...layers.map(({ offset }) => offset)];
  return enclose(places.map(([x, y]) => ({ ...cells, x: cells.x + x, y: cells.y + y })));
}

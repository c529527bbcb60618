import type { Rectangle } from '../../core/geometry.ts';
import { placeTile } from './placement.ts';
import type { TileLayer, TileMapScene } from './tile-map.ts';
import { Cell } from './cell-blocks.ts';

/** The rectangle that every tile of a layer fills, from its cell's anchor. */
export interface SharedBox extends Rectangle {
  /** The tile numbers that the layer's cells hold, in order. */
  readonly numbers: readonly number[];
}

/** Undefined if the layer's tiles differ in size or offset, or some are turned out of their box. */
export function sharedBox(
  { tiles, arts }: TileMapScene,
  { cells, grid }: TileLayer,
): SharedBox | undefined {
  const { numbers, flags } = cells.inUse();
  if (numbers.length === 0) return undefined;
  const first = tiles[numbers[0] - 1];
  const size = arts[first.art];
  const hasSize = ({ art }: { art: number }): boolean =>
    arts[art].width === size.width && arts[art].height === size.height;
  const areAlike = numbers.every((number) => {
    const tile = tiles[number - 1];
    return (
      hasSize(tile) &&
      tile.frames.every(hasSize) &&
      tile.offset[0] === first.offset[0] &&
      tile.offset[1] === first.offset[1] &&
      tile.fitsGrid === first.fitsGrid &&
      tile.keepsAspect === first.keepsAspect
    );
  });

  const { tilewidth, tileheight, orientation } = grid.settings;
  const { width, height } = first.fitsGrid ? { width: tilewidth, height: tileheight } : size;
  const areTurned =
    orientation === 'hexagonal'
      ? flags & (Cell.FLIP_DIAGONAL | Cell.TURN_120)
      : flags & Cell.FLIP_DIAGONAL && (width !== height || size.width !== size.height);
  if (!areAlike || areTurned) return undefined;

  const corners = new Float64Array(8);
  placeTile(corners, first, size, 0, { x: 0, y: 0, width, height }, false);
  const [x, y] = corners;
  return { x, y, width: corners[6] - x, height: corners[7] - y, numbers };
}

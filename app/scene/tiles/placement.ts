// Where a tile's picture lands. Corners are exact wherever the inputs are whole numbers, so that
// neighbours share their edges and no seam can open between them.
import type { Size } from '../../core/geometry.ts';
import type { Tile } from './tile-map.ts';
import { Cell } from './cell-blocks.ts';

const SIN_60 = Math.sqrt(3) / 2;
const COSINES = [1, 0.5, -0.5, -1];
const SINES = [0, SIN_60, SIN_60, 0];

/** The box that a tile is drawn in. `x` and `y` are its bottom left. */
export interface Stand {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Fills `corners` with where the art's top left, top right, bottom left and bottom right go. */
export function placeTile(
  corners: Float64Array,
  tile: Tile,
  art: Size,
  cell: number,
  stand: Stand,
  isHexagonal: boolean,
): void {
  let { width, height } = stand;
  if (tile.keepsAspect) {
    const scale = Math.min(width / art.width, height / art.height);
    width = art.width * scale;
    height = art.height * scale;
  }
  const transposes = !isHexagonal && (cell & Cell.FLIP_DIAGONAL) !== 0;
  const centreX =
    stand.x + (transposes ? stand.height : stand.width) / 2 + (tile.offset[0] * width) / art.width;
  const centreY =
    stand.y -
    (transposes ? stand.width : stand.height) / 2 +
    (tile.offset[1] * height) / art.height;
  const sixths = isHexagonal
    ? (cell & Cell.FLIP_DIAGONAL ? 1 : 0) + (cell & Cell.TURN_120 ? 2 : 0)
    : 0;

  for (let corner = 0; corner < 4; corner++) {
    const across = (corner & 1 ? width : -width) / 2;
    const down = (corner & 2 ? height : -height) / 2;
    // Tiled swaps the axes first, and then mirrors.
    const x = (transposes ? down : across) * (cell & Cell.FLIP_X ? -1 : 1);
    const y = (transposes ? across : down) * (cell & Cell.FLIP_Y ? -1 : 1);
    corners[corner * 2] = centreX + x * COSINES[sixths] - y * SINES[sixths];
    corners[corner * 2 + 1] = centreY + x * SINES[sixths] + y * COSINES[sixths];
  }
}

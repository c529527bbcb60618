// Zoomed far out, a large layer has many cells to a pixel. It is then drawn as one picture with a
// texel for each cell, so that a frame's cost still follows the screen and not the map.
import type { StepContext } from '../../gpu/renderer.ts';
import { uploadTexture, type Items } from '../../gpu/upload.ts';
import { VK, type VkImageView } from '../../native/vulkan.ts';
import { BLOCK } from '../../scene/tiles/cell-blocks.ts';
import {
  Cell,
  type MapLayer,
  type TileLayer,
  type TileMapScene,
} from '../../scene/tiles/tile-map.ts';
import type { Atlas } from './atlas.ts';

/** A layer with fewer tiles is always drawn tile by tile. */
const LEAST_TILES = 65_536;
/** So is one whose tiles are scattered over a much larger box than they fill. */
const LEAST_FILL = 1 / 16;
/** The overview takes over when a cell is narrower than this on the screen. */
const CELL_PIXELS = 2.5;

export interface Overview {
  readonly view: VkImageView;
  readonly corners: Float64Array;
  /** It is used when a map pixel is narrower than this on the screen. */
  readonly belowZoom: number;
}

/** By tile number: the tile's mean colour, spread over one cell. */
function meanColours(
  { tiles, arts }: TileMapScene,
  { grid }: TileLayer,
  { bitmap, index: { places } }: Atlas,
): Uint32Array {
  const bytes = new Uint8ClampedArray(4 * (tiles.length + 1));
  tiles.forEach(({ art, fitsGrid }, index) => {
    const { x, y } = places[art][places[art].length - 1];
    const mean = bitmap.pixels.subarray((y * bitmap.width + x) * 4).subarray(0, 4);
    const { width, height } = fitsGrid ? grid : arts[art];
    const spread = Math.min((width * height) / grid.cellArea, 255 / (mean[3] || 1));
    for (let k = 0; k < 4; k++) bytes[4 * (index + 1) + k] = mean[k] * spread;
  });
  return new Uint32Array(bytes.buffer);
}

export async function uploadOverview(
  { gpu, scope, job }: StepContext,
  scene: TileMapScene,
  layer: MapLayer,
  atlas: Atlas,
): Promise<Overview | undefined> {
  if (layer.type !== 'tiles' || layer.cells.count < LEAST_TILES) return undefined;
  const { cells, grid } = layer;
  const { left, top, right, bottom } = cells.extent;
  const [width, height] = [right - left + 1, bottom - top + 1];
  const isScattered = cells.blockCount * BLOCK * BLOCK < LEAST_FILL * width * height;
  if (isScattered || Math.max(width, height) > gpu.facts.limits.maxImageDimension2D)
    return undefined;

  const colours = meanColours(scene, layer, atlas);
  const rows: Items = {
    count: height,
    stride: width * 4,
    write(staging, first, count) {
      const texels = new Uint32Array(staging, 0, width * count).fill(0);
      cells.forEach(
        { left, right, top: top + first, bottom: top + first + count - 1 },
        (x, y, cell) => {
          texels[(y - top - first) * width + x - left] = colours[cell & Cell.NUMBER];
        },
      );
    },
  };
  const description = {
    label: `overview of ${layer.name}`,
    format: VK.FORMAT_R8G8B8A8_UNORM,
    size: { width, height },
    rows,
    mipmapped: true,
  };
  const { view } = await uploadTexture(gpu, scope, description, job);

  const [a, b, c, d, e, f] = grid.lattice;
  const corners = [top, bottom + 1].flatMap((y) =>
    [left, right + 1].flatMap((x) => [a * x + c * y + e, b * x + d * y + f]),
  );
  const belowZoom = CELL_PIXELS / Math.sqrt(grid.cellArea);
  return { view, corners: Float64Array.from(corners), belowZoom };
}

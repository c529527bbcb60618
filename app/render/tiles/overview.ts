// Zoomed far out, a large layer has many cells to a pixel. It is then drawn from pictures with a
// texel for each cell, so that a frame's cost still follows the screen and not the map.
import type { LoadContext } from '../../gpu/drawable.ts';
import { uploadTexture, type Items } from '../../gpu/upload.ts';
import { VK, type VkImageView } from '../../native/vulkan.ts';
import { BLOCK, Cell, type CellBlocks, type CellRange } from '../../scene/tiles/cell-blocks.ts';
import type { MapLayer, TileLayer, TileMapScene } from '../../scene/tiles/tile-map.ts';
import type { Atlas } from './atlas.ts';

/** A layer with fewer tiles is always drawn tile by tile. */
const LEAST_TILES = 65_536;
/** In cells. Every device can make the largest; the smaller ones waste less between islands. */
const PAGE_SIDES = [4096, 1024, 256];
/** A layer also has no overview if it is so scattered that no size of page meets both of these. */
const MOST_PAGES = 256;
const LEAST_FILL = 1 / 16;
/** The overview takes over when a cell is narrower than this on the screen. */
const CELL_PIXELS = 2.5;

interface Page {
  readonly view: VkImageView;
  readonly corners: Float64Array;
}

export interface Overview {
  readonly pages: readonly Page[];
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

const sizeOf = ({ left, top, right, bottom }: CellRange) => ({
  width: right - left + 1,
  height: bottom - top + 1,
});

function choosePages(cells: CellBlocks): CellRange[] | undefined {
  for (const side of PAGE_SIDES) {
    const pages = cells.pages(side);
    const area = pages.map(sizeOf).reduce((sum, { width, height }) => sum + width * height, 0);
    if (pages.length <= MOST_PAGES && cells.blockCount * BLOCK * BLOCK >= LEAST_FILL * area)
      return pages;
  }
  return undefined;
}

async function uploadPage(
  { gpu, scope, job }: LoadContext,
  layer: TileLayer,
  range: CellRange,
  colours: Uint32Array,
): Promise<Page> {
  const { cells, grid } = layer;
  const { left, top, right, bottom } = range;
  const { width, height } = sizeOf(range);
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
  return { view, corners: Float64Array.from(corners) };
}

export async function uploadOverview(
  context: LoadContext,
  scene: TileMapScene,
  layer: MapLayer,
  atlas: Atlas,
): Promise<Overview | undefined> {
  if (layer.type !== 'tiles' || layer.cells.count < LEAST_TILES) return undefined;
  const ranges = choosePages(layer.cells);
  if (!ranges) return undefined;
  const colours = meanColours(scene, layer, atlas);
  const pages = [];
  for (const range of ranges) pages.push(await uploadPage(context, layer, range, colours));
  return { pages, belowZoom: CELL_PIXELS / Math.sqrt(layer.grid.cellArea) };
}

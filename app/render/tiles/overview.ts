// Zoomed far out, a large map has many cells to a pixel. Its layers are then drawn from pictures with
// a texel for each cell, so that a frame's cost still follows the screen and not the map.
import type { Bitmap } from '../../core/colour.ts';
import type { Job } from '../../core/job.ts';
import { BLOCK, Cell, type CellBlocks, type CellRange } from '../../scene/tiles/cell-blocks.ts';
import type { Affine, Grid } from '../../scene/tiles/grid.ts';
import type { MapLayer, TileMapScene } from '../../scene/tiles/tile-map.ts';
import { countTiles } from '../../scene/tiles/tile-map.ts';
import type { Atlas } from './atlas.ts';
import { CROWD, spreadObjects, TEXEL_PIXELS } from './crowd.ts';

/** A layer with fewer tiles has an overview only if the whole scene has `LEAST_SCENE_TILES`. */
const LEAST_TILES = 65_536;
const LEAST_SCENE_TILES = 4 * LEAST_TILES;
const LEAST_OBJECTS_IN_A_CROWDED_SCENE = 256;

/** Ways to cut a layer into pages. The first that meets its bounds is taken. */
const CUTS = [
  // Every device can make the largest; the smaller ones waste less between islands.
  ...[4096, 1024, 256].map((side) => ({ side, isPacked: false, leastFill: 1 / 16 })),
  ...[256, 64, BLOCK].map((side) => ({ side, isPacked: true, leastFill: 1 / 4 })),
];
const MOST_TEXTURES = 256;
/** Packed, with their smaller levels, this many texels fit an image that every device can make. */
export const MOST_PACKED_TEXELS = 2 ** 23;
/** A page with fewer costs more than its tiles would. */
const LEAST_TILES_A_PAGE = 4;

/** A layer as coloured cells. */
export interface Mosaic {
  readonly cells: CellBlocks;
  readonly colourOf: (cell: number) => number;
  readonly lattice: Affine;
  readonly pages: readonly CellRange[];
  /** Whether its pages share an atlas with other layers'. If not, each is a texture. */
  readonly isPacked: boolean;
  /** It is used when a map pixel is narrower than this on the screen. */
  readonly belowZoom: number;
}

export const sizeOf = ({ left, top, right, bottom }: CellRange) => ({
  width: right - left + 1,
  height: bottom - top + 1,
});

export const areaOf = (pages: readonly CellRange[]): number =>
  pages.map(sizeOf).reduce((sum, { width, height }) => sum + width * height, 0);

/** An empty rim would fade the page's edge in its smaller levels, and show as a seam in a world. */
function trimmed(cells: CellBlocks, page: CellRange): CellRange {
  const isEmpty = (part: Partial<CellRange>): boolean => {
    let isFound = false;
    cells.forEach({ ...page, ...part }, () => (isFound = true));
    return !isFound;
  };
  let { left, top, right, bottom } = page;
  while (top < bottom && isEmpty({ top, bottom: top })) top++;
  while (top < bottom && isEmpty({ top: bottom, bottom })) bottom--;
  while (left < right && isEmpty({ left, right: left })) left++;
  while (left < right && isEmpty({ left: right, right })) right--;
  return { left, top, right, bottom };
}

function cutUp(cells: CellBlocks): Pick<Mosaic, 'pages' | 'isPacked'> | undefined {
  for (const { side, isPacked, leastFill } of CUTS) {
    if (!isPacked && cells.count < LEAST_TILES) continue;
    const pages = cells.pages(side);
    const area = areaOf(pages);
    const fits = isPacked ? area <= MOST_PACKED_TEXELS : pages.length <= MOST_TEXTURES;
    const isWorthIt = pages.length > 0 && cells.count >= LEAST_TILES_A_PAGE * pages.length;
    if (fits && isWorthIt && cells.blockCount * BLOCK * BLOCK >= leastFill * area)
      return { pages: pages.map((page) => trimmed(cells, page)), isPacked };
  }
  return undefined;
}

/** Fills `texels` with these rows of a page. */
export function paintRows({ cells, colourOf }: Mosaic, rows: CellRange, texels: Uint32Array): void {
  const { width } = sizeOf(rows);
  texels.fill(0);
  cells.forEach(rows, (x, y, cell) => {
    texels[(y - rows.top) * width + x - rows.left] = colourOf(cell);
  });
}

/** With straight alpha, as an atlas takes its images. */
export function paintPage(mosaic: Mosaic, page: CellRange): Bitmap {
  const size = sizeOf(page);
  const pixels = new Uint8Array(4 * size.width * size.height);
  paintRows(mosaic, page, new Uint32Array(pixels.buffer));
  for (let at = 0; at < pixels.length; at += 4) {
    const scale = 255 / (pixels[at + 3] || 255);
    for (let k = at; k < at + 3; k++) pixels[k] = Math.min(255, pixels[k] * scale + 0.5);
  }
  return { ...size, pixels };
}

export function cornersOf({ lattice }: Mosaic, page: CellRange): Float64Array {
  const [a, b, c, d, e, f] = lattice;
  const corners = [page.top, page.bottom + 1].flatMap((y) =>
    [page.left, page.right + 1].flatMap((x) => [a * x + c * y + e, b * x + d * y + f]),
  );
  return Float64Array.from(corners);
}

export class MosaicMaker {
  private readonly leastTiles: number;
  private readonly leastObjects: number;
  /** By the size of cell, since a world's maps mostly share one. */
  private readonly means = new Map<string, Uint32Array>();

  constructor(
    private readonly scene: TileMapScene,
    private readonly atlas: Atlas,
  ) {
    this.leastTiles = countTiles(scene) >= LEAST_SCENE_TILES ? 1 : LEAST_TILES;
    const objects = scene.layers.reduce(
      (sum, each) => sum + (each.type === 'objects' ? each.index.rows.length : 0),
      0,
    );
    this.leastObjects = objects >= 4 * CROWD ? LEAST_OBJECTS_IN_A_CROWDED_SCENE : CROWD;
  }

  /** Undefined for a layer that needs no overview, or is too scattered for one. */
  async mosaicOf(layer: MapLayer, job: Job): Promise<Mosaic | undefined> {
    if (layer.type === 'tiles' && layer.cells.count >= this.leastTiles) {
      const { cells, grid } = layer;
      const [cut, colours] = [cutUp(cells), this.meanColours(grid)];
      const colourOf = (cell: number): number => colours[cell & Cell.NUMBER];
      const belowZoom = TEXEL_PIXELS / Math.sqrt(grid.cellArea);
      return cut && { ...cut, cells, colourOf, lattice: grid.lattice, belowZoom };
    }
    if (layer.type !== 'objects' || layer.index.rows.length < this.leastObjects) return undefined;
    const { grain } = layer.index;
    const cells = await spreadObjects(this.scene, layer, this.meanColours(), job);
    const cut = cells && cutUp(cells);
    const lattice = [grain, 0, 0, grain, 0, 0] as const;
    return (
      cut && { ...cut, cells, colourOf: (cell) => cell, lattice, belowZoom: TEXEL_PIXELS / grain }
    );
  }

  /** By tile number: the tile's mean colour, spread over one cell if there is a grid. */
  private meanColours(grid?: Grid): Uint32Array {
    const key = grid ? [grid.width, grid.height, grid.cellArea].join() : '';
    const known = this.means.get(key);
    if (known) return known;
    const { tiles, arts } = this.scene;
    const { bitmap, index } = this.atlas;
    const bytes = new Uint8ClampedArray(4 * (tiles.length + 1));
    tiles.forEach(({ art, fitsGrid }, i) => {
      const { x, y } = index.places[art][index.places[art].length - 1];
      const mean = bitmap.pixels.subarray((y * bitmap.width + x) * 4).subarray(0, 4);
      const { width, height } = fitsGrid && grid ? grid : arts[art];
      const spread = grid ? Math.min((width * height) / grid.cellArea, 255 / (mean[3] || 1)) : 1;
      for (let k = 0; k < 4; k++) bytes[4 * (i + 1) + k] = mean[k] * spread;
    });
    const colours = new Uint32Array(bytes.buffer);
    this.means.set(key, colours);
    return colours;
  }
}

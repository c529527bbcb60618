import { FileError } from '../../core/errors.ts';
import type { Rectangle } from '../../core/geometry.ts';
import { checkpoint } from '../../core/job.ts';
import { LIMITS } from '../../core/limits.ts';
import { BLOCK, Cell, CellBlocks } from '../../scene/tiles/cell-blocks.ts';
import { tileOf, type LayerStyle, type TileLayer } from '../../scene/tiles/tile-map.ts';
import { CellDecoder } from './cell-data.ts';
import type { MapContext } from './map-context.ts';
import type { Layer } from './schema.ts';

const CELLS_BETWEEN_CHECKPOINTS = 2 ** 20;

/** A finite layer is one chunk. */
function chunksOf(layer: Layer, isInfinite: boolean): NonNullable<Layer['chunks']> {
  const { chunks, width, height, data } = layer;
  if (chunks || data === undefined || data === null) return chunks ?? [];
  const ids =
    typeof data === 'string' || Array.isArray(data) || Buffer.isBuffer(data) ? data : data.some;
  if (ids.length === 0 && (isInfinite || ids !== data)) return [];
  const [x, y] = [Math.trunc(layer.x), Math.trunc(layer.y)];
  if (Math.max(Math.abs(x), Math.abs(y)) > LIMITS.mapReach)
    throw new FileError("it lies too far from the map's origin");
  return [{ x, y, width, height, data }];
}

/** Along one axis, the cells of the blocks that a chunk touches. */
const blockSpan = (start: number, length: number): number =>
  BLOCK * (Math.ceil((start + length) / BLOCK) - Math.floor(start / BLOCK));

/** How far from its cell's anchor a tile may reach, even if it is turned. */
function reachOf(number: number, { library, grid }: MapContext): number {
  const tile = tileOf(library, number);
  const { tilewidth, tileheight } = grid.settings;
  const own = library.arts[tile.art];
  const { width, height } = tile.fitsGrid ? { width: tilewidth, height: tileheight } : own;
  // A frame is stretched to the tile's size, and the tile's offset with it.
  const scale = [tile, ...tile.frames].reduce(
    (most, { art }) =>
      Math.max(most, width / library.arts[art].width, height / library.arts[art].height),
    1,
  );
  return 1.25 * Math.max(width, height) + scale * Math.hypot(...tile.offset) + 1;
}

/** Turns global ids into cells in place, from `start`. Returns where it met an unknown one. */
function translate(ids: Uint32Array, start: number, numbers: readonly number[]): number {
  for (let i = start; i < ids.length; i++) {
    const number = numbers[ids[i] & Cell.NUMBER] as number | undefined;
    if (number === undefined) return i;
    ids[i] = number && (ids[i] & ~Cell.NUMBER) | number;
  }
  return ids.length;
}

/** `first` counts the chunk's cells. A run may start and end in the middle of a row. */
function setRun(
  cells: CellBlocks,
  { x, y, width }: Rectangle,
  first: number,
  run: Uint32Array,
): void {
  for (let i = 0, length; i < run.length; i += length) {
    const column = (first + i) % width;
    length = Math.min(width - column, run.length - i);
    cells.setRow(x + column, y + Math.floor((first + i) / width), run, i, length);
  }
}

export async function readTileLayer(
  layer: Layer,
  style: LayerStyle,
  context: MapContext,
): Promise<TileLayer> {
  const { library, tilesets, grid, map, job } = context;
  const chunks = chunksOf(layer, map.infinite);
  for (const { x, y, width, height } of chunks)
    library.claimCells(blockSpan(x, width) * blockSpan(y, height));
  const total = chunks.reduce((sum, { width, height }) => sum + width * height, 0);

  const decoder = new CellDecoder(layer, total);
  const cells = new CellBlocks();
  /** By global id, the number that a cell holds. */
  const numbers = [0];
  let [reach, done, nextCheckpoint] = [0, 0, CELLS_BETWEEN_CHECKPOINTS];
  for (const chunk of chunks) {
    let index = 0;
    await decoder.decode(chunk.data, chunk.width * chunk.height, async (ids) => {
      for (let i = 0; (i = translate(ids, i, numbers)) < ids.length;) {
        const id = ids[i] & Cell.NUMBER;
        numbers[id] = (await tilesets.resolve(id)).cell;
        reach = Math.max(reach, reachOf(numbers[id], context));
      }
      setRun(cells, chunk, index, ids);
      index += ids.length;
      done += ids.length;
      if (done < nextCheckpoint) return;
      nextCheckpoint = done + CELLS_BETWEEN_CHECKPOINTS;
      await checkpoint(job, 'Reading', done / total);
    });
  }
  return { ...style, type: 'tiles', grid, cells, reach };
}

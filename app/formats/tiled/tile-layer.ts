import { FileError } from '../../core/errors.ts';
import { checkpoint } from '../../core/job.ts';
import { grouped, quoted } from '../../core/text.ts';
import { BLOCK, CellBlocks } from '../../scene/tiles/cell-blocks.ts';
import { Cell, type LayerStyle, type TileLayer } from '../../scene/tiles/tile-map.ts';
import { unpack } from '../unpack.ts';
import type { MapContext } from './map-context.ts';
import type { Layer } from './schema.ts';

const LARGEST_ID = 2 ** 32 - 1;

const wrongLength = (found: number, count: number): FileError =>
  new FileError(`its data has ${grouped(found)} cells, and its size needs ${grouped(count)}`);

/** By hand, because splitting would make a string for each of millions of cells. */
function parseCsv(text: string, count: number): Uint32Array {
  const ids = new Uint32Array(Math.min(count, text.length));
  let [found, value] = [0, -1];
  for (let i = 0; i <= text.length; i++) {
    const code = i < text.length ? text.charCodeAt(i) : 0x2c;
    const isDigit = code >= 0x30 && code <= 0x39;
    if (isDigit) value = Math.max(value, 0) * 10 + code - 0x30;
    if (value > LARGEST_ID || (!isDigit && code !== 0x2c && code > 0x20)) {
      throw new FileError(
        `its data has something that is not a tile id, near ${quoted(text.slice(Math.max(0, i - 8), i + 8).trim())}`,
      );
    }
    if (!isDigit && value >= 0) {
      ids[found++] = value;
      value = -1;
    }
  }
  if (found !== count) throw wrongLength(found, count);
  return ids;
}

async function decodeIds(
  data: string | unknown[],
  { encoding, compression }: Layer,
  count: number,
): Promise<Uint32Array> {
  if (typeof data !== 'string') {
    if (data.length !== count) throw wrongLength(data.length, count);
    const bad = data.findIndex((id) => typeof id !== 'number' || id >>> 0 !== id);
    if (bad >= 0) throw new FileError(`cell ${grouped(bad + 1)} of its data is not a tile id`);
    return Uint32Array.from(data as number[]);
  }
  if (encoding !== 'base64') return parseCsv(data, count);
  const packed = Buffer.from(data, 'base64');
  const bytes = compression ? await unpack(packed, compression, count * 4) : packed;
  if (bytes.length !== count * 4) throw wrongLength(bytes.length / 4, count);
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  return new Uint32Array(aligned.buffer, aligned.byteOffset, count);
}

/** Turns global ids into cells in place, from `start`. Returns where it met an unknown one. */
function translate(
  ids: Uint32Array,
  start: number,
  end: number,
  numbers: readonly (number | undefined)[],
): number {
  for (let i = start; i < end; i++) {
    const number = numbers[ids[i] & Cell.NUMBER];
    if (number === undefined) return i;
    ids[i] = number && (ids[i] & ~Cell.NUMBER) | number;
  }
  return end;
}

const CELLS_BETWEEN_CHECKPOINTS = 2 ** 20;

export async function readTileLayer(
  layer: Layer,
  style: LayerStyle,
  context: MapContext,
): Promise<TileLayer> {
  const { library, tilesets, grid, map, job } = context;
  const isEmptyAndInfinite = map.infinite && !/\S/.test(layer.data?.toString() ?? '');
  const whole = {
    x: Math.trunc(layer.x),
    y: Math.trunc(layer.y),
    width: layer.width,
    height: layer.height,
    data: layer.data ?? [],
  };
  const chunks = layer.chunks ?? (isEmptyAndInfinite ? [] : [whole]);

  const cells = new CellBlocks();
  const numbers: (number | undefined)[] = [0];
  let reach = 0;
  let sinceCheckpoint = 0;
  for (const { x, y, width, height, data } of chunks) {
    library.claimCells(Math.ceil(width / BLOCK) * Math.ceil(height / BLOCK) * BLOCK * BLOCK);
    const ids = await decodeIds(data, layer, width * height);
    for (let row = 0; row < height && width > 0; row++) {
      const end = (row + 1) * width;
      for (let i = row * width; (i = translate(ids, i, end, numbers)) < end;) {
        const id = ids[i] & Cell.NUMBER;
        const number = (numbers[id] = (await tilesets.resolve(id)).cell);
        const tile = library.tiles[number - 1];
        const size = tile.fitsGrid ? grid : library.arts[tile.art];
        const scale = Math.max(
          1,
          size.width / library.arts[tile.art].width,
          size.height / library.arts[tile.art].height,
        );
        // Enough for a tile that is turned, too.
        reach = Math.max(
          reach,
          1.25 * Math.max(size.width, size.height) + scale * Math.hypot(...tile.offset) + 1,
        );
      }
      cells.setRow(x, y + row, ids, row * width, width);
      sinceCheckpoint += width;
      if (sinceCheckpoint < CELLS_BETWEEN_CHECKPOINTS) continue;
      sinceCheckpoint = 0;
      await checkpoint(job, 'Reading', row / height);
    }
  }
  return { ...style, type: 'tiles', grid, cells, reach };
}

// Writes square maps of any size, in each of the encodings that large maps are saved in.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { seededRandom } from '../../app/core/random.ts';
import { writePng } from '../../app/formats/png.ts';

export const TILE = 16;
const SHEET_SIDE = 16 * TILE;
const CHUNK = 16;

export const ENCODINGS = ['CSV', 'base64', 'zlib', 'zstd', 'JSON', 'chunks'] as const;

export interface MapFile {
  readonly side: number;
  readonly encoding: (typeof ENCODINGS)[number];
  readonly orientation: 'orthogonal' | 'isometric';
}

/** Opaque squares for orthogonal maps, and diamonds twice as wide for isometric ones. */
export async function writeSheets(folder: string): Promise<void> {
  const random = seededRandom(1);
  for (const name of ['orthogonal', 'isometric']) {
    const pixels = new Uint8Array(4 * SHEET_SIDE ** 2).map((_, at) => {
      if (at % 4 < 3) return 256 * random();
      const [x, y] = [(at >> 2) % (2 * TILE), Math.floor(at / 4 / SHEET_SIDE) % TILE];
      const fromCentre = Math.abs(x + 0.5 - TILE) + Math.abs(2 * y + 1 - TILE);
      return name === 'orthogonal' || fromCentre <= TILE ? 255 : 0;
    });
    await writePng(join(folder, `${name}.png`), { width: SHEET_SIDE, height: SHEET_SIDE, pixels });
  }
}

/** Node 20 has no zstd encoder, so the frame holds stored blocks. */
function zstdFrame(bytes: Buffer): Buffer {
  const MOST = 2 ** 17;
  // The magic number, and a window of 2 MiB as zstd's default level has.
  const parts: Buffer[] = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58])];
  for (let at = 0; at < bytes.length; at += MOST) {
    const [start, block] = [Buffer.alloc(3), bytes.subarray(at, at + MOST)];
    start.writeUIntLE(8 * block.length + Number(at + MOST >= bytes.length), 0, 3);
    parts.push(start, block);
  }
  return Buffer.concat(parts);
}

/** Every cell holds one of 128 tiles, at random. Returns the file's path. */
export function writeMap(folder: string, { side, encoding, orientation }: MapFile): string {
  const random = seededRandom(side);
  const ids = (count: number) => new Uint32Array(count).map(() => 1 + 128 * random());
  const csv = (width: number): string =>
    Array.from({ length: width }, () => ids(width).join()).join(',\n');
  const bytes = (): Buffer => Buffer.from(ids(side * side).buffer);
  const packed = (attribute: string, data: Buffer): string =>
    `<data encoding="base64" ${attribute}>\n${data.toString('base64')}\n</data>`;
  const chunk = (_: unknown, index: number): string => {
    const [x, y] = [(index * CHUNK) % side, CHUNK * Math.floor((index * CHUNK) / side)];
    const place = `x="${x - side / 2}" y="${y - side / 2}" width="${CHUNK}" height="${CHUNK}"`;
    return `<chunk ${place}>\n${csv(CHUNK)}\n</chunk>`;
  };

  const tile = { tilewidth: orientation === 'isometric' ? 2 * TILE : TILE, tileheight: TILE };
  const size = { width: side, height: side };
  const image = `${orientation}.png`;
  const attributes = (fields: object): string =>
    Object.entries(fields)
      .map(([name, value]) => `${name}="${value}"`)
      .join(' ');
  const tmx = (data: string, infinite = 0): string =>
    `<map ${attributes({ orientation, infinite, ...size, ...tile })}>
<tileset firstgid="1" name="tiles" ${attributes(tile)}><image source="${image}"/></tileset>
<layer name="ground" ${attributes(size)}>${data}</layer></map>`;
  const tilesets = [{ firstgid: 1, name: 'tiles', image, ...tile }];
  const layers = [{ type: 'tilelayer', name: 'ground', ...size, data: [] }];
  const text = {
    CSV: () => tmx(`<data encoding="csv">\n${csv(side)}\n</data>`),
    base64: () => tmx(packed('', bytes())),
    zlib: () => tmx(packed('compression="zlib"', deflateSync(bytes(), { level: 1 }))),
    zstd: () => tmx(packed('compression="zstd"', zstdFrame(bytes()))),
    JSON: () =>
      JSON.stringify({ orientation, ...size, ...tile, tilesets, layers }).replace(
        '[]',
        `[${csv(side).replaceAll(',', ', ')}]`,
      ),
    chunks: () => {
      const chunks = Array.from({ length: (side / CHUNK) ** 2 }, chunk);
      return tmx(`<data encoding="csv">\n${chunks.join('\n')}\n</data>`, 1);
    },
  }[encoding]();
  const extension = encoding === 'JSON' ? 'tmj' : 'tmx';
  const path = join(folder, `${orientation}-${side}-${encoding}.${extension}`);
  writeFileSync(path, text);
  return path;
}

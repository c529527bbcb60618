import { createRequire } from 'node:module';
import type * as Bmp from 'bmp-ts';
import type { Bitmap } from '../core/colour.ts';
import { FileError, messageOf } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import { grouped } from '../core/text.ts';
import { withInputFile } from './input-file.ts';
import { loadSharp } from './sharp.ts';

const unreadable = (error: unknown): FileError =>
  new FileError(`it cannot be read as an image (${messageOf(error).split('\n')[0]})`);

const require = createRequire(import.meta.url);

function decodeBmp(bytes: Buffer, mostPixels: number): Bitmap {
  const options = { toRGBA: true, maxResolutionInMP: mostPixels / 1e6 };
  const { width, height, bitPP, data } = (require('bmp-ts') as typeof Bmp).decode(bytes, options);
  // The library leaves alpha at 0 for the depths that have none.
  if (bitPP !== 16 && bitPP !== 32) for (let i = 3; i < data.length; i += 4) data[i] = 255;
  return { width, height, pixels: data };
}

/** A TGA has no signature. This is its header, with a picture type and 8, 24 or 32 bits a pixel. */
const isTga = (bytes: Buffer): boolean =>
  bytes[1] <= 1 && [1, 2, 3, 9, 10, 11].includes(bytes[2]) && [8, 24, 32].includes(bytes[16]);

type TgaReader = new () => {
  load(bytes: Uint8Array): void;
  getImageData(into: { data: Uint8Array }): unknown;
};

function decodeTga(bytes: Buffer, mostPixels: number): Bitmap {
  const [width, height] = [bytes.readUInt16LE(12), bytes.readUInt16LE(14)];
  // The library trusts the header. A run holds at most 128 pixels.
  const leastBytes = (width * height * bytes[16]) / 8 / (bytes[2] > 8 ? 128 : 1);
  if (18 + leastBytes > bytes.length) throw new Error('the TGA is cut off');
  if (width * height > mostPixels) throw new Error(`it has over ${grouped(mostPixels)} pixels`);
  const reader = new (require('tga-js') as TgaReader)();
  const pixels = new Uint8Array(4 * width * height);
  reader.load(bytes);
  reader.getImageData({ data: pixels });
  return { width, height, pixels };
}

/** The stored values, with no colour profile applied: map editors and 3D formats apply none. */
export async function decodeImage(
  bytes: Uint8Array,
  mostPixels: number = LIMITS.imagePixels,
): Promise<Bitmap> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const sharp = loadSharp();
  try {
    if (buffer.toString('latin1', 0, 2) === 'BM') return decodeBmp(buffer, mostPixels);
    if (isTga(buffer)) return decodeTga(buffer, mostPixels);
    const image = sharp(bytes, {
      limitInputPixels: Math.max(1, mostPixels),
      ignoreIcc: true,
      failOn: 'error',
    });
    const raw = image.toColourspace('srgb').ensureAlpha().raw({ depth: 'uchar' });
    const { data, info } = await raw.toBuffer({ resolveWithObject: true });
    return { width: info.width, height: info.height, pixels: data };
  } catch (error) {
    throw unreadable(error);
  }
}

/** From the header alone. */
export async function countPixels(bytes: Uint8Array): Promise<number> {
  const sharp = loadSharp();
  try {
    const { width, height } = await sharp(bytes, { limitInputPixels: false }).metadata();
    return width * height;
  } catch (error) {
    throw unreadable(error);
  }
}

export const readImage = (path: string, mostPixels?: number): Promise<Bitmap> =>
  withInputFile(path, async (file) =>
    decodeImage(await file.readAll(LIMITS.imageFileBytes), mostPixels),
  );

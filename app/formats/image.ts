import type { Bitmap } from '../core/colour.ts';
import { FileError, messageOf } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import { withInputFile } from './input-file.ts';
import { loadSharp } from './sharp.ts';

const unreadable = (error: unknown): FileError =>
  new FileError(`it cannot be read as an image (${messageOf(error).split('\n')[0]})`);

/** The stored values, with no colour profile applied: map editors and 3D formats apply none. */
export async function decodeImage(
  bytes: Uint8Array,
  mostPixels: number = LIMITS.imagePixels,
): Promise<Bitmap> {
  const sharp = loadSharp();
  try {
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

import type { Bitmap } from '../core/colour.ts';
import { blame } from '../core/errors.ts';
import { writeWhole } from './output-file.ts';
import { loadSharp } from './sharp.ts';

/** The file appears whole or not at all. */
export async function writePng(path: string, { width, height, pixels }: Bitmap): Promise<void> {
  const image = loadSharp()(pixels, {
    raw: { width, height, channels: 4 },
    limitInputPixels: false,
  });
  const encoded = await image.png().toBuffer();
  await blame(path, () => writeWhole(path, (write) => write(encoded)));
}

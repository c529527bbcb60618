import { stat } from 'node:fs/promises';
import sharp from 'sharp';
import writeFileAtomic from 'write-file-atomic';
import type { Bitmap } from '../core/colour.ts';
import { blame, FileError } from '../core/errors.ts';

/** By identity, not by name, so that a link or another spelling of an input is refused too. */
export async function refuseToReplace(output: string, inputs: readonly string[]): Promise<void> {
  const identity = (path: string): Promise<string | undefined> =>
    stat(path, { bigint: true }).then(
      ({ dev, ino }) => `${dev}:${ino}`,
      () => undefined,
    );
  const existing = await identity(output);
  if (existing && (await Promise.all(inputs.map(identity))).includes(existing)) {
    throw new FileError(`${output}: it is one of the inputs, and would be overwritten`);
  }
}

/** The file appears whole or not at all. */
export async function writePng(path: string, { width, height, pixels }: Bitmap): Promise<void> {
  const image = sharp(pixels, { raw: { width, height, channels: 4 }, limitInputPixels: false });
  const encoded = await image.png().toBuffer();
  await blame(path, () => writeFileAtomic(path, encoded));
}

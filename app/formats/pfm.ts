import { endianness } from 'node:os';
import { blame } from '../core/errors.ts';
import type { Size } from '../core/geometry.ts';
import { writeWhole } from './output-file.ts';

/** A Portable Float Map of one channel. The file's rows run from the bottom up. */
export async function writePfm(
  path: string,
  { width, height }: Size,
  values: Float32Array,
): Promise<void> {
  const rows = new Float32Array(values.length);
  for (let y = 0; y < height; y++)
    rows.set(values.subarray(y * width, (y + 1) * width), (height - 1 - y) * width);
  const header = `Pf\n${width} ${height}\n${endianness() === 'LE' ? '-' : ''}1.0\n`;
  await blame(path, () =>
    writeWhole(path, async (write) => {
      await write(Buffer.from(header));
      await write(new Uint8Array(rows.buffer));
    }),
  );
}

// Writes rows of numbers as a binary PLY of points.
import type { Write } from '../output-file.ts';
import type { Property } from './header.ts';
import { headerBytes } from './write.ts';

/** Writes the header, and gives a function that writes `count` rows, with a number for each property. */
export async function startPointPly(
  write: Write,
  comments: readonly string[],
  points: number,
  properties: readonly Property[],
) {
  const lines = properties.map(({ name, type }) => `property ${type.name} ${name}`);
  await write(headerBytes(comments, [`element vertex ${points}`, ...lines]));
  const stride = properties.reduce((sum, { type }) => sum + type.bytes, 0);
  let view = new DataView(new ArrayBuffer(0));

  return (rows: Float64Array, count: number): Promise<void> => {
    if (view.byteLength < count * stride) view = new DataView(new ArrayBuffer(count * stride));
    let start = 0;
    for (const [column, { type }] of properties.entries()) {
      for (let row = 0; row < count; row++) {
        type.write(view, start + row * stride, rows[row * properties.length + column]);
      }
      start += type.bytes;
    }
    return write(new Uint8Array(view.buffer, 0, count * stride));
  };
}

import { gunzipSync, inflateSync } from 'node:zlib';
import { ZSTDDecoder } from 'zstddec';
import { FileError } from '../core/errors.ts';
import { grouped } from '../core/text.ts';

export type Compression = 'zlib' | 'gzip' | 'zstd';

/** Stops as soon as the data passes `mostBytes`, so a small file cannot claim a lot of memory. */
export async function unpack(
  packed: Uint8Array,
  compression: Compression,
  mostBytes: number,
): Promise<Uint8Array> {
  const failure = new FileError(
    `its ${compression} data is damaged, or unpacks to more than ${grouped(mostBytes)} bytes`,
  );
  try {
    if (compression !== 'zstd') {
      return (compression === 'zlib' ? inflateSync : gunzipSync)(packed, {
        maxOutputLength: mostBytes || 1,
      });
    }
    const decoder = new ZSTDDecoder();
    await decoder.init();
    // It reports any error by returning nothing.
    const bytes = decoder.decode(packed, mostBytes || 1);
    if (bytes.length > 0 || mostBytes === 0) return bytes;
  } catch {
    // Every way of failing means the same to the user.
  }
  throw failure;
}

import { constants, gunzipSync, inflateSync } from 'node:zlib';
import { FileError } from '../core/errors.ts';
import { clamp } from '../core/geometry.ts';
import { grouped } from '../core/text.ts';
import type { Pieces } from './bytes.ts';
import { unzstd } from './thread/zstd.ts';

export type Compression = 'zlib' | 'gzip' | 'zstd';

/** Deflate can pack no tighter than this. */
const BEST_DEFLATE_RATIO = 1032;

/** All at once, because a map may have tens of thousands of chunks, and streams are slow to start. */
function inflate(packed: Uint8Array, compression: Compression, mostBytes: number): Uint8Array {
  return (compression === 'zlib' ? inflateSync : gunzipSync)(packed, {
    maxOutputLength: mostBytes || 1,
    // One piece of the right size, so that none have to be joined.
    chunkSize: constants.Z_MIN_CHUNK + clamp(mostBytes, 0, packed.length * BEST_DEFLATE_RATIO),
  });
}

/** Stops as soon as the data passes `mostBytes`, so a small file cannot claim a lot of memory. */
export async function* unpack(
  packed: Uint8Array,
  compression: Compression,
  mostBytes: number,
): Pieces {
  let left = mostBytes;
  try {
    const pieces =
      compression === 'zstd'
        ? unzstd(packed, mostBytes)
        : [inflate(packed, compression, mostBytes)];
    for await (const piece of pieces) {
      left -= piece.length;
      if (left < 0) throw new FileError('too long');
      yield piece;
    }
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (!(error instanceof FileError || code === 'ERR_BUFFER_TOO_LARGE' || code.startsWith('Z_')))
      throw error;
    // Every way of failing means the same to the user.
    throw new FileError(
      `its ${compression} data is damaged, or unpacks to more than ${grouped(mostBytes)} bytes`,
    );
  }
}

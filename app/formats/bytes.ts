// Reads bytes in order and a piece at a time, from a file, from memory or out of a decompressor.
import { pipeline, Readable } from 'node:stream';
import { createGunzip, createInflateRaw } from 'node:zlib';
import { FileError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import { mebibytes } from '../core/text.ts';

/** Bytes that can be read at any offset. An InputFile is one. */
export interface Source {
  readonly size: number;
  /** Gives fewer bytes if there are no more. */
  read(position: number, length: number): Promise<Uint8Array>;
}

export const inMemory = (bytes: Uint8Array): Source => ({
  size: bytes.length,
  read: (position, length) => Promise.resolve(bytes.subarray(position, position + length)),
});

export const viewOf = ({ buffer, byteOffset, byteLength }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, byteLength);

export const textOf = ({ buffer, byteOffset, byteLength }: Uint8Array): string =>
  Buffer.from(buffer, byteOffset, byteLength).toString('latin1');

export const getUint64 = (view: DataView, at: number): number =>
  Number(view.getBigUint64(at, true));

export const cutOff = (): FileError => new FileError('the file is cut off');

export async function readExactly(source: Source, at: number, length: number): Promise<Uint8Array> {
  const bytes = at >= 0 && at + length <= source.size ? await source.read(at, length) : undefined;
  if (bytes?.length !== length) throw cutOff();
  return bytes;
}

/** Holds what a file says it unpacks to against the limits, before any of it is unpacked. */
export function checkUnpackedSize(unpacked: number, packed: number): void {
  const inProportion = Math.max(LIMITS.unpackedFreely, packed * LIMITS.unpackRatio);
  const most = Math.min(inProportion, LIMITS.unpackedBytes);
  if (unpacked > most) {
    throw new FileError(
      `it would unpack to ${mebibytes(unpacked)}, past the limit of ${mebibytes(most)} for its size`,
    );
  }
}

export type Pieces = AsyncGenerator<Uint8Array, void>;

const PIECE_BYTES = 2 ** 18;

export async function* piecesOf(source: Source, start = 0, end = source.size): Pieces {
  for (let at = start; at < end; at += PIECE_BYTES) {
    yield await readExactly(source, at, Math.min(PIECE_BYTES, end - at));
  }
}

/** zlib works on another thread, and only as far ahead as it is read. */
export async function* inflated(packed: Pieces, wrapper: 'gzip' | 'deflate'): Pieces {
  const inflater = (wrapper === 'gzip' ? createGunzip : createInflateRaw)({
    chunkSize: PIECE_BYTES,
  });
  // A failure of either stream comes out of the loop below.
  pipeline(Readable.from(packed, { highWaterMark: 1 }), inflater, () => {});
  try {
    yield* inflater as AsyncIterable<Uint8Array>;
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    throw new FileError(`its ${wrapper} data is cut off or damaged`);
  }
}

/** Hands out runs of the lengths that a reader wants, whatever the pieces' own lengths are. */
export class ByteStream {
  position = 0;
  private piece: Uint8Array = new Uint8Array(0);
  private joined = new Uint8Array(0);

  constructor(private readonly pieces: Pieces) {}

  /** Up to `most` bytes, and none only at the end. */
  private async next(most: number): Promise<Uint8Array> {
    if (this.piece.length === 0) this.piece = (await this.pieces.next()).value ?? this.piece;
    const bytes = this.piece.subarray(0, most);
    this.piece = this.piece.subarray(bytes.length);
    this.position += bytes.length;
    return bytes;
  }

  /** Fewer than `length` only at the end. The bytes are valid until the next call. */
  async takeUpTo(length: number): Promise<Uint8Array> {
    if (this.joined.length < length) this.joined = new Uint8Array(length);
    let filled = 0;
    while (filled < length) {
      const bytes = await this.next(length - filled);
      if (bytes.length === 0) break;
      this.joined.set(bytes, filled);
      filled += bytes.length;
    }
    return this.joined.subarray(0, filled);
  }

  async take(length: number): Promise<Uint8Array> {
    const bytes = await this.takeUpTo(length);
    if (bytes.length < length) throw cutOff();
    return bytes;
  }

  async skip(length: number): Promise<void> {
    for (const end = this.position + length; this.position < end;) {
      if ((await this.next(end - this.position)).length === 0) throw cutOff();
    }
  }

  async close(): Promise<void> {
    await this.pieces.return();
  }
}

export async function withStream<T>(
  pieces: Pieces,
  work: (stream: ByteStream) => Promise<T>,
): Promise<T> {
  const stream = new ByteStream(pieces);
  try {
    return await work(stream);
  } finally {
    await stream.close();
  }
}

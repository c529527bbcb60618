import { open, stat, type FileHandle } from 'node:fs/promises';
import { FileError } from '../core/errors.ts';
import { mebibytes } from '../core/text.ts';

/** A file that is read in pieces, so that its size is not limited by a Buffer's. */
export class InputFile {
  constructor(
    readonly path: string,
    readonly size: number,
    private readonly handle: FileHandle,
  ) {}

  /** Fills `bytes` from `position`, or as much of it as the file has. */
  async readInto(bytes: Uint8Array, position: number): Promise<Uint8Array> {
    let filled = 0;
    while (filled < bytes.length) {
      const length = Math.min(bytes.length - filled, 2 ** 30);
      const { bytesRead } = await this.handle.read(bytes, filled, length, position + filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return bytes.subarray(0, filled);
  }

  read(position: number, length: number): Promise<Uint8Array> {
    return this.readInto(
      new Uint8Array(Math.max(0, Math.min(length, this.size - position))),
      position,
    );
  }

  async readAll(limit: number): Promise<Uint8Array> {
    if (this.size <= limit) return this.read(0, this.size);
    throw new FileError(`it is ${mebibytes(this.size)}, past the limit of ${mebibytes(limit)}`);
  }
}

export async function withInputFile<T>(
  path: string,
  work: (file: InputFile) => Promise<T>,
): Promise<T> {
  // Checked before opening, because opening a pipe waits for a writer.
  const stats = await stat(path);
  if (stats.isDirectory()) throw new FileError('it is a folder, not a file');
  if (!stats.isFile()) throw new FileError('it is not a regular file');
  if (stats.size === 0) throw new FileError('the file is empty');
  const handle = await open(path);
  try {
    return await work(new InputFile(path, stats.size, handle));
  } finally {
    await handle.close();
  }
}

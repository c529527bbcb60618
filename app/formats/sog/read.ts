// PlayCanvas's SOG: a meta.json and lossless WebP images, loose in a folder or zipped.
import { stat } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { LIMITS } from '../../core/limits.ts';
import { mebibytes, quoted } from '../../core/text.ts';
import { withStream } from '../bytes.ts';
import type { Contents } from '../format.ts';
import { withInputFile, type InputFile } from '../input-file.ts';
import { parseJson, readText } from '../text.ts';
import { entryPieces, listZip, type ZipEntry } from '../zip.ts';
import { decodeSog, type SogFiles, type SogPart } from './decode.ts';
import { parseSogMeta } from './meta.ts';

/** Where a file that a scene names lies. The path is added to `companions`. */
export function locate(folder: string, name: string, companions: Set<string>): string {
  if (name.includes('\0')) throw new FileError(`${quoted(name)} is not a file name`);
  const path = join(folder, name.replaceAll('\\', '/'));
  companions.add(path);
  return path;
}

function wholePart(metaText: string, files: SogFiles): SogPart {
  const meta = parseSogMeta(parseJson(metaText));
  return { meta, files, runs: [{ offset: 0, count: meta.count }] };
}

async function loosePart(file: InputFile, companions: Set<string>): Promise<SogPart> {
  const pathOf = (name: string): string => locate(dirname(file.path), name, companions);
  return wholePart(await readText(file), {
    read: (name) => withInputFile(pathOf(name), (image) => image.readAll(LIMITS.imageFileBytes)),
    sizeOf: async (name) => (await stat(pathOf(name))).size,
  });
}

/** The archive is opened again for each image, so that many parts need no open files. */
async function zippedPart(file: InputFile): Promise<SogPart> {
  const entries = await listZip(file);
  // Zipping a scene's folder, rather than its files, puts them all one level down.
  const index = entries.find(({ name }) => posix.basename(name) === 'meta.json');
  if (!index) throw new FileError('the archive has no meta.json, so it is not a SOG scene');
  const find = (name: string): ZipEntry => {
    const path = posix.join(posix.dirname(index.name), name);
    const entry = entries.find((each) => posix.normalize(each.name) === path);
    if (!entry) throw new FileError('it is not in the archive');
    return entry;
  };
  const read = (entry: ZipEntry, limit: number): Promise<Uint8Array> => {
    if (entry.bytes > limit)
      throw new FileError(`it unpacks past the limit of ${mebibytes(limit)}`);
    return withInputFile(file.path, (archive) =>
      withStream(entryPieces(archive, entry), (stream) => stream.take(entry.bytes)),
    );
  };
  return wholePart(new TextDecoder().decode(await read(index, LIMITS.textBytes)), {
    read: (name) => read(find(name), LIMITS.imageFileBytes),
    sizeOf: (name) => Promise.resolve(find(name).packedBytes),
  });
}

/** One of the files that a lod-meta.json names. */
export const readChunk = (path: string, companions = new Set<string>()): Promise<SogPart> =>
  withInputFile(path, (file) =>
    /\.sog$/i.test(path) ? zippedPart(file) : loosePart(file, companions),
  );

export async function readLooseSog(file: InputFile, job: Job): Promise<Contents> {
  const companions = new Set<string>();
  const contents = await decodeSog(await loosePart(file, companions), job);
  return { ...contents, companions: [...companions] };
}

export const readZippedSog = async (file: InputFile, job: Job): Promise<Contents> =>
  decodeSog(await zippedPart(file), job);

// What a streamed SOG scene has besides its index, so that writing over one leaves nothing of it.
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

export const STREAMED_INDEX = 'lod-meta.json';

export const isStreamedIndex = (path: string): boolean =>
  basename(path).toLowerCase() === STREAMED_INDEX;

/** An index may name any path. Only the names that writers give their own chunks are taken as its own. */
const CHUNK = /^(\d+_\d+|env)\/meta\.json$/;
const CHUNK_FILE =
  /^(meta\.json|(means_[lu]|quats|scales|sh0|shN_(centroids|labels)|blind_\d+)\.webp)$/;

/** The paths of the chunks' files. There are none unless `path` is an index that can be read. */
export async function chunkFilesOf(path: string): Promise<string[]> {
  if (!isStreamedIndex(path)) return [];
  const index = await readFile(path)
    .then((bytes) => JSON.parse(new TextDecoder().decode(bytes)) as Record<string, unknown> | null)
    .catch(() => undefined);
  const files = [];
  for (const chunk of new Set([index?.filenames, index?.environment].flat())) {
    if (typeof chunk !== 'string' || !CHUNK.test(chunk)) continue;
    const folder = join(dirname(path), dirname(chunk));
    for (const name of await readdir(folder).catch(() => []))
      if (CHUNK_FILE.test(name)) files.push(join(folder, name));
  }
  return files;
}

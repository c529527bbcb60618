// Opens a project's file: where it was, or else where the user says to look.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { blame, FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { Opened, openScene } from '../open.ts';
import { fingerprintOf, sizeOf } from './fingerprint.ts';
import { isDemo } from './paths.ts';
import type { StoredFile } from './schema.ts';

const MOST_FOLDERS = 10_000;

/** `place`, and then what lies under it with the file's ending or the folder's name, nearest first. */
async function* candidatesIn(place: string, { path, bytes }: StoredFile, job: Job) {
  yield place;
  const likenessOf = (name: string): string =>
    bytes === undefined ? basename(name) : extname(name).toLowerCase();
  const folders = [place];
  for (let next = 0; next < Math.min(folders.length, MOST_FOLDERS); next++) {
    job.signal?.throwIfAborted();
    for (const entry of await readdir(folders[next], { withFileTypes: true }).catch(() => [])) {
      const found = join(folders[next], entry.name);
      if (likenessOf(entry.name) === likenessOf(path)) yield found;
      if (entry.isDirectory()) folders.push(found);
    }
  }
}

/** Undefined if the data that the project was made on is in none of these places. */
export async function findFile(
  stored: StoredFile,
  expected: string,
  places: Iterable<string>,
  job: Job,
  open: typeof openScene,
): Promise<Opened | undefined> {
  const options = { lod: stored.lod, columns: stored.columns };
  if (isDemo(expected)) return open(expected, job, options);
  const openIfSame = async (path: string): Promise<Opened | undefined> => {
    if (!existsSync(path) || (await sizeOf(path)) !== stored.bytes) return undefined;
    const opened = await open(path, job, options);
    const fingerprint = await blame(path, () => fingerprintOf(opened, job));
    return fingerprint?.sha256 === stored.sha256 ? opened : undefined;
  };

  let unreadable: FileError | undefined;
  const orNothing = (error: unknown): undefined => {
    if (!(error instanceof FileError)) throw error;
  };
  const inPlace = await openIfSame(expected).catch((error: FileError) =>
    orNothing((unreadable = error)),
  );
  if (inPlace) return inPlace;
  for (const place of places) {
    if (!existsSync(place)) throw new FileError(`--find ${place}: no such file or folder`);
    for await (const path of candidatesIn(place, stored, job)) {
      const found = path !== expected && (await openIfSame(path).catch(orNothing));
      if (found) return found;
    }
  }
  // The reader's own words say more than that it has changed.
  if (unreadable) throw unreadable;
  return undefined;
}

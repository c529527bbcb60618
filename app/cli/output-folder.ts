// A folder of numbered pictures, which other programs will take for one series.
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { blame, FileError, UsageError } from '../core/errors.ts';
import { counted } from '../core/text.ts';
import { refuseToReplace } from '../formats/output-file.ts';
import { isFilmPath } from '../headless/film.ts';

const FILM = /\.(mp4|m4v|mov|webm|mkv|avi|wmv|flv|ogv|mpe?g|mxf|gif|apng)$/i;
const PICTURE = /\.(png|jpe?g|webp|avif|heic|jxl|tiff?|exr|hdr|bmp|tga|pdf|zip)$/i;

const isFolder = async (path: string): Promise<boolean> =>
  !!(await stat(path).catch(() => undefined))?.isDirectory();

export const namesFilm = async (output: string): Promise<boolean> =>
  isFilmPath(output) && !(await isFolder(output));

/** Refuses a name that was plainly meant for one file. */
export async function checkFolderName(folder: string): Promise<void> {
  if (!FILM.test(folder) && !PICTURE.test(folder)) return;
  if (await isFolder(folder)) return;
  const advice = FILM.test(folder) ? '; render makes films that end in .mp4 or .webm' : '';
  throw new UsageError(`${folder}: -o names a folder here, for numbered PNGs${advice}`);
}

interface Series {
  /** Matches the names of any series of this kind. */
  readonly pattern: RegExp;
  readonly names: readonly string[];
  /** Those that this run writes, if other runs write the rest. */
  readonly share?: readonly string[];
}

/** Makes the folder, with no picture in it that would pass for one of this series. Returns notes. */
export async function prepareFolder(
  folder: string,
  { pattern, names, share = names }: Series,
  inputs: readonly string[],
  deletesLeftovers = false,
): Promise<string[]> {
  await blame(folder, () => mkdir(folder, { recursive: true }));
  const [own, written] = [new Set(names), new Set(share)];
  const present = (await blame(folder, () => readdir(folder))).sort();
  const leftovers = present.filter((name) => pattern.test(name) && !own.has(name));
  const what = `${counted(leftovers.length, 'picture')} of an earlier series, from ${leftovers[0]}`;
  if (leftovers.length > 0 && !deletesLeftovers) {
    throw new FileError(
      `${folder}: it holds ${what}, which would pass for part of this one; ` +
        'name another folder, or give --overwrite to delete them',
    );
  }
  const lost = [...present.filter((name) => written.has(name)), ...leftovers];
  await refuseToReplace(
    lost.map((name) => join(folder, name)),
    inputs,
  );
  // Another share may be deleting them too.
  for (const name of leftovers) await blame(folder, () => rm(join(folder, name), { force: true }));
  return leftovers.length > 0 ? [`${folder}: deleted ${what}`] : [];
}

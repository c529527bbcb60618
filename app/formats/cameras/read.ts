import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { blame, FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted } from '../../core/text.ts';
import { withInputFile } from '../input-file.ts';
import { notesOf } from '../splat-contents.ts';
import { parseJson, readText } from '../text.ts';
import type { NamedCamera } from './camera.ts';
import { binaryImages, binaryLenses, textImages, textLenses } from './colmap.ts';
import { inriaCameras, nerfCameras } from './json.ts';

export interface Cameras {
  /** Never empty. In the file's order, but by name for COLMAP, whose order means nothing. */
  readonly cameras: readonly NamedCamera[];
  readonly notes: readonly string[];
  /** Every file that was read. */
  readonly files: readonly string[];
}

type Found = Omit<Cameras, 'notes'>;

/** In a folder, the first of these is taken. A trainer's own cameras match its scene best. */
const USUAL_NAMES = [
  'cameras.json',
  'images.bin',
  'images.txt',
  'transforms.json',
  'transforms_train.json',
];
const USUAL_FOLDERS = ['.', 'sparse/0', 'sparse', '0', 'colmap/sparse/0'];

/** The path of the first of `wanted` that the folder has, in upper or lower case. */
async function findIn(folder: string, wanted: readonly string[]): Promise<string | undefined> {
  const names = await readdir(folder).catch(() => []);
  const [found] = wanted.flatMap((name) => names.filter((each) => each.toLowerCase() === name));
  return found && join(folder, found);
}

async function findCameraFile(folder: string): Promise<string> {
  for (const inner of USUAL_FOLDERS) {
    const path = await findIn(join(folder, inner), USUAL_NAMES);
    if (path) return path;
  }
  throw new FileError('it is a folder with no cameras.json, transforms.json or COLMAP model in it');
}

/** Either file of the model stands for both. */
async function readColmap(folder: string, extension: string, job: Job): Promise<Found> {
  const files = [];
  for (const name of [`cameras${extension}`, `images${extension}`]) {
    const path = await findIn(folder, [name]);
    if (!path) throw new FileError(`a COLMAP model needs ${name} in the same folder`);
    files.push(path);
  }
  const [lensPath, imagePath] = files;
  const isText = extension === '.txt';
  const lenses = await blame(basename(lensPath), () =>
    withInputFile(lensPath, (file) => (isText ? textLenses(file, job) : binaryLenses(file))),
  );
  const cameras = await blame(basename(imagePath), () =>
    withInputFile(imagePath, (file) => (isText ? textImages : binaryImages)(file, lenses, job)),
  );
  const collator = new Intl.Collator('en', { numeric: true });
  return { cameras: cameras.sort((a, b) => collator.compare(a.name, b.name)), files };
}

async function readCameraFile(path: string, job: Job): Promise<Found> {
  const extension = extname(path).toLowerCase();
  if (/^(cameras|images|points3D)\.(txt|bin)$/i.test(basename(path))) {
    return readColmap(dirname(path), extension, job);
  }
  if (extension !== '.json') {
    throw new FileError("it is not JSON, nor a COLMAP model's cameras or images, as .txt or .bin");
  }
  const json = parseJson(await withInputFile(path, readText));
  return {
    cameras: Array.isArray(json) ? inriaCameras(json) : await nerfCameras(json, path),
    files: [path],
  };
}

/**
 * Reads INRIA's cameras.json, a transforms.json or a COLMAP model, or finds one in a folder.
 * Poses are in the coordinates that the scene's file stores. Any failure is a FileError that
 * starts with the path.
 */
export function readCameras(path: string, job: Job = {}): Promise<Cameras> {
  return blame(path, async () => {
    const file = (await stat(path)).isDirectory() ? await findCameraFile(path) : path;
    const { cameras, files } = await readCameraFile(file, job);
    if (cameras.length === 0) throw new FileError('it holds no cameras');
    const distorted = cameras.filter(({ isDistorted }) => isDistorted).length;
    const panoramas = cameras.filter(({ isPanorama }) => isPanorama).length;
    const notes = notesOf(
      distorted > 0 && `the lens distortion of ${counted(distorted, 'camera')} is left out`,
      panoramas > 0 && `only the 90 degrees ahead are drawn of ${counted(panoramas, 'panorama')}`,
    );
    return { cameras, files, notes };
  });
}

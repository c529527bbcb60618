import { readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { blame, FileError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { DEMOS } from '../demos/demos.ts';
import { findFrames, readFrames } from './dynamic/frames.ts';
import type { Contents, OpenOptions } from './format.ts';
import { withInputFile } from './input-file.ts';
import { oriented } from './orient.ts';
import { formatOf } from './registry.ts';
import { stampsOf, type Stamps } from './stamps.ts';

export interface Opened extends Contents {
  /** As the user gave it. */
  readonly path: string;
  readonly name: string;
  readonly format: string;
  /** Of the files that it came from, as they were then. */
  readonly stamps: Stamps;
}

type Found = Omit<Opened, 'path' | 'name'>;

async function readFile(path: string, job: Job, options: OpenOptions): Promise<Found> {
  const stamps = await stampsOf([path]);
  return withInputFile(path, async (file) => {
    const format = await formatOf(file);
    return { format: format.name, stamps, ...(await format.read(file, job, options)) };
  });
}

/** A folder that has one of these is the scene which that file describes. */
const INDEX_FILES = ['lod-meta.json', 'meta.json', 'params.npz'];

async function readIndexed(folder: string, job: Job, options: OpenOptions) {
  const names = await readdir(folder);
  const index = INDEX_FILES.find((name) => names.includes(name));
  if (!index) return undefined;
  const found = await blame(index, () => readFile(join(folder, index), job, options));
  return { ...found, companions: [join(folder, index), ...(found.companions ?? [])] };
}

const isFolder = async (path: string): Promise<boolean> => (await stat(path)).isDirectory();

async function readFolder(folder: string, job: Job, options: OpenOptions): Promise<Found> {
  const indexed = await readIndexed(folder, job, options);
  if (indexed) return indexed;
  return readFrames(await findFrames(folder, INDEX_FILES), job, async (path, frameJob) => {
    const frame = (await isFolder(path)) && (await readIndexed(path, frameJob, options));
    return frame || readFile(path, frameJob, options);
  });
}

/** Opens a file, a folder or a `demo:` scene. Any failure is a FileError that starts with the path. */
export function openScene(path: string, job: Job = {}, options: OpenOptions = {}): Promise<Opened> {
  return blame(path, async () => {
    if (path.startsWith('demo:')) {
      const demo = DEMOS.get(path);
      if (!demo) throw new FileError(`no such demo; there are ${[...DEMOS.keys()].join(', ')}`);
      return {
        path,
        name: path,
        format: 'demo',
        scene: await demo(),
        notes: [],
        stamps: new Map(),
      };
    }
    const read = await ((await isFolder(path)) ? readFolder : readFile)(path, job, options);
    const found = await oriented(read, path, job);
    const stamps = new Map([...(await stampsOf(found.companions ?? [])), ...found.stamps]);
    return { path, name: basename(resolve(path)), ...found, stamps };
  });
}

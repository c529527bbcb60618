import { basename, extname } from 'node:path';
import { blame, FileError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { DEMOS } from '../demos/demos.ts';
import type { Contents, Format } from './format.ts';
import { withInputFile, type InputFile } from './input-file.ts';

/** Readers are imported on first use, so that a splat file does not wait for an image library. */
const FORMATS: readonly Format[] = [
  {
    name: 'ply',
    title: 'a PLY file',
    extensions: ['.ply'],
    signature: /^ply\s/i,
    read: async (file, job) => (await import('./ply/read.ts')).readPly(file, job),
  },
  {
    name: 'tmx',
    title: 'a Tiled map',
    extensions: ['.tmx', '.xml'],
    signature: /^\s*<(\?xml|!--|!DOCTYPE map|map)/,
    read: async (file, job) => (await import('./tiled/read.ts')).readTiledMap(file, job),
  },
  {
    name: 'tmj',
    title: 'a Tiled map',
    extensions: ['.tmj', '.json'],
    signature: /^\s*\{/,
    read: async (file, job) => (await import('./tiled/read.ts')).readTiledMap(file, job),
  },
  {
    name: 'world',
    title: 'a Tiled world',
    extensions: ['.world'],
    signature: /^\s*\{/,
    read: async (file, job) => (await import('./tiled/read.ts')).readTiledWorld(file, job),
  },
  {
    name: 'gltf',
    title: 'a glTF file',
    extensions: ['.gltf', '.glb'],
    signature: /^(glTF|\s*\{)/,
    read: async (file, job) => (await import('./gltf/read.ts')).readGltf(file, job),
  },
  {
    name: 'obj',
    title: 'an OBJ file',
    extensions: ['.obj'],
    signature: /^\s*(#|[a-z_]+\s)/m,
    read: async (file, job) => (await import('./obj/read.ts')).readObj(file, job),
  },
];

/** What mislabelled files tend to be. */
const LOOKALIKES: readonly (readonly [RegExp, string])[] = [
  [/^ply\s/i, 'a PLY file'],
  [/^\s*<(!doctype html|html)/i, 'a web page'],
  [/^(?=\s*<)[^]*<map\s/, 'a Tiled map'],
  [/^\s*</, 'XML'],
  [/^\s*[{[]/, 'JSON'],
  [/^\x89PNG/, 'a PNG image'],
  [/^\xff\xd8\xff/, 'a JPEG image'],
  [/^(\xff\xfe|\xfe\xff)/, 'UTF-16 text; save it as UTF-8'],
  [/^PK/, 'a zip archive'],
  [/^.\x8b/, 'gzip data'],
  [/^glTF/, 'a GLB file'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer; run "git lfs pull"'],
];

async function formatOf(file: InputFile): Promise<Format> {
  const start = Buffer.from(await file.read(0, 4096))
    .toString('latin1')
    .replace(/^\xef\xbb\xbf/, '');
  const extension = extname(file.path).toLowerCase();
  const format = FORMATS.find(({ extensions }) => extensions.includes(extension));
  if (format?.signature.test(start)) return format;

  const lookalike = LOOKALIKES.find(([signature]) => signature.test(start))?.[1];
  const known = FORMATS.map(({ extensions }) => extensions[0]).join(', ');
  const cause = format
    ? `it is not ${format.title}`
    : `its extension is not one that vitrail opens (${known})`;
  throw new FileError(lookalike ? `${cause}: it looks like ${lookalike}` : cause);
}

export interface Opened extends Contents {
  /** As the user gave it. */
  readonly path: string;
  readonly name: string;
  readonly format: string;
}

/** Opens a file or a `demo:` scene. Any failure is a FileError that starts with the path. */
export function openScene(path: string, job: Job = {}): Promise<Opened> {
  return blame(path, async () => {
    if (path.startsWith('demo:')) {
      const demo = DEMOS.get(path);
      if (!demo) throw new FileError(`no such demo; there are ${[...DEMOS.keys()].join(', ')}`);
      return { path, name: path, format: 'demo', scene: await demo(), notes: [] };
    }
    return withInputFile(path, async (file) => {
      const format = await formatOf(file);
      return { path, name: basename(path), format: format.name, ...(await format.read(file, job)) };
    });
  });
}

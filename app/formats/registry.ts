// Which reader a file goes to, by its extension and its first bytes.
import { extname } from 'node:path';
import { FileError } from '../core/errors.ts';
import type { Format } from './format.ts';
import type { InputFile } from './input-file.ts';

const refusal = (cause: string) => () => Promise.reject(new FileError(cause));

const HOLDS_CAMERAS = refusal(
  'it holds cameras, not a scene; open a scene, and give this file to --cameras',
);

/**
 * Readers are imported on first use, so that a splat file does not wait for an image library.
 * Where formats share an extension, the first whose signature matches is taken.
 */
const FORMATS: readonly Format[] = [
  {
    name: 'ply',
    title: 'a PLY file',
    extensions: ['.ply'],
    signature: /^ply\s/i,
    read: async (file, job) => (await import('./ply/read.ts')).readPly(file, job),
  },
  {
    name: 'spz',
    title: 'an SPZ file',
    extensions: ['.spz'],
    signature: /^(.\x8b|NGSP)/,
    read: async (file, job) => (await import('./spz/read.ts')).readSpz(file, job),
  },
  {
    name: 'splat',
    title: 'a .splat file',
    extensions: ['.splat'],
    signature: /^(?!ply\r?\n|\s*<(!doctype html|html)|version https:|NGSP|glTF)/i,
    read: async (file, job) => (await import('./splat/read.ts')).readSplat(file, job),
  },
  {
    name: 'ksplat',
    title: 'a .ksplat file',
    extensions: ['.ksplat'],
    signature: /^\0/,
    read: async (file, job) => (await import('./ksplat/read.ts')).readKsplat(file, job),
  },
  {
    name: 'sog',
    title: 'a zipped SOG scene',
    extensions: ['.sog', '.zip'],
    signature: /^PK/,
    read: async (file, job) => (await import('./sog/read.ts')).readZippedSog(file, job),
  },
  {
    name: 'sog-lod',
    title: 'a scene in JSON',
    extensions: ['.json'],
    signature: /^\s*\{[^]*"(lodLevels|filenames|lods)"\s*:/,
    read: async (file, job, options) =>
      (await import('./sog/levels.ts')).readSogLevel(file, job, options),
  },
  {
    name: 'sog',
    title: 'a scene in JSON',
    extensions: ['.json'],
    signature: /^\s*\{[^]*"(means|quats|scales|sh0|shN)"\s*:\s*\{/,
    read: async (file, job) => (await import('./sog/read.ts')).readLooseSog(file, job),
  },
  {
    name: 'cameras',
    title: 'a scene in JSON',
    extensions: ['.json'],
    signature: /^\s*[{[][^]*"(img_name|transform_matrix|camera_angle_x|fl_x)"\s*:/,
    read: HOLDS_CAMERAS,
  },
  {
    name: 'npz',
    title: 'a NumPy archive',
    extensions: ['.npz'],
    signature: /^PK/,
    read: async (file, job) => (await import('./dynamic/params.ts')).readParams(file, job),
  },
  {
    name: 'las',
    title: 'a LAS or LAZ file',
    extensions: ['.las', '.laz'],
    signature: /^LASF/,
    read: async (file, job) => (await import('./points/las.ts')).readLas(file, job),
  },
  {
    name: 'cameras',
    title: 'a list of points',
    extensions: ['.txt'],
    signature: /^# (Camera|Image) list/,
    read: HOLDS_CAMERAS,
  },
  {
    name: 'xyz',
    title: 'a list of points',
    extensions: ['.xyz', '.pts', '.csv', '.tsv', '.txt', '.asc', '.xyzrgb', '.xyzn'],
    signature: /^(?!ply\s|\s*[<{[]|\s*(ncols|NCOLS)\s|version https:|\xff\xfe|\xfe\xff)[^\0]*$/,
    read: async (file, job, options) =>
      (await import('./points/xyz.ts')).readXyz(file, job, options),
  },
  {
    name: 'tmx',
    title: 'a Tiled map',
    extensions: ['.tmx', '.xml', '.tsx', '.tx'],
    signature: /^\s*<(\?xml|!--|!DOCTYPE map|map|tileset|template)/,
    read: async (file, job) => (await import('./tiled/read.ts')).readTiledMap(file, job),
  },
  {
    name: 'tmj',
    title: 'a Tiled map',
    extensions: ['.tmj', '.json', '.tsj', '.tj'],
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
  {
    name: 'stl',
    title: 'an STL file',
    extensions: ['.stl'],
    // A binary one has no signature, and any words at all in its heading.
    signature: /^(?!\x89PNG|glTF|.\x8b|\xff\xfe[s ]\0)([^]*\0|\s*(solid|facet))/i,
    read: async (file, job) => (await import('./stl/read.ts')).readStl(file, job),
  },
  {
    name: 'project',
    title: 'a vitrail project',
    extensions: ['.vitrail'],
    signature: /^\s*\{/,
    // open-together.ts reads it, since it opens other files in turn.
    read: refusal('it is a project, which must be opened first, and cannot go inside another'),
  },
  {
    name: 'psht',
    title: 'a Postshot project',
    extensions: ['.psht'],
    signature: /^/,
    read: refusal(
      'it is a Postshot project, whose format is closed; export a PLY or SPZ from Postshot',
    ),
  },
];

/** Tilesets, templates and Postshot's projects are known only so as to be explained. */
const NEVER_OPENED = /^\.(ts?[xj]|psht)$/;

export const EXTENSIONS = [...new Set(FORMATS.flatMap(({ extensions }) => extensions))].filter(
  (each) => !NEVER_OPENED.test(each),
);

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
  [/^NGSP/, 'an SPZ file'],
  [/^LASF/, 'a LAS or LAZ file'],
  [/^glTF/, 'a GLB file'],
  [/^\s*ncols\s/i, 'an Esri grid; "gdal_translate -of XYZ" makes points of it'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer; run "git lfs pull"'],
];

export async function formatOf(file: InputFile): Promise<Format> {
  const start = Buffer.from(await file.read(0, 4096))
    .toString('latin1')
    .replace(/^\xef\xbb\xbf/, '');
  const extension = extname(file.path).toLowerCase();
  const candidates = FORMATS.filter(({ extensions }) => extensions.includes(extension));
  const match = candidates.find(({ signature }) => signature.test(start));
  if (match) return match;

  const lookalike = LOOKALIKES.find(([signature]) => signature.test(start))?.[1];
  const format = candidates.at(-1);
  const cause = format
    ? `it is not ${format.title}`
    : `its extension is not one that vitrail opens (${EXTENSIONS.join(', ')})`;
  throw new FileError(lookalike ? `${cause}: it looks like ${lookalike}` : cause);
}

import type { Job } from '../../core/job.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { MeshReading } from '../mesh/reading.ts';
import { Accessors } from './accessors.ts';
import { readContainer } from './container.ts';
import { readGltfMesh } from './mesh.ts';
import { readNodeTree, type Shown } from './nodes.ts';

const holdsSplats = ({ primitive: { extensions } }: Shown): boolean =>
  Boolean(extensions?.KHR_gaussian_splatting ?? extensions?.KHR_spz_gaussian_splats_compression);

/** A glTF opens as splats if its scene has any, and otherwise as a mesh. */
export async function readGltf(file: InputFile, job: Job): Promise<Contents> {
  const reading = new MeshReading(file.path);
  const container = await readContainer(file, reading);
  const asset = { ...container, accessors: await Accessors.read(container), reading };
  const tree = readNodeTree(asset);

  const splats = tree.shown.filter(holdsSplats);
  if (splats.length === 0) return readGltfMesh(asset, tree, job);
  if (splats.length < tree.shown.length)
    reading.notes.add('only its splats are shown, not its meshes');
  return (await import('./splats.ts')).readGltfSplats(asset, tree, splats, job);
}

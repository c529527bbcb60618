import type { Job } from '../../core/job.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { MeshReading } from '../mesh/reading.ts';
import { Accessors } from './accessors.ts';
import { readContainer } from './container.ts';
import { readGltfMesh } from './mesh.ts';
import { readNodeTree } from './nodes.ts';

export async function readGltf(file: InputFile, job: Job): Promise<Contents> {
  const reading = new MeshReading(file.path);
  const container = await readContainer(file, reading);
  const asset = { ...container, accessors: await Accessors.read(container), reading };
  const tree = readNodeTree(asset);
  return readGltfMesh(asset, tree, job);
}

import type { Job } from '../../core/job.ts';
import { counted } from '../../core/text.ts';
import { combineScenes } from '../../scene/group.ts';
import { countTriangles } from '../../scene/mesh.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { MeshReading } from '../mesh/reading.ts';
import { Accessors } from './accessors.ts';
import { readContainer } from './container.ts';
import { withoutDraco } from './draco.ts';
import { isDrawable, readGltfMesh } from './mesh.ts';
import { readNodeTree, type Shown } from './nodes.ts';

const holdsSplats = ({ primitive: { extensions } }: Shown): boolean =>
  Boolean(extensions?.KHR_gaussian_splatting ?? extensions?.KHR_spz_gaussian_splats_compression);

/** A glTF opens as splats, as a mesh, or as a group of the two. */
export async function readGltf(file: InputFile, job: Job): Promise<Contents> {
  const reading = new MeshReading(file.path);
  const container = await withoutDraco(await readContainer(file, reading), job);
  const asset = { ...container, accessors: await Accessors.read(container), reading };
  const tree = readNodeTree(asset);

  const splats = tree.shown.filter(holdsSplats);
  if (splats.length === 0) return readGltfMesh(asset, tree, job);
  const { readGltfSplats } = await import('./splats.ts');
  const contents = await readGltfSplats(asset, tree, splats, job);
  const shown = tree.shown.filter(
    (each) => !holdsSplats(each) && isDrawable(asset, each.primitive),
  );
  if (shown.length === 0)
    return { ...contents, notes: [...new Set([...contents.notes, ...reading.notes])] };

  const mesh = await readGltfMesh(asset, { ...tree, shown }, job);
  const triangles = 'variants' in mesh.scene ? countTriangles(mesh.scene) : 0;
  const other = triangles
    ? `a mesh of ${counted(triangles, 'triangle')}`
    : 'a set of lines or points';
  const note = `it also has ${other}, which is drawn but cannot be converted`;
  return {
    ...contents,
    scene: combineScenes([contents.scene, mesh.scene]),
    notes: [...new Set([...contents.notes, ...mesh.notes, note])],
    companions: mesh.companions,
  };
}

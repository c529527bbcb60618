// Builds a mesh scene from the triangles that a glTF shows.
import { mat4 } from 'gl-matrix';
import { FileError } from '../../core/errors.ts';
import { checkpoint, type Job } from '../../core/job.ts';
import { countVertices, type Geometry, type Joint, type Part } from '../../scene/mesh.ts';
import type { Contents } from '../format.ts';
import { hasData } from './accessors.ts';
import { readChannels } from './animation.ts';
import type { Asset } from './asset.ts';
import { item } from './container.ts';
import { countTrianglesOf, readGeometry } from './geometry.ts';
import { readLook, type Look } from './materials.ts';
import type { NodeTree } from './nodes.ts';
import { Mode, type Primitive } from './schema.ts';

function readSkins({ json, accessors }: Asset, { places }: NodeTree): Joint[][] {
  return json.skins.map(({ joints, inverseBindMatrices }, skin) => {
    const matrices =
      inverseBindMatrices === undefined
        ? undefined
        : accessors.finiteFloats(inverseBindMatrices, 16);
    if (matrices && matrices.length < 16 * joints.length) {
      throw new FileError(`skin ${skin} has fewer inverse bind matrices than joints`);
    }
    return joints.map((node, joint) => ({
      node: item(places, node, 'node'),
      inverseBind: Array.from(matrices?.subarray(16 * joint, 16 * joint + 16) ?? mat4.create()),
    }));
  });
}

/** The skin that moves this geometry, if it has both that and joints. */
function skinFor({ joints }: Geometry, skin: number | undefined, skins: readonly Joint[][]) {
  if (!joints || skin === undefined) return undefined;
  const { length } = item(skins, skin, 'skin');
  const stray = joints.find((joint) => joint >= length);
  if (stray === undefined) return skin;
  throw new FileError(`a vertex follows joint ${stray}, and skin ${skin} has only ${length}`);
}

export function isDrawable(
  { accessors, reading }: Asset,
  { mode, attributes }: Primitive,
): boolean {
  const hasPositions =
    'POSITION' in attributes && hasData(accessors.definition(attributes.POSITION));
  if (mode < Mode.triangles) reading.notes.add('skipped points and lines');
  else if (!hasPositions) reading.notes.add('skipped parts that have no positions');
  return mode >= Mode.triangles && hasPositions;
}

export async function readGltfMesh(asset: Asset, tree: NodeTree, job: Job): Promise<Contents> {
  const { accessors, reading } = asset;
  const shown = tree.shown.filter(({ primitive }) => isDrawable(asset, primitive));
  for (const { primitive } of shown) {
    reading.claim('triangles', countTrianglesOf(accessors, primitive));
  }

  const skins = readSkins(asset, tree);
  const looks = new Map<number | undefined, Look>();
  const geometries = new Map<Primitive, Geometry>();
  const parts: Part[] = [];
  for (const { primitive, node, skin } of shown) {
    const look = looks.get(primitive.material) ?? (await readLook(asset, primitive.material));
    looks.set(primitive.material, look);
    let geometry = geometries.get(primitive);
    if (!geometry) {
      geometry = readGeometry(asset, primitive, look);
      geometries.set(primitive, geometry);
      await checkpoint(job, 'Building', parts.length / shown.length);
    }
    reading.claim('vertices', countVertices(geometry));
    parts.push({ geometry, material: look.material, node, skin: skinFor(geometry, skin, skins) });
  }
  const channels = readChannels(asset, tree);
  return reading.finish({ parts, nodes: tree.nodes, skins, channels });
}

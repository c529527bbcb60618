// Builds a mesh scene from what a glTF shows.
import { mat4 } from 'gl-matrix';
import { FileError } from '../../core/errors.ts';
import { checkpoint, type Job } from '../../core/job.ts';
import { countVertices, type Geometry, type Joint, type Part } from '../../scene/mesh.ts';
import type { Contents } from '../format.ts';
import { hasData } from './accessors.ts';
import { readAnimations } from './animation.ts';
import type { Asset } from './asset.ts';
import { item } from './container.ts';
import { countTrianglesOf, readGeometry } from './geometry.ts';
import { readLook, type Look } from './materials.ts';
import { distinctNames } from './names.ts';
import type { NodeTree, Shown } from './nodes.ts';
import type { Primitive } from './schema.ts';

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

export function isDrawable({ accessors, reading }: Asset, { attributes }: Primitive): boolean {
  if ('POSITION' in attributes && hasData(accessors.definition(attributes.POSITION))) return true;
  reading.notes.add('skipped parts that have no positions');
  return false;
}

/** Gives a function that makes the part which shows a primitive in a material. */
function partMaker(asset: Asset, skins: readonly Joint[][]) {
  const looks = new Map<number | undefined, Look>();
  const geometries = new Map<Primitive, Map<string, Geometry>>();
  return async ({ primitive, node, skin }: Shown, materialIndex?: number): Promise<Part> => {
    const look = looks.get(materialIndex) ?? (await readLook(asset, materialIndex));
    looks.set(materialIndex, look);
    const { material, mappings } = look;
    // Variants share a geometry wherever they lay their textures alike.
    const key = JSON.stringify([mappings, material.normalTexture?.uvSet]);
    const known = geometries.get(primitive) ?? new Map<string, Geometry>();
    const geometry = known.get(key) ?? (await readGeometry(asset, primitive, look));
    if (known.size > 0 && !known.has(key)) asset.reading.claim('vertices', countVertices(geometry));
    geometries.set(primitive, known.set(key, geometry));
    return { geometry, material, node, skin: skinFor(geometry, skin, skins) };
  };
}

const materialIn = ({ extensions }: Primitive, variant: number): number | undefined =>
  extensions?.KHR_materials_variants?.mappings.find(({ variants }) => variants.includes(variant))
    ?.material;

export async function readGltfMesh(asset: Asset, tree: NodeTree, job: Job): Promise<Contents> {
  const { json, accessors, reading } = asset;
  const shown = tree.shown.filter(({ primitive }) => isDrawable(asset, primitive));
  for (const { primitive } of shown) {
    reading.claim('triangles', countTrianglesOf(accessors, primitive));
  }

  const skins = readSkins(asset, tree);
  const partOf = partMaker(asset, skins);
  const parts: Part[] = [];
  const seen = new Set<Geometry>();
  for (const each of shown) {
    const part = await partOf(each, each.primitive.material);
    reading.claim('vertices', countVertices(part.geometry));
    if (!seen.has(part.geometry)) await checkpoint(job, 'Building', parts.length / shown.length);
    seen.add(part.geometry);
    parts.push(part);
  }

  const names = distinctNames(json.extensions?.KHR_materials_variants?.variants ?? []);
  reading.claim('parts', names.length * parts.length);
  const variants = names.map((name) => ({ name, parts: [...parts] }));
  for (const [index, variant] of variants.entries()) {
    for (const [place, each] of shown.entries()) {
      const material = materialIn(each.primitive, index);
      if (material !== undefined) variant.parts[place] = await partOf(each, material);
    }
  }
  const motion = readAnimations(asset, tree);
  return reading.finish({ parts, variants, nodes: tree.nodes, skins, ...motion });
}

// A normal map is baked against MikkTSpace's tangents, so a file that has none gets those.
import { pickVertices } from '../../scene/mesh-vertices.ts';
import {
  countVertices,
  topologyOf,
  UV_SETS,
  type Geometry,
  type Material,
} from '../../scene/mesh.ts';
import { NumberList } from './number-list.ts';

/** Corners keep sharing a vertex where their tangents agree: they differ across a mirror seam. */
function splitVertices(geometry: Geometry, atCorners: Float32Array): Geometry {
  const latestCopy = new Int32Array(countVertices(geometry)).fill(-1);
  const picks = new NumberList(Uint32Array);
  const tangents = new NumberList(Float32Array);
  const indices = geometry.indices.map((vertex, corner) => {
    let isSame = latestCopy[vertex] >= 0;
    for (let k = 0; k < 4; k++)
      isSame &&= tangents.items[4 * latestCopy[vertex] + k] === atCorners[4 * corner + k];
    if (isSame) return latestCopy[vertex];
    for (let k = 0; k < 4; k++) tangents.push(atCorners[4 * corner + k] || 0);
    picks.push(vertex);
    return (latestCopy[vertex] = picks.length - 1);
  });
  return { ...pickVertices(geometry, picks.view(), indices), tangents: tangents.view() };
}

export async function withTangents(
  geometry: Geometry,
  { normalTexture }: Pick<Material, 'normalTexture'>,
): Promise<Geometry> {
  const uvs = normalTexture && geometry[UV_SETS[normalTexture.uvSet ?? 0]];
  const hasFaces = topologyOf(geometry) === 'triangles' && geometry.indices.length > 0;
  if (!uvs || !hasFaces || geometry.tangents) return geometry;
  const { MeshoptTangents } = await import('meshoptimizer/tangents');
  await MeshoptTangents.ready;

  const { indices, positions, normals } = geometry;
  if (!normals) {
    // Flat faces share no normals, and so no tangents.
    const apart = pickVertices(
      geometry,
      indices,
      indices.map((_, corner) => corner),
    );
    const flat = MeshoptTangents.generateNormals(null, apart.positions, 3, 0);
    const found = await withTangents({ ...apart, normals: flat }, { normalTexture });
    return { ...found, normals: undefined };
  }
  const atCorners = MeshoptTangents.generateTangents(indices, positions, 3, normals, 3, uvs, 2, [
    'Compatible',
  ]);
  // Our v runs down an image, and a normal map's green points up it.
  for (let w = 3; w < atCorners.length; w += 4) atCorners[w] *= -1;
  return splitVertices(geometry, atCorners);
}

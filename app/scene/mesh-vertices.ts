// Copies a geometry's vertices, with all that belongs to each.
import type { Geometry } from './mesh.ts';

/** Copies the picked items, of `width` numbers each. A pick of -1 gives zeros. */
export function gather<Items extends Float32Array | Uint16Array>(
  Kind: new (length: number) => Items,
  source: ArrayLike<number>,
  width: number,
  picks: ArrayLike<number>,
): Items {
  const picked = new Kind(picks.length * width);
  for (let i = 0; i < picks.length; i++) {
    if (picks[i] < 0) continue;
    for (let k = 0; k < width; k++) picked[i * width + k] = source[picks[i] * width + k];
  }
  return picked;
}

/** `indices` are places in `picks`. A number that is not finite becomes 0. */
export function pickVertices(
  geometry: Geometry,
  picks: ArrayLike<number>,
  indices: Uint32Array,
): Geometry {
  const finite = (source: Float32Array, width: number): Float32Array => {
    const picked = gather(Float32Array, source, width, picks);
    for (let i = 0; i < picked.length; i++) if (!Number.isFinite(picked[i])) picked[i] = 0;
    return picked;
  };
  const floats = (source: Float32Array | undefined, width: number) =>
    source && finite(source, width);
  return {
    topology: geometry.topology,
    indices,
    positions: finite(geometry.positions, 3),
    normals: floats(geometry.normals, 3),
    tangents: floats(geometry.tangents, 4),
    uvs: floats(geometry.uvs, 2),
    uvs1: floats(geometry.uvs1, 2),
    uvs2: floats(geometry.uvs2, 2),
    uvs3: floats(geometry.uvs3, 2),
    colours: floats(geometry.colours, 4),
    joints: geometry.joints && gather(Uint16Array, geometry.joints, 4, picks),
    weights: floats(geometry.weights, 4),
    morphTargets: geometry.morphTargets?.map(({ positions, normals }) => ({
      positions: floats(positions, 3),
      normals: floats(normals, 3),
    })),
  };
}

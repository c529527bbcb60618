// Makes a file's triangles safe to draw: indices in range, numbers finite, no vertex unused.
import { FileError } from '../../core/errors.ts';
import { grouped } from '../../core/text.ts';
import { countVertices, type Geometry } from '../../scene/mesh.ts';
import { NumberList } from './number-list.ts';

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

export function checkVertex(index: number, count: number): void {
  if (index >= 0 && index < count && Number.isInteger(index)) return;
  throw new FileError(`a face uses vertex ${index}, and there are only ${grouped(count)}`);
}

function drawableTriangles(geometry: Geometry, notes: Set<string>): Uint32Array {
  const { positions, indices } = geometry;
  const isPlaced = (vertex: number): boolean => {
    checkVertex(vertex, countVertices(geometry));
    const at = 3 * vertex;
    return Number.isFinite(positions[at] + positions[at + 1] + positions[at + 2]);
  };
  const kept = new Uint32Array(indices.length);
  let length = 0;
  for (let at = 0; at + 2 < indices.length; at += 3) {
    if (isPlaced(indices[at]) && isPlaced(indices[at + 1]) && isPlaced(indices[at + 2])) {
      for (let corner = 0; corner < 3; corner++) kept[length++] = indices[at + corner];
    } else notes.add('skipped triangles with NaN or infinite corners');
  }
  return kept.subarray(0, length);
}

/** Numbers vertices in the order of their first use, in place, and lists their old numbers. */
function renumber(indices: Uint32Array, vertexCount: number): Uint32Array {
  const placeFromOne = new Uint32Array(vertexCount);
  const used = new NumberList(Uint32Array);
  for (let i = 0; i < indices.length; i++) {
    const vertex = indices[i];
    if (placeFromOne[vertex] === 0) {
      used.push(vertex);
      placeFromOne[vertex] = used.length;
    }
    indices[i] = placeFromOne[vertex] - 1;
  }
  return used.view();
}

/** The result shares no array with `geometry`, so it may be changed in place. */
export function tidyGeometry(geometry: Geometry, notes: Set<string>): Geometry {
  const indices = drawableTriangles(geometry, notes);
  const used = renumber(indices, countVertices(geometry));
  const floats = (source: Float32Array | undefined, width: number) => {
    if (!source) return undefined;
    const picked = gather(Float32Array, source, width, used);
    for (let i = 0; i < picked.length; i++) if (!Number.isFinite(picked[i])) picked[i] = 0;
    return picked;
  };
  return {
    indices,
    positions: gather(Float32Array, geometry.positions, 3, used),
    normals: floats(geometry.normals, 3),
    uvs: floats(geometry.uvs, 2),
    emissiveUvs: floats(geometry.emissiveUvs, 2),
    colours: floats(geometry.colours, 4),
    joints: geometry.joints && gather(Uint16Array, geometry.joints, 4, used),
    weights: floats(geometry.weights, 4),
    morphTargets: geometry.morphTargets?.map(({ positions, normals }) => ({
      positions: floats(positions, 3),
      normals: floats(normals, 3),
    })),
  };
}

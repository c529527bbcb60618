// Makes a file's shapes safe to draw: indices in range, numbers finite, no vertex unused.
import { FileError } from '../../core/errors.ts';
import { grouped } from '../../core/text.ts';
import { pickVertices } from '../../scene/mesh-vertices.ts';
import { CORNERS, countVertices, topologyOf, type Geometry } from '../../scene/mesh.ts';
import { NumberList } from './number-list.ts';

export function checkVertex(index: number, count: number): void {
  if (index >= 0 && index < count && Number.isInteger(index)) return;
  throw new FileError(`a face uses vertex ${index}, and there are only ${grouped(count)}`);
}

function drawableShapes(geometry: Geometry, notes: Set<string>): Uint32Array {
  const { positions, indices } = geometry;
  const topology = topologyOf(geometry);
  const corners = CORNERS[topology];
  const kept = new Uint32Array(indices.length);
  let length = 0;
  for (let first = 0; first + corners <= indices.length; first += corners) {
    let sum = 0;
    for (let corner = 0; corner < corners; corner++) {
      const vertex = (kept[length + corner] = indices[first + corner]);
      checkVertex(vertex, countVertices(geometry));
      sum += positions[3 * vertex] + positions[3 * vertex + 1] + positions[3 * vertex + 2];
    }
    if (Number.isFinite(sum)) length += corners;
    else notes.add(`skipped ${topology} with NaN or infinite corners`);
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
  const indices = drawableShapes(geometry, notes);
  return pickVertices(geometry, renumber(indices, countVertices(geometry)), indices);
}

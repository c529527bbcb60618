// An OBJ corner picks its position, texture coordinate and normal separately. Vulkan has one index
// for all three, so each combination that is used becomes a vertex.
import { srgbToLinear } from '../../core/colour.ts';
import { FileError } from '../../core/errors.ts';
import { grouped } from '../../core/text.ts';
import { gather } from '../../scene/mesh-vertices.ts';
import { UV_SETS, type Geometry, type Topology } from '../../scene/mesh.ts';
import { NumberList } from '../mesh/number-list.ts';
import { tidyGeometry } from '../mesh/tidy.ts';
import { cutPolygon } from '../mesh/triangulate.ts';
import type { TextureMap } from './materials.ts';
import { FaceGroup, type ObjModel } from './model.ts';

/** The apex of a cone has a normal for every face. Past this many, vertices are just repeated. */
const MOST_COMPARISONS = 8;

/** Finds the distinct corners of a group, and which of them each of its corners is. */
function weld(group: FaceGroup, latestAt: Int32Array) {
  const distinct = new FaceGroup();
  /** Chains the vertices that share a position, latest first. */
  const earlier = new NumberList(Int32Array);

  const vertexOf = group.positions.view().map((position, corner) => {
    const [uv, normal] = [group.uvs.items[corner], group.normals.items[corner]];
    let vertex = latestAt[position];
    for (let tries = 0; vertex >= 0 && tries < MOST_COMPARISONS; tries++) {
      const isSame = distinct.uvs.items[vertex] === uv && distinct.normals.items[vertex] === normal;
      if (isSame) return vertex;
      vertex = earlier.items[vertex];
    }
    earlier.push(latestAt[position]);
    distinct.positions.push(position);
    distinct.uvs.push(uv);
    distinct.normals.push(normal);
    return (latestAt[position] = earlier.length - 1);
  });
  for (const position of distinct.positions.view()) latestAt[position] = -1;
  return { distinct, vertexOf };
}

/** Nothing, if no vertex has one. Exporters do leave indices into a list that they left out. */
function pick(source: Float32Array, width: number, picks: Int32Array, notes: Set<string>) {
  const valid = picks.map((place) => (place * width < source.length ? place : -1));
  if (valid.some((place, i) => place !== picks[i])) {
    notes.add('some faces use normals or texture coordinates that are not in the file');
  }
  return valid.some((place) => place >= 0) ? gather(Float32Array, source, width, valid) : undefined;
}

/** OBJ's v runs up an image, and Vulkan's down. */
function mapped(uvs: Float32Array | undefined, { scale, offset }: TextureMap) {
  return uvs?.map((value, i) =>
    i % 2 === 0 ? value * scale[0] + offset[0] : 1 - (value * scale[1] + offset[1]),
  );
}

/** Linear RGBA for every position. They are stored as sRGB, from 0 to 1 or else to 255. */
export function vertexColours(model: ObjModel): Float32Array | undefined {
  const stored = model.colours.view();
  if (stored.length === 0) return undefined;
  const fullScale = stored.some((value) => value >= 2) ? 255 : 1;
  const colours = new Float32Array((model.positions.length / 3) * 4).fill(1);
  stored.forEach((value, i) => {
    if (!Number.isNaN(value)) colours[i + Math.floor(i / 3)] = srgbToLinear(value / fullScale);
  });
  return colours;
}

/** Gives a function that makes the geometry of one group. `positions` are the model's, as floats. */
export function geometryMaker(model: ObjModel, positions: Float32Array, notes: Set<string>) {
  const count = positions.length / 3;
  const latestAt = new Int32Array(count).fill(-1);
  const colours = vertexColours(model);

  return (group: FaceGroup, topology: Topology, mappings: readonly TextureMap[]): Geometry => {
    const corners = group.positions.view();
    const stray = corners.find((position) => position < 0 || position >= count);
    if (stray !== undefined) {
      throw new FileError(
        `a face uses vertex ${stray + 1}, and they run from 1 to ${grouped(count)}`,
      );
    }
    const { distinct, vertexOf } = weld(group, latestAt);

    const indices = new NumberList(Uint32Array);
    let first = 0;
    const addTriangle = (a: number, b: number, c: number): void => {
      indices.push(vertexOf[first + a]);
      indices.push(vertexOf[first + b]);
      indices.push(vertexOf[first + c]);
    };
    for (const length of group.cornerCounts.view()) {
      const end = first + length;
      if (topology === 'triangles')
        cutPolygon(corners.subarray(first, end), positions, addTriangle, notes);
      else if (topology === 'points')
        for (let at = first; at < end; at++) indices.push(vertexOf[at]);
      else {
        for (let at = first + 1; at < end; at++) {
          indices.push(vertexOf[at - 1]);
          indices.push(vertexOf[at]);
        }
      }
      first = end;
    }

    const uvs = pick(model.uvs.view(), 2, distinct.uvs.view(), notes);
    const geometry = {
      topology,
      indices: indices.view(),
      positions: gather(Float32Array, positions, 3, distinct.positions.view()),
      colours: colours && gather(Float32Array, colours, 4, distinct.positions.view()),
      normals: pick(model.normals.view(), 3, distinct.normals.view(), notes),
      ...Object.fromEntries(mappings.map((map, set) => [UV_SETS[set], mapped(uvs, map)])),
    };
    return tidyGeometry(geometry, notes);
  };
}

// Puts all of a scene's geometries end to end, in one buffer for each attribute. A draw then picks
// its geometry by two offsets, and a scene of thousands of parts still needs few allocations.
import { grouped } from '../../core/text.ts';
import { Uses, type Use } from '../../gpu/barriers.ts';
import { inputs } from '../../gpu/generated/mesh/mesh.vert.ts';
import { tooLarge } from '../../gpu/memory.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import { uploadBuffer, type Items } from '../../gpu/upload.ts';
import { VK, type VkPipelineVertexInputStateCreateInfo } from '../../native/vulkan.ts';
import { pickVertices } from '../../scene/mesh-vertices.ts';
import { countVertices, UV_SETS, type Geometry, type Part } from '../../scene/mesh.ts';

const FLOATS = {
  2: VK.FORMAT_R32G32_SFLOAT,
  3: VK.FORMAT_R32G32B32_SFLOAT,
  4: VK.FORMAT_R32G32B32A32_SFLOAT,
};

const floats = <Name extends keyof Geometry>(
  name: Name,
  location: number,
  width: keyof typeof FLOATS,
) => ({
  name,
  location,
  format: FLOATS[width],
  stride: 4 * width,
});

/** Each has the binding of its place in this list. */
const ATTRIBUTES = [
  floats('positions', inputs.vertexPosition, 3),
  floats('colours', inputs.vertexColour, 4),
  floats('normals', inputs.vertexNormal, 3),
  floats('tangents', inputs.vertexTangent, 4),
  { name: 'joints', location: inputs.joints, format: VK.FORMAT_R16G16B16A16_UINT, stride: 8 },
  floats('weights', inputs.weights, 4),
  ...UV_SETS.map((name, set) => floats(name, inputs.uv0 + set, 2)),
] as const;

const isUsed = (geometries: readonly Geometry[], name: keyof Geometry): boolean =>
  geometries.some((geometry) => geometry[name]);

/** An attribute that no part has gets a stride of 0, so that every vertex reads one default. */
const vertexInputFor = (geometries: readonly Geometry[]): VkPipelineVertexInputStateCreateInfo => ({
  pVertexBindingDescriptions: ATTRIBUTES.map(({ name, stride }, binding) => ({
    binding,
    stride: isUsed(geometries, name) ? stride : 0,
  })),
  pVertexAttributeDescriptions: ATTRIBUTES.map(({ location, format }, binding) => ({
    location,
    binding,
    format,
  })),
});

const SQUARE = [0, 1, 2, 2, 1, 3];

/** Four copies of each point, which the vertex shader spreads into a square. */
function asDrawn(geometry: Geometry): Geometry {
  const { topology, indices: points } = geometry;
  if (topology !== 'points') return geometry;
  const picks = new Uint32Array(4 * points.length).map((_, i) => points[i >> 2]);
  const indices = new Uint32Array(6 * points.length).map(
    (_, i) => 4 * Math.floor(i / 6) + SQUARE[i % 6],
  );
  return pickVertices(geometry, picks, indices);
}

/** Where a geometry starts in the buffers. */
export interface Placement {
  readonly firstVertex: number;
  readonly firstIndex: number;
  readonly indexCount: number;
  readonly firstMorph: number;
}

const countMorphs = (geometry: Geometry): number =>
  countVertices(geometry) * (geometry.morphTargets?.length ?? 0);

function placeGeometries(geometries: readonly Geometry[]): Placement[] {
  const placements: Placement[] = [];
  let [firstVertex, firstIndex, firstMorph] = [0, 0, 0];
  for (const geometry of geometries) {
    placements.push({ firstVertex, firstIndex, firstMorph, indexCount: geometry.indices.length });
    firstVertex += countVertices(geometry);
    firstIndex += geometry.indices.length;
    firstMorph += countMorphs(geometry);
  }
  return placements;
}

/** A run of items. With no data, it is filled with zeros. */
interface Run {
  readonly count: number;
  readonly data?: ArrayBufferView;
}

const endToEnd = (runs: readonly Run[], stride: number): Items => ({
  count: runs.reduce((sum, { count }) => sum + count, 0),
  stride,
  write(staging, first, count) {
    let start = 0;
    for (const { count: length, data } of runs) {
      const from = Math.max(first, start);
      const bytes = (Math.min(first + count, start + length) - from) * stride;
      const at = (from - first) * stride;
      if (bytes > 0 && data) {
        const source = new Uint8Array(
          data.buffer,
          data.byteOffset + (from - start) * stride,
          bytes,
        );
        new Uint8Array(staging, at).set(source);
      } else if (bytes > 0) new Float32Array(staging, at, bytes / 4).fill(0);
      start += length;
    }
  },
});

/** A position's offset and a normal's. */
const MORPH_FLOATS = 6;

function interleaveMorphs(geometry: Geometry): Run {
  const { morphTargets = [] } = geometry;
  const data = new Float32Array(countMorphs(geometry) * MORPH_FLOATS);
  morphTargets.forEach(({ positions, normals }, target) => {
    for (let vertex = 0; vertex < countVertices(geometry); vertex++) {
      const at = (vertex * morphTargets.length + target) * MORPH_FLOATS;
      for (let axis = 0; axis < 3; axis++) {
        data[at + axis] = positions?.[3 * vertex + axis] ?? 0;
        data[at + 3 + axis] = normals?.[3 * vertex + axis] ?? 0;
      }
    }
  });
  return { count: countMorphs(geometry), data };
}

function checkLimits({ gpu }: LoadContext, geometries: readonly Geometry[]): void {
  const { maxDrawIndexedIndexValue, maxStorageBufferRange } = gpu.facts.limits;
  if (geometries.some((each) => countVertices(each) - 1 > maxDrawIndexedIndexValue)) {
    throw tooLarge(gpu, `a part has more than ${grouped(maxDrawIndexedIndexValue + 1)} vertices`);
  }
  const morphs = geometries.reduce((sum, each) => sum + countMorphs(each), 0);
  if (morphs * MORPH_FLOATS * 4 > maxStorageBufferRange) {
    throw tooLarge(gpu, 'the morph targets would not fit in one storage buffer');
  }
}

export async function uploadGeometry(context: LoadContext, parts: readonly Part[]) {
  const { gpu, scope, job } = context;
  const stored = [...new Set(parts.map(({ geometry }) => geometry))];
  const geometries = stored.map(asDrawn);
  checkLimits(context, geometries);
  const upload = (label: string, usage: number, use: Use, items: Items) =>
    uploadBuffer(gpu, scope, { label, usage, use, items }, job);

  const vertices = [];
  for (const { name, stride } of ATTRIBUTES) {
    const runs = isUsed(geometries, name)
      ? geometries.map((each) => ({ count: countVertices(each), data: each[name] }))
      : [{ count: 1 }];
    const items = endToEnd(runs, stride);
    const buffer = await upload(name, VK.BUFFER_USAGE_VERTEX_BUFFER_BIT, Uses.vertexInput, items);
    vertices.push(buffer.handle);
  }

  const indexRuns = geometries.map(({ indices }) => ({ count: indices.length, data: indices }));
  const indices = await upload(
    'indices',
    VK.BUFFER_USAGE_INDEX_BUFFER_BIT,
    Uses.vertexInput,
    endToEnd(indexRuns, 4),
  );
  const morphs = await upload(
    'morph targets',
    VK.BUFFER_USAGE_STORAGE_BUFFER_BIT,
    Uses.vertexRead,
    endToEnd(geometries.map(interleaveMorphs), MORPH_FLOATS * 4),
  );
  const offsets = vertices.map(() => 0);
  const placements = new Map(placeGeometries(geometries).map((each, i) => [stored[i], each]));
  return {
    vertices,
    offsets,
    indices,
    morphs,
    placements,
    vertexInput: vertexInputFor(geometries),
  };
}

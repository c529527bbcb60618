// Turns a primitive into a Geometry.
import { UV_SETS, type Geometry, type Topology } from '../../scene/mesh.ts';
import { withTangents } from '../mesh/tangents.ts';
import { tidyGeometry } from '../mesh/tidy.ts';
import { cutFan, cutStrip } from '../mesh/triangulate.ts';
import type { Accessors } from './accessors.ts';
import type { Asset } from './asset.ts';
import type { Look, Mapping } from './materials.ts';
import { Mode, type Primitive } from './schema.ts';

function topologyIn({ mode }: Primitive): Topology {
  if (mode === Mode.points) return 'points';
  return mode < Mode.triangles ? 'lines' : 'triangles';
}

function countCorners(accessors: Accessors, { indices, attributes }: Primitive): number {
  return accessors.definition(indices ?? attributes.POSITION).count;
}

/** A line or a point counts as one too. */
export function countTrianglesOf(accessors: Accessors, primitive: Primitive): number {
  const corners = countCorners(accessors, primitive);
  if (primitive.mode < Mode.triangles) return corners;
  return primitive.mode === Mode.triangles ? Math.floor(corners / 3) : Math.max(corners - 2, 0);
}

function shapeList(accessors: Accessors, primitive: Primitive): Uint32Array {
  const corners =
    primitive.indices === undefined
      ? new Uint32Array(countCorners(accessors, primitive)).map((_, vertex) => vertex)
      : accessors.indices(primitive.indices);
  const { mode } = primitive;
  if (mode === Mode.triangles || mode <= Mode.lines) return corners;
  if (mode < Mode.triangles) {
    const lines = Math.max(corners.length - Number(mode === Mode.lineStrip), 0);
    return new Uint32Array(2 * lines).map((_, end) => corners[((end + 1) >> 1) % corners.length]);
  }

  const indices = new Uint32Array(3 * countTrianglesOf(accessors, primitive));
  let length = 0;
  const cut = mode === Mode.strip ? cutStrip : cutFan;
  cut(corners.length, (a, b, c) => {
    indices[length++] = corners[a];
    indices[length++] = corners[b];
    indices[length++] = corners[c];
  });
  return indices;
}

/** Linear RGBA, from an accessor that may leave out alpha. */
export function coloursOf(accessors: Accessors, index: number, count: number): Float32Array {
  if (accessors.definition(index).type !== 'VEC3') return accessors.floats(index, 4, count);
  const rgb = accessors.floats(index, 3, count);
  return accessors.once(`colours ${index}`, () =>
    new Float32Array(4 * count).map((_, i) => (i % 4 === 3 ? 1 : rgb[i - Math.floor(i / 4)])),
  );
}

/** KHR_texture_transform scales, then turns, then moves. */
function transformUvs(uvs: Float32Array | undefined, { transform }: Mapping): void {
  if (!uvs || !transform) return;
  const { offset, rotation, scale } = transform;
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  for (let i = 0; i < uvs.length; i += 2) {
    const u = uvs[i] * scale[0];
    const v = uvs[i + 1] * scale[1];
    uvs[i] = offset[0] + cos * u + sin * v;
    uvs[i + 1] = offset[1] - sin * u + cos * v;
  }
}

/** Twelve joints a vertex. Exporters list the strongest first. */
const MOST_JOINT_SETS = 3;

/** Each vertex's four strongest joints, with weights whose sum is 1. */
function influencesOf({ accessors, reading }: Asset, { attributes }: Primitive, count: number) {
  const indices: [joints: number, weights: number][] = [];
  for (let set = 0; set < MOST_JOINT_SETS; set++) {
    if (!(`JOINTS_${set}` in attributes && `WEIGHTS_${set}` in attributes)) break;
    indices.push([attributes[`JOINTS_${set}`], attributes[`WEIGHTS_${set}`]]);
  }
  if (indices.length === 0) return undefined;
  if (indices.length > 1) reading.notes.add('a vertex follows only its four strongest joints');
  const sets = indices.map((pair) => pair.map((index) => accessors.floats(index, 4, count)));

  return accessors.once(`influences ${indices.join()}`, () => {
    const joints = new Uint16Array(4 * count);
    const weights = new Float32Array(4 * count);
    for (let start = 0; start < weights.length; start += 4) {
      for (const [setJoints, setWeights] of sets) {
        for (let at = start; at < start + 4; at++) {
          let weakest = start;
          for (let i = start; i < start + 4; i++) if (weights[i] < weights[weakest]) weakest = i;
          if (!(setWeights[at] > weights[weakest] && setWeights[at] < Infinity)) continue;
          weights[weakest] = setWeights[at];
          joints[weakest] = setJoints[at];
        }
      }
      const sum = weights[start] + weights[start + 1] + weights[start + 2] + weights[start + 3];
      if (sum === 0) weights[start] = 1;
      else for (let at = start; at < start + 4; at++) weights[at] /= sum;
    }
    return { joints, weights };
  });
}

export function readGeometry(asset: Asset, primitive: Primitive, { material, mappings }: Look) {
  const { accessors, reading } = asset;
  const { attributes, targets } = primitive;
  const positions = accessors.floats(attributes.POSITION, 3);
  const count = positions.length / 3;
  const optional = (index: number | undefined, width: number) =>
    index === undefined ? undefined : accessors.floats(index, width, count);
  const uvSets = mappings.map(({ texCoord }, set) => {
    const uvs = optional(attributes[`TEXCOORD_${texCoord}`], 2);
    if (!uvs) reading.notes.add('some textured parts have no texture coordinates');
    return [UV_SETS[set], uvs] as const;
  });
  const hasOwnTangents = material.normalTexture && 'NORMAL' in attributes;

  reading.claim('morphOffsets', count * targets.length);
  const isDrawn = (name: string): boolean => ['POSITION', 'NORMAL', 'TANGENT'].includes(name);
  if (!targets.flatMap(Object.keys).every(isDrawn)) {
    reading.notes.add('morph targets change only positions and normals');
  }
  const stored: Geometry = {
    positions,
    topology: topologyIn(primitive),
    indices: shapeList(accessors, primitive),
    normals: optional(attributes.NORMAL, 3),
    tangents: hasOwnTangents ? optional(attributes.TANGENT, 4) : undefined,
    ...Object.fromEntries(uvSets),
    colours: 'COLOR_0' in attributes ? coloursOf(accessors, attributes.COLOR_0, count) : undefined,
    ...influencesOf(asset, primitive, count),
    morphTargets: targets.map((target) => ({
      positions: optional(target.POSITION, 3),
      normals: 'NORMAL' in attributes ? optional(target.NORMAL, 3) : undefined,
    })),
  };
  const geometry = tidyGeometry(stored, reading.notes);
  mappings.forEach((mapping, set) => transformUvs(geometry[UV_SETS[set]], mapping));
  return withTangents(geometry, material);
}

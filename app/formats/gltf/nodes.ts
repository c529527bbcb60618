// Puts a glTF's nodes in an order with parents first, and finds the meshes that its scene shows.
import { MathUtils, type mat4 } from '@gltf-transform/core';
import { quat, vec3 } from 'gl-matrix';
import { FileError } from '../../core/errors.ts';
import { vector } from '../../core/geometry.ts';
import { DEFAULT_NODE, type MeshNode } from '../../scene/mesh.ts';
import { mapAxes } from '../../scene/positions.ts';
import type { Asset } from './asset.ts';
import { item } from './container.ts';
import type { Node, Primitive } from './schema.ts';

type Quaternion = [x: number, y: number, z: number, w: number];

/** A primitive, where the scene shows it. */
export interface Shown {
  readonly primitive: Primitive;
  /** A place in the tree's `nodes`. */
  readonly node: number;
  /** The file's own index. */
  readonly skin?: number;
}

export interface NodeTree {
  readonly nodes: readonly MeshNode[];
  /** For each of the file's nodes, its place in `nodes`. */
  readonly places: readonly number[];
  readonly shown: readonly Shown[];
}

/** A matrix that flattens an axis leaves no rotation to find. */
function unitRotation(rotation: Quaternion): MeshNode['rotation'] {
  const length = quat.length(rotation);
  if (!(length > 0 && length < Infinity)) return DEFAULT_NODE.rotation;
  return quat.normalize([0, 0, 0, 1], rotation) as Quaternion;
}

/** glTF allows a node no shear, which is columns that are not square to each other. */
function isSheared(matrix: readonly number[]): boolean {
  const columns = [0, 4, 8].map((start) =>
    vec3.normalize(vector(), matrix.slice(start, start + 3)),
  );
  return columns.some((column, i) => Math.abs(vec3.dot(column, columns[(i + 1) % 3])) > 1e-3);
}

function transformOf({ matrix, translation, rotation, scale }: Node, notes: Set<string>) {
  if (!matrix) return { translation, rotation: unitRotation(rotation), scale };
  if (isSheared(matrix)) notes.add("the shear in some nodes' matrices is not drawn");
  const parts = { translation: vector(), rotation: [0, 0, 0, 1] as Quaternion, scale: vector() };
  MathUtils.decompose(matrix as mat4, parts.translation, parts.rotation, parts.scale);
  return { ...parts, rotation: unitRotation(parts.rotation) };
}

function morphWeightsOf({ json, reading }: Asset, node: Node): number[] {
  if (node.mesh === undefined) return [];
  const { primitives, weights } = item(json.meshes, node.mesh, 'mesh');
  reading.claim('parts', primitives.length);
  const length = primitives.reduce((most, { targets }) => Math.max(most, targets.length), 0);
  reading.claim('morphOffsets', length);
  return Array.from({ length }, (_, target) => (node.weights ?? weights)[target] ?? 0);
}

/** EXT_mesh_gpu_instancing shows a node's mesh once for each of a list of transforms. */
function instancesOf({ accessors, reading }: Asset, node: Node, partsEach: number) {
  const attributes = node.extensions?.EXT_mesh_gpu_instancing?.attributes ?? {};
  const first = attributes.TRANSLATION ?? attributes.ROTATION ?? attributes.SCALE;
  if (first === undefined || partsEach === 0) return undefined;
  const { count } = accessors.definition(first);
  reading.claim('parts', count * partsEach);
  const floats = (name: string, width: number) =>
    name in attributes ? accessors.finiteFloats(attributes[name], width, count) : [];
  const translations = floats('TRANSLATION', 3);
  const rotations = floats('ROTATION', 4);
  const scales = floats('SCALE', 3);
  return Array.from({ length: count }, (_, i) => ({
    translation: mapAxes((axis) => translations[3 * i + axis] ?? 0),
    rotation: unitRotation([0, 1, 2, 3].map((k) => rotations[4 * i + k] ?? 0) as Quaternion),
    scale: mapAxes((axis) => scales[3 * i + axis] ?? 1),
  }));
}

function parentsOf(nodes: readonly Node[]): Map<number, number> {
  const parents = new Map<number, number>();
  nodes.forEach(({ children }, parent) => {
    for (const child of children) {
      item(nodes, child, 'node');
      if (parents.has(child)) throw new FileError(`node ${child} has more than one parent`);
      parents.set(child, parent);
    }
  });
  return parents;
}

export function readNodeTree(asset: Asset): NodeTree {
  const { json, reading } = asset;
  const parents = parentsOf(json.nodes);
  const order = [...json.nodes.keys()].filter((index) => !parents.has(index));
  const inScene = new Set(
    json.scenes.length ? item(json.scenes, json.scene, 'scene').nodes : order,
  );
  if (json.scenes.length > 1) reading.notes.add(`of its scenes, only scene ${json.scene} is shown`);

  const nodes: MeshNode[] = [];
  const places: number[] = [];
  const shown: Shown[] = [];
  // The list grows as it is walked, so that a deep tree needs no deep recursion.
  for (const index of order) {
    const node = json.nodes[index];
    const parentIndex = parents.get(index);
    const parent = parentIndex === undefined ? undefined : places[parentIndex];
    const morphWeights = morphWeightsOf(asset, node);
    const place = nodes.push({ parent, ...transformOf(node, reading.notes), morphWeights }) - 1;
    places[index] = place;
    for (const child of node.children) {
      order.push(child);
      if (inScene.has(index)) inScene.add(child);
    }
    if (node.mesh === undefined || !inScene.has(index)) continue;

    const { primitives } = json.meshes[node.mesh];
    const instances = instancesOf(asset, node, primitives.length);
    reading.claim('morphOffsets', morphWeights.length * (instances?.length ?? 0));
    const holders = instances?.map(
      (each) => nodes.push({ parent: place, ...each, morphWeights }) - 1,
    );
    for (const holder of holders ?? [place]) {
      for (const primitive of primitives) shown.push({ primitive, node: holder, skin: node.skin });
    }
  }
  if (order.length < json.nodes.length) throw new FileError('its nodes form a loop');
  return { nodes, places, shown };
}

// The order in which a mesh's parts are drawn. Within a part, triangles keep the file's order,
// and of two fragments at the same depth the later one wins.
import { vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../core/geometry.ts';
import { isSeeThrough } from './mesh-passes.ts';
import type { MeshPose } from './mesh-pose.ts';
import type { Geometry, Part } from './mesh.ts';
import { boundsOf, mapAxes } from './positions.ts';

function centreOf({ positions }: Geometry): Vec3 {
  const { min, max } = boundsOf(positions);
  return mapAxes((axis) => (min[axis] + max[axis]) / 2);
}

/** A skinned part is taken to move with the first joint of its first vertex. */
const leadingMatrix = ({ geometry, node, skin }: Part, pose: MeshPose) =>
  skin === undefined ? pose.nodes[node].matrix : pose.skins[skin][geometry.joints?.[0] ?? 0];

/**
 * Gives a function that lists the indices of the see-through parts, from back to front by the
 * centres of their bounds. Depth along `forward` does not depend on where the eye is, so parallel
 * eyes share one order. The list is reused.
 */
export function partSorter(parts: readonly Part[]) {
  const order = Uint32Array.from(parts.keys()).filter((index) => isSeeThrough(parts[index]));
  const centres = parts.map((part) => (isSeeThrough(part) ? centreOf(part.geometry) : vector()));
  const depths = new Float64Array(parts.length);
  const centre = vector();
  const farthestFirst = (a: number, b: number): number => depths[b] - depths[a] || a - b;

  return (pose: MeshPose, forward: Vec3): Uint32Array => {
    for (const index of order) {
      vec3.transformMat4(centre, centres[index], leadingMatrix(parts[index], pose));
      depths[index] = vec3.dot(centre, forward);
    }
    return order.sort(farthestFirst);
  };
}

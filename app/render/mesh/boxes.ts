// Boxes that hold a mesh's parts in any pose, found without moving a vertex.
import type { Box } from '../../core/geometry.ts';
import type { Matrix, MeshPose } from '../../scene/mesh-pose.ts';
import type { Geometry, Part } from '../../scene/mesh.ts';
import { boundsOf } from '../../scene/positions.ts';

/** Its bounds, those of what each joint moves, and the farthest that each morph target moves it. */
function extentOf({ positions, joints, weights, morphTargets = [] }: Geometry) {
  const byJoint = new Map<number, Box>();
  joints?.forEach((joint, at) => {
    if (!weights?.[at]) return;
    const first = 3 * (at >> 2);
    const box = byJoint.get(joint) ?? boundsOf(positions.subarray(first, first + 3));
    for (let k = 0; k < 3; k++) {
      box.min[k] = Math.min(box.min[k], positions[first + k]);
      box.max[k] = Math.max(box.max[k], positions[first + k]);
    }
    byJoint.set(joint, box);
  });
  return {
    whole: boundsOf(positions),
    joints: Array.from(byJoint, ([joint, box]) => ({ joint, box })),
    reaches: morphTargets.map(
      (target) => target.positions?.reduce((most, each) => Math.max(most, Math.abs(each)), 0) ?? 0,
    ),
  };
}

/** Grows `total` to hold a box that is widened by `slack` and then moved. */
export function include(total: Box, { min, max }: Box, slack: number, matrix: Matrix): void {
  for (let row = 0; row < 3; row++) {
    let low = matrix[12 + row];
    let high = low;
    for (let k = 0; k < 3; k++) {
      const a = matrix[4 * k + row] * (min[k] - slack);
      const b = matrix[4 * k + row] * (max[k] + slack);
      low += Math.min(a, b);
      high += Math.max(a, b);
    }
    total.min[row] = Math.min(total.min[row], low);
    total.max[row] = Math.max(total.max[row], high);
  }
}

export function empty(box: Box): Box {
  box.min.fill(Infinity);
  box.max.fill(-Infinity);
  return box;
}

export class PartBoxes {
  private readonly extents = new Map<Geometry, ReturnType<typeof extentOf>>();

  /** Grows `total`, which is in offsets from the scene's origin. */
  include(total: Box, { geometry, node, skin }: Part, pose: MeshPose): void {
    if (!this.extents.has(geometry)) this.extents.set(geometry, extentOf(geometry));
    const { whole, joints, reaches } = this.extents.get(geometry)!;
    const { matrix, morphWeights } = pose.nodes[node];
    let slack = 0;
    for (let i = 0; i < reaches.length; i++) slack += reaches[i] * Math.abs(morphWeights[i] ?? 0);
    // A skinned vertex lies between the places that its joints would each take it to.
    if (skin === undefined) include(total, whole, slack, matrix);
    else for (const { joint, box } of joints) include(total, box, slack, pose.skins[skin][joint]);
  }
}

// Makes a whole scene from parts and nodes, by working out what follows from them.
import { vec3 } from 'gl-matrix';
import { vector } from '../core/geometry.ts';
import { upOf } from './axes.ts';
import { restPose, type MeshPose } from './mesh-pose.ts';
import { countVertices, DEFAULT_NODE, type MeshScene, type Part } from './mesh.ts';
import { recentre } from './positions.ts';

/** Writes a part's posed vertices to the start of `out`. */
function placeVertices({ geometry, node, skin }: Part, pose: MeshPose, out: Float64Array): void {
  const { positions, joints, weights, morphTargets = [] } = geometry;
  const { matrix, morphWeights } = pose.nodes[node];
  const activeTargets = [...morphTargets.keys()].filter((target) => morphWeights[target]);
  const [stored, placed, moved] = [vector(), vector(), vector()];

  for (let vertex = 0; vertex < countVertices(geometry); vertex++) {
    for (let axis = 0; axis < 3; axis++) {
      const at = 3 * vertex + axis;
      stored[axis] = positions[at];
      for (const target of activeTargets) {
        stored[axis] += morphWeights[target] * (morphTargets[target].positions?.[at] ?? 0);
      }
    }
    if (skin !== undefined && joints && weights) {
      vec3.zero(placed);
      for (let at = 4 * vertex; at < 4 * vertex + 4; at++) {
        vec3.transformMat4(moved, stored, pose.skins[skin][joints[at]]);
        vec3.scaleAndAdd(placed, placed, moved, weights[at]);
      }
    } else vec3.transformMat4(placed, stored, matrix);
    for (let axis = 0; axis < 3; axis++) out[3 * vertex + axis] = placed[axis];
  }
}

export type MeshDescription = Pick<MeshScene, 'parts'> &
  Partial<Pick<MeshScene, 'nodes' | 'skins' | 'channels' | 'axes' | 'up'>>;

/** By default there is one node, which moves nothing, and Y is up. */
export function assembleMesh(description: MeshDescription): MeshScene {
  const { parts, nodes = [DEFAULT_NODE], skins = [], channels = [] } = description;
  const { axes = 'RUB', up = upOf(axes) } = description;

  const pose = restPose({ origin: vector(), nodes, skins });
  const length = parts.reduce((sum, { geometry }) => sum + geometry.positions.length, 0);
  const placed = new Float64Array(length);
  let filled = 0;
  for (const part of parts) {
    placeVertices(part, pose, placed.subarray(filled));
    filled += part.geometry.positions.length;
  }
  const positions = new Float32Array(length);
  const origin = recentre(placed, positions);

  const duration = channels.reduce((most, { times }) => Math.max(most, times[times.length - 1]), 0);
  return { kind: 'mesh', origin, axes, up, positions, duration, parts, nodes, skins, channels };
}

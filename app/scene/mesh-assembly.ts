// Makes a whole scene from parts and nodes, by working out what follows from them.
import { vec3 } from 'gl-matrix';
import { vector } from '../core/geometry.ts';
import type { View } from '../core/view.ts';
import { upOf } from './axes.ts';
import { clipOf } from './mesh-choice.ts';
import { poseAt, type MeshPose } from './mesh-pose.ts';
import {
  countVertices,
  DEFAULT_NODE,
  type Channel,
  type Clip,
  type MeshScene,
  type Part,
} from './mesh.ts';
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

function placeParts(parts: readonly Part[], pose: MeshPose): Float64Array {
  const length = parts.reduce((sum, { geometry }) => sum + geometry.positions.length, 0);
  const placed = new Float64Array(length);
  let filled = 0;
  for (const part of parts) {
    placeVertices(part, pose, placed.subarray(filled));
    filled += part.geometry.positions.length;
  }
  return placed;
}

export const clipWith = (channels: readonly Channel[]): Clip => ({
  channels,
  duration: channels.reduce((most, { times }) => Math.max(most, times[times.length - 1]), 0),
});

export type MeshDescription = Pick<MeshScene, 'parts'> &
  Partial<Omit<MeshScene, 'kind' | 'origin' | 'positions' | 'duration'>>;

/** By default there is one node, which moves nothing, and Y is up. */
export function assembleMesh(description: MeshDescription): MeshScene {
  const { parts, nodes = [DEFAULT_NODE], skins = [], channels = [] } = description;
  const { axes = 'RUB', up = upOf(axes), animations = [], variants = [] } = description;
  const rig = { nodes, skins, ...clipWith(channels) };
  const placed = placeParts(parts, poseAt({ ...rig, origin: vector() }, 0));
  const positions = new Float32Array(placed.length);
  const origin = recentre(placed, positions);
  return { kind: 'mesh', origin, axes, up, positions, parts, ...rig, animations, variants };
}

/** The scene with the `positions` that it has in a view, for framing. */
export function posedIn(scene: MeshScene, view: Partial<View>): MeshScene {
  const { seconds = 0 } = view;
  const clip = clipOf(scene, view);
  if (clip === scene && (seconds === 0 || clip.duration === 0)) return scene;
  const placed = placeParts(scene.parts, poseAt(scene, seconds, clip));
  return { ...scene, positions: new Float32Array(placed) };
}

// Where a mesh's nodes and joints are at a time, in doubles.
//
// A vertex is first morphed, then multiplied by its matrix: its node's, or for a skinned part the
// weighted sum of its four joints'. Its normal is morphed, multiplied by the inverse transpose of
// that same matrix, and normalised.
import { mat4 } from 'gl-matrix';
import { sampleChannel } from './mesh-animation.ts';
import type { Channel, Clip, MeshScene, Part } from './mesh.ts';

/** Column-major 4x4. */
export type Matrix = Float64Array;

export interface PosedNode extends Record<Channel['property'], number[]> {
  /** From the node's space to offsets from the scene's origin. */
  readonly matrix: Matrix;
}

export interface MeshPose {
  readonly nodes: readonly PosedNode[];
  /** For each joint of each skin: from the geometry's space to offsets from the scene's origin. */
  readonly skins: readonly (readonly Matrix[])[];
}

type Rig = Pick<MeshScene, 'origin' | 'nodes' | 'skins'>;

function updateMatrices({ origin, nodes, skins }: Rig, pose: MeshPose): MeshPose {
  for (let node = 0; node < nodes.length; node++) {
    const { matrix, translation, rotation, scale } = pose.nodes[node];
    const { parent } = nodes[node];
    mat4.fromRotationTranslationScale(matrix, rotation, translation, scale);
    if (parent !== undefined) mat4.multiply(matrix, pose.nodes[parent].matrix, matrix);
    else for (let axis = 0; axis < 3; axis++) matrix[12 + axis] -= origin[axis];
  }
  for (let skin = 0; skin < skins.length; skin++) {
    for (let joint = 0; joint < skins[skin].length; joint++) {
      const { node, inverseBind } = skins[skin][joint];
      mat4.multiply(pose.skins[skin][joint], pose.nodes[node].matrix, inverseBind);
    }
  }
  return pose;
}

/** The pose that the nodes store, with no animation applied. */
export function restPose(rig: Rig): MeshPose {
  const nodes = rig.nodes.map((node) => ({
    translation: [...node.translation],
    rotation: [...node.rotation],
    scale: [...node.scale],
    morphWeights: [...node.morphWeights],
    matrix: new Float64Array(16),
  }));
  const skins = rig.skins.map((joints) => joints.map(() => new Float64Array(16)));
  return updateMatrices(rig, { nodes, skins });
}

/** The clip loops. Pass an earlier `pose` of the same scene and clip to reuse it. */
export function poseAt(
  scene: Rig & Clip,
  seconds: number,
  { duration, channels }: Clip = scene,
  pose = restPose(scene),
): MeshPose {
  const looped = duration > 0 ? seconds - duration * Math.floor(seconds / duration) : 0;
  for (const channel of channels) {
    sampleChannel(channel, looped, pose.nodes[channel.node][channel.property]);
  }
  return updateMatrices(scene, pose);
}

/** A mirrored part's triangles run clockwise as seen from their front, skinned or not. */
export const isMirrored = (part: Part, pose: MeshPose): boolean =>
  mat4.determinant(pose.nodes[part.node].matrix) < 0;

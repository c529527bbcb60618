// What a vertex shader does for a mesh: morph, skin, and carry normals along.
import { mat3, mat4, vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../core/geometry.ts';
import type { Matrix, MeshPose } from '../scene/mesh-pose.ts';
import { countVertices, type Part } from '../scene/mesh.ts';
import { tripleAt } from './lens.ts';

/** Linear-blend skinning: a vertex's matrix is the weighted sum of its joints'. */
export function blendMatrices(matrices: readonly Matrix[], weights: ArrayLike<number>): Matrix {
  const sum = new Float64Array(16);
  matrices.forEach((matrix, i) => mat4.multiplyScalarAndAdd(sum, sum, matrix, weights[i]));
  return sum;
}

export const unit = (direction: Vec3): Vec3 => vec3.normalize(vector(), direction) as Vec3;

/** Only the inverse transpose keeps a normal at right angles to a surface that is stretched. */
export function carryNormal(matrix: Matrix, normal: Vec3): Vec3 {
  const inverseTranspose = mat3.normalFromMat4([], matrix);
  if (!inverseTranspose) return vector();
  return unit(vec3.transformMat3(vector(), normal, inverseTranspose) as Vec3);
}

function matrixOf({ geometry, node, skin }: Part, pose: MeshPose, vertex: number): Matrix {
  const { joints, weights } = geometry;
  if (skin === undefined || !joints || !weights) return pose.nodes[node].matrix;
  const [start, end] = [4 * vertex, 4 * vertex + 4];
  const matrices = Array.from(joints.subarray(start, end), (joint) => pose.skins[skin][joint]);
  return blendMatrices(matrices, weights.subarray(start, end));
}

export type PosedVertices = ReturnType<typeof poseVertices>;

/** Positions as offsets from the scene's origin, and unit directions, or zeros for none. */
export function poseVertices(part: Part, pose: MeshPose) {
  const { geometry } = part;
  const { morphWeights } = pose.nodes[part.node];
  const morphed = (attribute: 'positions' | 'normals', stored: Float32Array, vertex: number) => {
    const value = tripleAt(stored, vertex);
    geometry.morphTargets?.forEach((target, i) => {
      const offsets = target[attribute];
      if (offsets) vec3.scaleAndAdd(value, value, tripleAt(offsets, vertex), morphWeights[i] ?? 0);
    });
    return value;
  };

  const positions = new Float64Array(geometry.positions.length);
  const normals = new Float64Array(geometry.positions.length);
  const tangents = new Float64Array(geometry.tangents?.length ?? 0);
  const scales = new Float64Array(countVertices(geometry));
  for (let vertex = 0; vertex < countVertices(geometry); vertex++) {
    const matrix = matrixOf(part, pose, vertex);
    const position = morphed('positions', geometry.positions, vertex);
    positions.set(vec3.transformMat4(position, position, matrix), 3 * vertex);
    const volume = mat4.determinant(matrix);
    scales[vertex] = Math.cbrt(Math.abs(volume));
    if (geometry.tangents) {
      const [x, y, z, handedness] = geometry.tangents.subarray(4 * vertex, 4 * vertex + 4);
      const turned = vec3.transformMat3(vector(), [x, y, z], mat3.fromMat4([], matrix)) as Vec3;
      tangents.set([...unit(turned), handedness * Math.sign(volume)], 4 * vertex);
    }
    if (!geometry.normals) continue;
    normals.set(carryNormal(matrix, morphed('normals', geometry.normals, vertex)), 3 * vertex);
  }
  return { positions, normals, tangents, scales };
}

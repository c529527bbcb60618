// Moves splats by a node's matrix, which unlike a crop tool's transform may stretch them.
import { mat3, vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { inBatches } from '../../scene/batches.ts';
import { setCovariance } from '../../scene/covariance.ts';
import type { Matrix } from '../../scene/mesh-pose.ts';
import type { SplatScene } from '../../scene/splats.ts';
import { transformInPlace } from '../../scene/transform.ts';

const IDENTITY = [1, 0, 0, 0, 1, 0, 0, 0, 1];

/** The rotation or mirror in a matrix: its columns, made square to each other and of length 1. */
function turnIn(linear: readonly number[]): number[] {
  const columns: Vec3[] = [];
  for (let axis = 0; axis < 3; axis++) {
    const column = linear.slice(3 * axis, 3 * axis + 3) as Vec3;
    const length = vec3.length(column);
    for (const done of columns) vec3.scaleAndAdd(column, column, done, -vec3.dot(column, done));
    if (!(vec3.length(column) > 1e-9 * length)) return IDENTITY;
    columns.push(vec3.normalize(column, column) as Vec3);
  }
  return columns.flat();
}

/** A stretched ellipsoid is an ellipsoid again, with the eigenvectors of its covariance as axes. */
function stretchSplat(splats: SplatScene, splat: number, by: number[]) {
  const { positions, scales, rotations } = splats;
  const position = positions.subarray(3 * splat, 3 * splat + 3);
  const rotation = rotations.subarray(4 * splat, 4 * splat + 4);
  vec3.transformMat3(position, position, by);

  const shape = mat3.multiply([], by, mat3.fromQuat([], rotation)) as number[];
  for (let i = 0; i < 9; i++) shape[i] *= scales[3 * splat + Math.floor(i / 3)];
  const covariance = mat3.multiply([], shape, mat3.transpose([], shape)) as number[];
  const entries = (...places: number[]) => Float64Array.from(places, (at) => covariance[at]);
  setCovariance(splats, splat, entries(0, 4, 8), entries(5, 2, 1));
}

/** In place. The splats' origin is zero, and their rotations are unit quaternions. */
export async function placeSplats(
  splats: SplatScene,
  matrix: Matrix,
  job: Job,
): Promise<SplatScene> {
  const linear = mat3.fromMat4([], matrix) as number[];
  const turn = turnIn(linear);
  const stretch = mat3.multiply([], linear, mat3.transpose([], turn)) as number[];
  const [size] = stretch;
  const isEven = stretch.every((value, i) => Math.abs(value - size * IDENTITY[i]) < 1e-6 * size);

  await transformInPlace(splats, { turn, scale: isEven ? size : 1, shift: vector() }, job);
  if (!isEven) {
    await inBatches(splats.count, job, 'Stretching', (first, end) => {
      for (let splat = first; splat < end; splat++) stretchSplat(splats, splat, stretch);
    });
  }
  return { ...splats, origin: [matrix[12], matrix[13], matrix[14]] };
}

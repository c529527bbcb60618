// Planes through sets of points.
import { mat3, vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../../core/geometry.ts';

const PATCH_POINTS = 20;

export interface Plane {
  readonly centre: Vec3;
  readonly normal: Vec3;
  /** The standard deviations along the plane, the larger first, and then across it. */
  readonly spreads: Vec3;
}

function covarianceOf(positions: Float32Array, indices: Uint32Array) {
  const centre = vector();
  for (let i = 0; i < indices.length; i++)
    for (let k = 0; k < 3; k++) centre[k] += positions[3 * indices[i] + k];
  vec3.scale(centre, centre, 1 / indices.length);
  let [xx, xy, xz, yy, yz, zz] = [0, 0, 0, 0, 0, 0];
  for (let i = 0; i < indices.length; i++) {
    const x = positions[3 * indices[i]] - centre[0];
    const y = positions[3 * indices[i] + 1] - centre[1];
    const z = positions[3 * indices[i] + 2] - centre[2];
    xx += x * x;
    xy += x * y;
    xz += x * z;
    yy += y * y;
    yz += y * z;
    zz += z * z;
  }
  const matrix = [xx, xy, xz, xy, yy, yz, xz, yz, zz].map((sum) => sum / indices.length);
  return { centre, matrix };
}

const traceOf = (matrix: readonly number[]): number => matrix[0] + matrix[4] + matrix[8];

const longestAxisOf = (matrix: readonly number[]): number =>
  matrix[0] >= Math.max(matrix[4], matrix[8]) ? 0 : matrix[4] >= matrix[8] ? 1 : 2;

/** The eigenvector of a symmetric matrix's least eigenvalue, which is its adjugate's largest. */
export function leastDirection(matrix: number[]): Vec3 {
  const power = mat3.adjoint([], matrix) as number[];
  for (let squaring = 0; squaring < 6; squaring++) {
    mat3.multiplyScalar(power, power, 1 / (traceOf(power) || 1));
    mat3.multiply(power, power, power);
  }
  const column = 3 * longestAxisOf(power);
  return vec3.normalize(vector(), power.slice(column, column + 3)) as Vec3;
}

/** By least squares. Points in a line give a normal of no meaning. */
export function planeThrough(positions: Float32Array, indices: Uint32Array): Plane {
  const { centre, matrix } = covarianceOf(positions, indices);
  const normal = leastDirection(matrix);
  const least = vec3.dot(normal, vec3.transformMat3(vector(), normal, matrix));
  // The other two eigenvalues, from their sum and their product.
  const sum = traceOf(matrix) - least;
  const product = traceOf(mat3.adjoint([], matrix) as number[]) - least * sum;
  const gap = Math.sqrt(Math.max(sum * sum - 4 * product, 0));
  const variances = [(sum + gap) / 2, (sum - gap) / 2, least];
  return { centre, normal, spreads: variances.map((each) => Math.sqrt(Math.max(each, 0))) as Vec3 };
}

/** The way, at right angles to `normal`, in which these points spread least. */
export function narrowestWay(positions: Float32Array, indices: Uint32Array, normal: Vec3): Vec3 {
  const { matrix } = covarianceOf(positions, indices);
  const plenty = 100 * traceOf(matrix);
  return leastDirection(
    matrix.map((each, i) => each + plenty * normal[i % 3] * normal[Math.floor(i / 3)]),
  );
}

/** Moves the points below their mean, along their longest axis, to the front. Returns how many. */
function halve(positions: Float32Array, indices: Uint32Array): number {
  const { centre, matrix } = covarianceOf(positions, indices);
  const axis = longestAxisOf(matrix);
  let below = 0;
  for (let i = 0; i < indices.length; i++) {
    const index = indices[i];
    if (positions[3 * index + axis] >= centre[axis]) continue;
    indices[i] = indices[below];
    indices[below++] = index;
  }
  return below;
}

/** Gives each point the normal of its neighbourhood, and its share of that patch's area. */
export function fitPatches(
  points: Record<'positions' | 'normals' | 'areas' | 'flatness', Float32Array>,
): void {
  const { positions, normals, areas, flatness } = points;
  const groups = [new Uint32Array(areas.length).map((_, i) => i)];
  for (const group of groups) {
    const below = group.length > PATCH_POINTS ? halve(positions, group) : 0;
    if (below > 0 && below < group.length) {
      groups.push(group.subarray(0, below), group.subarray(below));
      continue;
    }
    const { normal, spreads } = planeThrough(positions, group);
    const [length, width, thickness] = spreads;
    // Any three points lie in a plane, and so does one line of a scanner's sweep.
    const isSheet = group.length >= 6 && width > length / 10;
    for (const index of group) {
      normals.set(normal, 3 * index);
      // A side of a rectangle is the root of 12 times its standard deviation.
      areas[index] = (12 * length * width) / group.length;
      flatness[index] = isSheet ? Math.max(1 - (2 * thickness) / width, 0) : 0;
    }
  }
}

// Turns the view-dependent colour of splats along with their scene.
//
// The harmonics of one band turn into mixtures of each other. Because they are orthonormal, the
// share of one in another is the integral of their product over the sphere. That needs no tables
// of signs, and holds for mirrors as well as for rotations.
import { mat3, vec3, type ReadonlyMat3 } from 'gl-matrix';
import { vector, type Vec3 } from '../core/geometry.ts';
import { coefficientsOf, MOST_DEGREE, SH_C0 } from './splats.ts';

/** The real harmonics up to degree 4 for a unit vector, with the signs that trainers use. */
function basisAt([x, y, z]: Vec3): number[] {
  const [xx, yy, zz] = [x * x, y * y, z * z];
  return [
    SH_C0,

    -0.4886025119029199 * y,
    0.4886025119029199 * z,
    -0.4886025119029199 * x,

    1.0925484305920792 * x * y,
    -1.0925484305920792 * y * z,
    0.31539156525252005 * (3 * zz - 1),
    -1.0925484305920792 * x * z,
    0.5462742152960396 * (xx - yy),

    -0.5900435899266435 * y * (3 * xx - yy),
    2.890611442640554 * x * y * z,
    -0.4570457994644658 * y * (5 * zz - 1),
    0.3731763325901154 * z * (5 * zz - 3),
    -0.4570457994644658 * x * (5 * zz - 1),
    1.445305721320277 * z * (xx - yy),
    -0.5900435899266435 * x * (xx - 3 * yy),

    2.5033429417967046 * x * y * (xx - yy),
    -1.7701307697799304 * y * z * (3 * xx - yy),
    0.9461746957575601 * x * y * (7 * zz - 1),
    -0.6690465435572892 * y * z * (7 * zz - 3),
    0.10578554691520431 * (zz * (35 * zz - 30) + 3),
    -0.6690465435572892 * x * z * (7 * zz - 3),
    0.47308734787878004 * (xx - yy) * (7 * zz - 1),
    -1.7701307697799304 * x * z * (xx - 3 * yy),
    0.6258357354491761 * (xx * (xx - 3 * yy) - yy * (3 * xx - yy)),
  ];
}

/** Gauss-Legendre heights and weights. With these meridians, degree 8 integrates exactly. */
const RINGS = [
  [-0.906179845938664, 0.23692688505618908],
  [-0.5384693101056831, 0.47862867049936647],
  [0, 0.5688888888888889],
  [0.5384693101056831, 0.47862867049936647],
  [0.906179845938664, 0.23692688505618908],
];
const MERIDIANS = 2 * MOST_DEGREE + 1;

/** `shares[i * size + j]` is how much of the old coefficient j goes into the new coefficient i. */
function sharesFor(turn: ReadonlyMat3, size: number): Float64Array {
  const back = mat3.transpose([], turn);
  const shares = new Float64Array(size * size);
  for (const [z, weight] of RINGS) {
    for (let meridian = 0; meridian < MERIDIANS; meridian++) {
      const angle = (2 * Math.PI * meridian) / MERIDIANS;
      const radius = Math.sqrt(1 - z * z);
      const direction: Vec3 = [radius * Math.cos(angle), radius * Math.sin(angle), z];
      const after = basisAt(direction);
      const before = basisAt(vec3.transformMat3(vector(), direction, back) as Vec3);
      const area = (weight * 2 * Math.PI) / MERIDIANS;
      for (let i = 0; i < size; i++) {
        for (let j = 0; j < size; j++) shares[i * size + j] += area * after[i] * before[j];
      }
    }
  }
  return shares;
}

/** A function that turns, in place, the harmonics of any number of splats of this degree. */
export function harmonicTurner(turn: ReadonlyMat3, degree: number): (all: Float32Array) => void {
  const size = coefficientsOf(degree);
  const shares = sharesFor(turn, size);
  // Most shares are zero, and for a change of axes nearly all. Leaving out their rounding errors
  // is faster, and lets a half turn flip signs without changing any other bit.
  const terms = Array.from(shares.keys()).filter((at) => Math.abs(shares[at]) > 1e-12);
  const sources = Int32Array.from(terms, (at) => 3 * (at % size));
  const weights = Float64Array.from(terms, (at) => shares[at]);
  const ends = Int32Array.from({ length: size }, (_, i) => {
    return terms.filter((at) => at < (i + 1) * size).length;
  });
  const old = new Float32Array(3 * size);

  return (all) => {
    for (let start = 0; start < all.length; start += old.length) {
      for (let k = 3; k < old.length; k++) old[k] = all[start + k];
      for (let i = 1; i < size; i++) {
        let red = 0;
        let green = 0;
        let blue = 0;
        for (let term = ends[i - 1]; term < ends[i]; term++) {
          red += weights[term] * old[sources[term]];
          green += weights[term] * old[sources[term] + 1];
          blue += weights[term] * old[sources[term] + 2];
        }
        all[start + 3 * i] = red;
        all[start + 3 * i + 1] = green;
        all[start + 3 * i + 2] = blue;
      }
    }
  };
}

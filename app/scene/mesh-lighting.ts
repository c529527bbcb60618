// The lighting rule for meshes, in linear light. At a point on a surface, with unit vectors
//
//   n    the interpolated normal, normalised, and reversed on a back face; or, where that is
//        zero, the normal of the triangle on the side that faces the eye
//   v    towards the eye
//   up   and key, from lightDirections()
//   h    normalise(key + v)
//
// and with base = material colour x texture x vertex colour, and s = shininessOf(roughness):
//
//   ambient   = mix(GROUND, SKY, (1 + n.up) / 2)
//   keyLight  = KEY x max(n.key, 0)
//   lampLight = LAMP x max(n.v, 0)
//   highlight = REFLECTANCE x (s + 8) / 8 x max(n.h, 0)^s
//   colour    = base x (ambient + keyLight + lampLight) + highlight x keyLight + emission
//
// An unlit material's colour is its base. The colour is clamped to at most 1 and then blended.
import { vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../core/geometry.ts';
import { mapAxes } from './positions.ts';

export const LIGHTS = {
  /** Ambient light on a surface that faces straight up, and on one that faces straight down. */
  sky: [0.26, 0.28, 0.32],
  ground: [0.1, 0.09, 0.08],
  /** A warm light from far away, fixed in the scene. */
  key: [0.62, 0.58, 0.52],
  /** A light at the eye, so that no side of a model is dark. */
  lamp: [0.26, 0.26, 0.27],
} as const;

/** The share of light that paint or plastic mirrors when it is seen head on. */
export const REFLECTANCE = 0.04;

/** A smaller highlight than this roughness gives would fall between pixels. */
const LEAST_ROUGHNESS = 0.3;

/** The Blinn-Phong exponent whose highlight is about as wide as glTF's at this roughness. */
export const shininessOf = (roughness: number): number =>
  2 / Math.max(roughness, LEAST_ROUGHNESS) ** 4;

/** Unit vectors for a scene with this up axis. The key light is above, in front and to the left. */
export function lightDirections(sceneUp: Vec3): { up: Vec3; key: Vec3 } {
  const up = vec3.normalize(vector(), sceneUp) as Vec3;
  const roughlyFront: Vec3 = Math.abs(up[2]) > 0.7 ? [0, -1, 0] : [0, 0, up[1] < 0 ? -1 : 1];
  const right = vec3.normalize(vector(), vec3.cross(vector(), up, roughlyFront));
  const front = vec3.cross(vector(), right, up);
  const key = mapAxes((axis) => (6 * up[axis] + 6 * front[axis] - 3 * right[axis]) / 9);
  return { up, key };
}

// The studio that meshes stand in: a dome of sky and ground, and three lamps. It is a formula, and
// so is its blur at any roughness, so nothing is stored or filtered beforehand. docs/meshes.md
// states the rule, which reference/lighting.ts and native-shaders/mesh/lighting.glsl both follow.
import { vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../core/geometry.ts';
import { mapAxes } from './positions.ts';

/** Linear light, just above and just below the horizon. */
export const DOME = {
  sky: [0.55, 0.57, 0.61],
  ground: [0.15, 0.14, 0.13],
  /** The sky darkens by this much towards the zenith, and the ground brightens towards the nadir. */
  haze: 0.2,
} as const;

/** `from` is right, up and front. `colour` is what matt white shows when it faces the lamp. */
export const LAMPS = [
  { name: 'key', from: [-4, 7, 4], colour: [0.58, 0.55, 0.5] },
  { name: 'fill', from: [3, -2, 6], colour: [0.16, 0.17, 0.19] },
  { name: 'rim', from: [2, 1, -2], colour: [0.26, 0.26, 0.26] },
] as const;

/** A lamp is no point: even a mirror shows it as wide as this GGX alpha would. */
export const LAMP_WIDTH = 0.06;

/** The same for the horizon. */
export const HORIZON_WIDTH = 0.03;

export interface Studio {
  readonly right: Vec3;
  readonly up: Vec3;
  readonly front: Vec3;
  /** Towards each of LAMPS. */
  readonly lamps: readonly Vec3[];
}

/** Unit vectors for a scene with this up axis. */
export function studioFor(sceneUp: Vec3): Studio {
  const up = vec3.normalize(vector(), sceneUp) as Vec3;
  const roughlyFront: Vec3 = Math.abs(up[2]) > 0.7 ? [0, -1, 0] : [0, 0, up[1] < 0 ? -1 : 1];
  const right = vec3.normalize(vector(), vec3.cross(vector(), up, roughlyFront)) as Vec3;
  const front = vec3.cross(vector(), right, up) as Vec3;
  const lamps = LAMPS.map(({ from: [x, y, z] }) =>
    mapAxes((axis) => (x * right[axis] + y * up[axis] + z * front[axis]) / Math.hypot(x, y, z)),
  );
  return { right, up, front, lamps };
}

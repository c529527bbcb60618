// The rule that scene/mesh-lighting.ts states, term by term.
import { vec3 } from 'gl-matrix';
import type { Rgba } from '../core/colour.ts';
import { vector, type Vec3 } from '../core/geometry.ts';
import { LIGHTS, REFLECTANCE, shininessOf } from '../scene/mesh-lighting.ts';
import { mapAxes } from '../scene/positions.ts';
import { unit } from './vertices.ts';

/** Unit vectors, all in one space. */
export interface Directions {
  readonly normal: Vec3;
  readonly toEye: Vec3;
  readonly up: Vec3;
  readonly key: Vec3;
}

/** The light that a surface sends to the eye, without what it emits. */
export function reflected(base: Rgba, roughness: number, directions: Directions): Vec3 {
  const { normal, toEye, up, key } = directions;
  const facing = (direction: Vec3): number => Math.max(vec3.dot(normal, direction), 0);
  const skyShare = (1 + vec3.dot(normal, up)) / 2;
  const halfway = unit(vec3.add(vector(), key, toEye) as Vec3);
  const shininess = shininessOf(roughness);
  const highlight = ((REFLECTANCE * (shininess + 8)) / 8) * facing(halfway) ** shininess;

  return mapAxes((channel) => {
    const ambient = skyShare * LIGHTS.sky[channel] + (1 - skyShare) * LIGHTS.ground[channel];
    const keyLight = LIGHTS.key[channel] * facing(key);
    const lampLight = LIGHTS.lamp[channel] * facing(toEye);
    return base[channel] * (ambient + keyLight + lampLight) + highlight * keyLight;
  });
}

// The other way to find what a pixel sees: follow its ray. It needs no clipping, no projection and
// no correction for perspective, which makes it a check on all three.
import { vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../core/geometry.ts';
import { shares, weigh, type Triple } from './edges.ts';

export interface Hit {
  /** Along the view. */
  readonly depth: number;
  readonly weights: Vec3;
}

const volume = (a: Vec3, b: Vec3, c: Vec3): number => vec3.dot(a, vec3.cross(vector(), b, c));

/** Where the line from the eye along `ray` meets the plane of a triangle in view space. */
export function meetPlane([a, b, c]: Triple<Vec3>, ray: Vec3): Hit {
  // Cramer's rule for "the weighted corners lie on the ray".
  const weights = shares([volume(ray, b, c), volume(ray, c, a), volume(ray, a, b)]);
  return { weights, depth: weigh(weights, a[2], b[2], c[2]) };
}

export function castRay(inView: Triple<Vec3>, ray: Vec3, near: number): Hit | undefined {
  const hit = meetPlane(inView, ray);
  return hit.depth >= near && hit.weights.every((weight) => weight >= 0) ? hit : undefined;
}

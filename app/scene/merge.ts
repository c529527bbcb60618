import { vec3 } from 'gl-matrix';
import { FileError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import { grouped } from '../core/text.ts';
import { recolourInPlace } from './recolour.ts';
import {
  allocateSplats,
  coefficientsOf,
  copySplat,
  splatsBetween,
  type SplatScene,
} from './splats.ts';
import { changeOfAxes, splatMover, transformPoint } from './transform.ts';

/** Refuses a number of splats that no scene may hold, before anything is allocated for it. */
export function checkSplatCount(count: number, degree: number): void {
  const fitting = Math.floor(LIMITS.harmonicValues / (3 * coefficientsOf(degree)));
  const most = Math.min(LIMITS.splats, fitting);
  if (count > most) {
    throw new FileError(`it has ${grouped(count)} splats, past the limit of ${grouped(most)}`);
  }
}

/**
 * One scene with the splats of all, at the highest of their degrees. The first gives the axes,
 * origin, filter, sort key and blend space. The scenes themselves are left as they are.
 */
export function mergeSplats(scenes: readonly SplatScene[]): SplatScene {
  const [leader] = scenes;
  if (scenes.length === 1) return leader;
  const count = scenes.reduce((sum, scene) => sum + scene.count, 0);
  const degree = Math.max(...scenes.map((scene) => scene.shDegree));
  checkSplatCount(count, degree);
  const { origin, axes, up } = leader;
  const merged = { ...leader, ...allocateSplats(count, degree), origin, axes, up };

  let first = 0;
  for (const scene of scenes) {
    const part = splatsBetween(merged, first, first + scene.count);
    for (let splat = 0; splat < scene.count; splat++) copySplat(scene, splat, part, splat);
    const change = changeOfAxes(scene.axes, axes);
    const shift = transformPoint(change, scene.origin);
    vec3.subtract(shift, shift, origin);
    splatMover({ ...change, shift }, degree)(part);
    if (!scene.isLinear !== !leader.isLinear) {
      recolourInPlace(part, leader.isLinear ? 'linear' : 'encoded');
    }
    first += scene.count;
  }
  return merged;
}

// Several files in one scene. The first gives the axes, and the others are turned to agree.
import { UsageError } from '../core/errors.ts';
import { IDENTITY } from '../core/geometry.ts';
import type { SceneObject } from '../core/view.ts';
import { standingAxes } from './axes.ts';
import { boundsOf, mapAxes } from './positions.ts';
import type { Asset, Scene } from './scene.ts';
import { changeOfAxes, transformPoint } from './transform.ts';

export const partsOf = (scene: Scene): readonly Asset[] =>
  scene.kind === 'group' ? scene.parts : [scene];

/** One file is a group only if it has splats and a mesh. It then counts as splats. */
export const mainPartOf = (scene: Scene): Asset => partsOf(scene)[0];

/** How each part lies before any edit. */
export const objectsOf = (scene: Scene): SceneObject[] =>
  (scene.kind === 'group' ? scene.transforms : [IDENTITY]).map((transform) => ({ transform }));

export function combineScenes(given: readonly Scene[]): Scene {
  if (given.length === 1) return given[0];
  const parts = given.flatMap(partsOf).map((part) => {
    if (part.kind !== 'tiles') return part;
    throw new UsageError(
      'a map cannot share a scene with other files; a .world file places maps together',
    );
  });
  const { origin, up } = parts[0];
  const axes = standingAxes(parts[0]);
  const transforms = parts.map((part) =>
    standingAxes(part) === axes ? IDENTITY : changeOfAxes(standingAxes(part), axes),
  );
  const corners = parts.flatMap((part, index) => {
    const { min, max } = boundsOf(part.positions);
    return [min, max].flatMap((offset) => {
      const own = mapAxes((k) => part.origin[k] + offset[k]);
      const point = transformPoint(transforms[index], own);
      return mapAxes((k) => point[k] - origin[k]);
    });
  });
  const positions = Float32Array.from(corners);
  return { kind: 'group', parts, transforms, axes, origin, up, positions };
}

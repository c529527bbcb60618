// Several files in one scene. The first gives the axes, and the others are turned to agree.
import { vec3 } from 'gl-matrix';
import { asKind, type PerspectiveCamera } from '../core/camera.ts';
import { UsageError } from '../core/errors.ts';
import { vector, type Box, type Vec3 } from '../core/geometry.ts';
import type { View } from '../core/view.ts';
import { standingAxes, turnBetween } from './axes.ts';
import { mergeSplats } from './merge.ts';
import type { MeshScene } from './mesh.ts';
import type { Placed } from './placed.ts';
import type { PointScene } from './points.ts';
import { boundsOf, mapAxes, samplePoints } from './positions.ts';
import type { Scene } from './scene.ts';
import type { SplatScene } from './splats.ts';

type Part = MeshScene | PointScene | SplatScene;

/** Its `positions` are only a sample, for framing. */
export interface GroupScene extends Placed {
  readonly kind: 'group';
  /** In the order to draw: meshes, points, and then all splats as one. Each keeps its own axes. */
  readonly parts: readonly Part[];
}

const turned = (point: Vec3, turn: number[], out = vector()): Vec3 =>
  vec3.transformMat3(out, point, turn) as Vec3;

export const partsOf = (scene: Scene): readonly Exclude<Scene, GroupScene>[] =>
  scene.kind === 'group' ? scene.parts : [scene];

/** One file is a group only if it has splats and a mesh. It then counts as splats. */
export const mainPartOf = (scene: Scene) => partsOf(scene).at(-1)!;

export function combineScenes(given: readonly Scene[]): Scene {
  if (given.length === 1) return given[0];
  const scenes = given
    .flatMap(partsOf)
    .map((each) => (each.kind === 'tiles' ? each : { ...each, axes: standingAxes(each) }));
  const leader = scenes[partsOf(given[0]).length - 1];
  if (leader.kind === 'tiles' || scenes.some(({ kind }) => kind === 'tiles')) {
    throw new UsageError(
      'a map cannot share a scene with other files; a .world file places maps together',
    );
  }
  const splats = scenes.filter((each) => each.kind === 'splats');
  const parts = [
    ...scenes.filter((each) => each.kind === 'mesh'),
    ...scenes.filter((each) => each.kind === 'points'),
    ...(splats.length ? [mergeSplats(splats)] : []),
  ];
  if (parts.length === 1) return parts[0];

  const { axes, origin, up } = leader;
  const sample = parts.flatMap((part) => {
    const { min, max } = boundsOf(part.positions);
    const turn = turnBetween(part.axes, axes);
    return [...samplePoints(part.positions), min, max].flatMap((offset) => {
      const point = turned(
        mapAxes((k) => part.origin[k] + offset[k]),
        turn,
      );
      return mapAxes((k) => point[k] - origin[k]);
    });
  });
  return { kind: 'group', parts, axes, origin, up, positions: Float32Array.from(sample) };
}

function turnedBox({ min, max }: Box, turn: number[]): Box {
  const [a, b] = [turned(min, turn), turned(max, turn)];
  return { min: mapAxes((k) => Math.min(a[k], b[k])), max: mapAxes((k) => Math.max(a[k], b[k])) };
}

/** Gives each part the view in its own axes, which is cheaper than turning its data. */
export function partsInView(
  scene: Scene,
  view: View,
): { scene: Exclude<Scene, GroupScene>; view: View }[] {
  if (scene.kind !== 'group') return [{ scene, view }];
  return scene.parts.map((part) => {
    if (part.axes === scene.axes) return { scene: part, view };
    const turn = turnBetween(scene.axes, part.axes);
    const cameras = view.cameras.map((each): PerspectiveCamera => {
      const camera = asKind('perspective', each);
      const [eye, right, down, forward] = [
        camera.eye,
        camera.right,
        camera.down,
        camera.forward,
      ].map((way) => turned(way, turn));
      return { ...camera, eye, right, down, forward };
    });
    const cut = { ...view.cut, crop: view.cut.crop && turnedBox(view.cut.crop, turn) };
    return { scene: part, view: { ...view, cameras, cut } };
  });
}

import type { Box } from '../core/geometry.ts';
import type { GroupScene } from './group.ts';
import { countTriangles, type MeshScene } from './mesh.ts';
import type { PointScene } from './points.ts';
import { boundsOf } from './positions.ts';
import type { SplatScene } from './splats.ts';
import { countTiles, type TileMapScene } from './tiles/tile-map.ts';

/** Scenes are plain data. They hold no Vulkan handles, so `info` needs no device. */
export type Scene = SpatialScene | TileMapScene;
export type SpatialScene = SplatScene | PointScene | MeshScene | GroupScene;

export const COUNTED_THING = {
  splats: 'splat',
  points: 'point',
  mesh: 'triangle',
  tiles: 'tile',
  group: 'primitive',
} as const;

export function countOf(scene: Scene): number {
  if (scene.kind === 'tiles') return countTiles(scene);
  if (scene.kind === 'group') return scene.parts.reduce((sum, part) => sum + countOf(part), 0);
  return scene.kind === 'mesh' ? countTriangles(scene) : scene.count;
}

export function sceneBounds(scene: Scene): Box {
  if (scene.kind !== 'tiles') return boundsOf(scene.positions, scene.origin);
  const { x, y, width, height } = scene.bounds;
  return { min: [x, y, 0], max: [x + width, y + height, 0] };
}

/** In seconds, of a mesh's or a map's animation. */
export function durationOf(scene: Scene): number {
  if (scene.kind === 'group') return Math.max(...scene.parts.map(durationOf));
  if (scene.kind !== 'tiles') return scene.kind === 'mesh' ? scene.duration : 0;
  let longest = 0;
  for (const { frames } of scene.tiles) {
    if (frames.length > 1)
      longest = Math.max(
        longest,
        frames.reduce((sum, each) => sum + each.milliseconds, 0),
      );
  }
  return longest / 1000;
}

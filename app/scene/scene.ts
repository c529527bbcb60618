import type { Transform } from '../core/geometry.ts';
import type { MeshScene } from './mesh.ts';
import type { Placed } from './placed.ts';
import type { PointScene } from './points.ts';
import type { SplatScene } from './splats.ts';
import type { TileMapScene } from './tiles/tile-map.ts';

/** Scenes are plain data. They hold no Vulkan handles, so `info` needs no device. */
export type Scene = Asset | GroupScene;
export type SpatialScene = Exclude<Scene, TileMapScene>;

/** What one file holds. It never changes. */
export type Asset = SplatScene | PointScene | MeshScene | TileMapScene;

/** Several assets, in the coordinates of the first. Its `positions` are only their bounds' corners. */
export interface GroupScene extends Placed {
  readonly kind: 'group';
  /** In the order of their files, each as it is stored. */
  readonly parts: readonly Exclude<Asset, TileMapScene>[];
  /** For each part, the way from its coordinates to the group's. */
  readonly transforms: readonly Transform[];
}

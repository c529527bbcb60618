import type { MeshScene } from './mesh.ts';
import type { SplatScene } from './splats.ts';

export type SpatialScene = SplatScene | MeshScene;
export type Scene = SpatialScene;

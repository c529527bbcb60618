import type { Bitmap } from '../core/colour.ts';
import type { Placed } from './placed.ts';

/** Unlit triangles: a texture times vertex colours, in linear light. */
export interface MeshScene extends Placed {
  readonly kind: 'mesh';
  /** The length of its animation in seconds, or 0. */
  readonly duration: number;
  /** Linear RGB. */
  readonly colours: Float32Array;
  readonly uvs: Float32Array;
  readonly indices: Uint32Array;
  readonly texture: Bitmap;
}

export const countTriangles = (scene: MeshScene): number => scene.indices.length / 3;

import type { Bitmap } from '../core/colour.ts';
import type { Vec3 } from '../core/geometry.ts';

/** Unlit triangles: a texture times vertex colours, in linear light. */
export interface MeshScene {
  readonly kind: 'mesh';
  readonly origin: Vec3;
  readonly up: Vec3;
  readonly positions: Float32Array;
  /** Linear RGB. */
  readonly colours: Float32Array;
  readonly uvs: Float32Array;
  readonly indices: Uint32Array;
  readonly texture: Bitmap;
}

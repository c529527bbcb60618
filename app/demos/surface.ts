// Builds meshes and textures from functions of two numbers, each from 0 to 1.
import { vec3 } from 'gl-matrix';
import type { Bitmap } from '../core/colour.ts';
import { clamp, vector, type Vec3 } from '../core/geometry.ts';
import type { Geometry } from '../scene/mesh.ts';

export type Shape = (u: number, v: number) => Vec3;

const NUDGE = 1e-4;

/** Taken a little inside the edges, where a pole has no tangents. */
function normalAt(shape: Shape, atU: number, atV: number): Vec3 {
  const [u, v] = [clamp(atU, 0.002, 0.998), clamp(atV, 0.002, 0.998)];
  const alongU = vec3.subtract(vector(), shape(u + NUDGE, v), shape(u - NUDGE, v));
  const alongV = vec3.subtract(vector(), shape(u, v + NUDGE), shape(u, v - NUDGE));
  return vec3.normalize(vector(), vec3.cross(vector(), alongV, alongU)) as Vec3;
}

/** A grid of quads. From its front it lies as an image does: u to the right and v downwards. */
export function surface(shape: Shape, columns: number, rows: number): Geometry {
  const grid: [u: number, v: number][] = [];
  const indices: number[] = [];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const corner = grid.push([column / columns, row / rows]) - 1;
      const below = corner + columns + 1;
      if (row < rows && column < columns) {
        indices.push(corner, below, corner + 1, corner + 1, below, below + 1);
      }
    }
  }
  return {
    positions: Float32Array.from(grid.flatMap(([u, v]) => shape(u, v))),
    normals: Float32Array.from(grid.flatMap(([u, v]) => normalAt(shape, u, v))),
    uvs: Float32Array.from(grid.flat()),
    indices: Uint32Array.from(indices),
  };
}

/** Turns a profile, given from the top down, about the Y axis. */
export const lathe =
  (profile: (v: number) => readonly [radius: number, height: number]): Shape =>
  (u, v) => {
    const [radius, height] = profile(v);
    return [radius * Math.sin(2 * Math.PI * u), height, radius * Math.cos(2 * Math.PI * u)];
  };

export const BALL = lathe((v) => [Math.sin(Math.PI * v), Math.cos(Math.PI * v)]);

/** sRGB bytes, with an alpha unless it is opaque. */
export type Paint = readonly number[];

export const blend = (from: Paint, to: Paint, share: number): Paint =>
  from.map((value, channel) => value + (to[channel] - value) * clamp(share, 0, 1));

export function paint(width: number, height: number, at: (u: number, v: number) => Paint): Bitmap {
  const pixels = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      pixels.set(at((x + 0.5) / width, (y + 0.5) / height), 4 * (y * width + x));
    }
  }
  return { width, height, pixels: new Uint8Array(pixels.buffer) };
}

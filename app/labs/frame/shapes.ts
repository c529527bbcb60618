// Vertices for the labs' draws.
import { WHITE, type Rgba } from '../../core/colour.ts';
import * as INK from '../../gpu/generated/labs/ink.frag.ts';
import { STRAIGHT_OVER } from '../../reference/blend.ts';
import type { Vec2 } from '../../reference/contribution.ts';
import type { Draw, LabTexture, Room } from '../panel.ts';

/** As labs/vertex.glsl. Each attribute has up to four numbers; the rest are 0. */
export interface Vertex {
  readonly position: readonly number[];
  readonly colour?: Rgba;
  /** Texture coordinates, unless the shaders have another use for it. */
  readonly extra?: readonly number[];
}

export const VERTEX_FLOATS = 12;

export function pack(vertices: readonly Vertex[]): Float32Array {
  const floats = new Float32Array(vertices.length * VERTEX_FLOATS);
  vertices.forEach(({ position, colour = WHITE, extra = [] }, index) => {
    floats.set(position, index * VERTEX_FLOATS);
    floats.set(colour, index * VERTEX_FLOATS + 4);
    floats.set(extra, index * VERTEX_FLOATS + 8);
  });
  return floats;
}

/** The position in clip space that lands on a place of the panel, after the divide by `w`. */
export const clipAt = ([across, down]: Vec2, w = 1, depth = 0.5): number[] => [
  (2 * across - 1) * w,
  (2 * down - 1) * w,
  depth * w,
  w,
];

export const mix = (from: number, to: number, share: number): number => from + (to - from) * share;

/** `count` + 1 even steps from 0 to 1. */
export const steps = (count: number): number[] =>
  Array.from({ length: count + 1 }, (_, i) => i / count);

const TWO_TRIANGLES = [
  [0, 0],
  [1, 0],
  [0, 1],
  [0, 1],
  [1, 0],
  [1, 1],
];

/** A sheet of triangles. `vertexAt` is given places from 0, 0 to 1, 1. */
export function grid(
  columns: number,
  rows: number,
  vertexAt: (u: number, v: number) => Vertex,
): Vertex[] {
  return Array.from({ length: columns * rows }).flatMap((_, cell) => {
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    return TWO_TRIANGLES.map(([x, y]) => vertexAt((column + x) / columns, (row + y) / rows));
  });
}

export const quad = (vertexAt: (u: number, v: number) => Vertex): Vertex[] => grid(1, 1, vertexAt);

/** Room for labs/ink.frag to soften the edge in, in pixels. */
const FEATHER = 1;

/** A round dot. The radius is in points. */
export function dot(room: Room, [x, y]: Vec2, radius: number, colour: Rgba): Vertex[] {
  const reach = radius * room.point + FEATHER;
  return quad((u, v) => {
    const [dx, dy] = [mix(-reach, reach, u), mix(-reach, reach, v)];
    const position = clipAt([x + dx / room.width, y + dy / room.height]);
    return { position, colour, extra: [dx, dy, radius * room.point] };
  });
}

/** A line through places. The width is in points. */
export function stroke(room: Room, places: readonly Vec2[], width: number, colour: Rgba): Vertex[] {
  const radius = (width * room.point) / 2;
  return places.slice(1).flatMap((to, index) => {
    const from = places[index];
    const angle = Math.atan2((to[1] - from[1]) * room.height, (to[0] - from[0]) * room.width);
    return quad((along, side) => {
      const offset = (radius + FEATHER) * mix(-1, 1, side);
      const x = mix(from[0], to[0], along) - (offset * Math.sin(angle)) / room.width;
      const y = mix(from[1], to[1], along) + (offset * Math.cos(angle)) / room.height;
      return { position: clipAt([x, y]), colour, extra: [offset, 0, radius] };
    });
  });
}

/** Draws dots and strokes. */
export const ink = (...shapes: Vertex[][]): Draw => ({
  vertices: pack(shapes.flat()),
  fragmentShader: INK,
  blend: STRAIGHT_OVER,
});

/** An image from a function of each texel's column and row, with channels from 0 to 1. */
export function paintImage(width: number, height: number, texel: (x: number, y: number) => Rgba) {
  const pixels = new Uint8Array(4 * width * height);
  for (let i = 0; i < width * height; i++) {
    const colour = texel(i % width, Math.floor(i / width));
    for (let k = 0; k < 4; k++) pixels[4 * i + k] = Math.round(255 * colour[k]);
  }
  return { width, height, pixels };
}

const SQUARE = 64;

/** Two squares each way, black at its top left. labs/checker.frag gives them their colours. */
export const CHECKER: LabTexture = {
  mipmapped: true,
  image: paintImage(2 * SQUARE, 2 * SQUARE, (x, y) => {
    const shade = Number(x < SQUARE !== y < SQUARE);
    return [shade, shade, shade, 1];
  }),
};

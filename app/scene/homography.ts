// Maps from one picture's pixels to another's, as column-major 3x3 matrices of doubles.
import { mat3 } from 'gl-matrix';

export type Homography = readonly number[];

export const shiftBy = (x: number, y: number): Homography => [1, 0, 0, 0, 1, 0, x, y, 1];

export const scaleBy = (x: number, y = x): Homography => [x, 0, 0, 0, y, 0, 0, 0, 1];

/** Clockwise on a screen, where y points down. */
export function turnBy(angle: number): Homography {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [cos, sin, 0, -sin, cos, 0, 0, 0, 1];
}

/** Applies them in the order given. */
export const chain = (...maps: Homography[]): Homography =>
  maps.reduce((before, next) => mat3.multiply([], next, before) as number[]);

export const inverse = (map: Homography): Homography => mat3.invert([], map) as number[];

export function mapPoint(map: Homography, x: number, y: number): [x: number, y: number] {
  const w = map[2] * x + map[5] * y + map[8];
  return [(map[0] * x + map[3] * y + map[6]) / w, (map[1] * x + map[4] * y + map[7]) / w];
}

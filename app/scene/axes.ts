import { mat3 } from 'gl-matrix';
import type { Vec3 } from '../core/geometry.ts';

type Direction = 'R' | 'L' | 'U' | 'D' | 'F' | 'B';

/** Where +X, +Y and +Z point: right or left, up or down, forward or back. PLY is RDF. */
export type Axes = `${Direction}${Direction}${Direction}`;

const IN_RUB: Record<string, Vec3> = {
  R: [1, 0, 0],
  L: [-1, 0, 0],
  U: [0, 1, 0],
  D: [0, -1, 0],
  B: [0, 0, 1],
  F: [0, 0, -1],
};

const toRub = (axes: Axes): number[] => Array.from(axes).flatMap((letter) => IN_RUB[letter]);

export const upOf = (axes: Axes): Vec3 =>
  Array.from(axes, (letter) => IN_RUB[letter][1]) as unknown as Vec3;

export const isLeftHanded = (axes: Axes): boolean => mat3.determinant(toRub(axes)) < 0;

/** The column-major matrix that rewrites coordinates from one convention in another. */
export function turnBetween(from: Axes, to: Axes): number[] {
  const fromRub = mat3.transpose([], toRub(to));
  return mat3.multiply([], fromRub, toRub(from)) as number[];
}

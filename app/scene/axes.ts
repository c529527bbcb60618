import { mat3 } from 'gl-matrix';
import type { Vec3 } from '../core/geometry.ts';

type Direction = 'R' | 'L' | 'U' | 'D' | 'F' | 'B';

/**
 * Where +X, +Y and +Z point for someone who faces the scene's front: right or left, up or down,
 * forward or back. PLY is RDF.
 */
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

/** From the scene towards whoever faces its front. */
export const frontOf = (axes: Axes): Vec3 =>
  Array.from(axes, (letter) => IN_RUB[letter][2]) as unknown as Vec3;

export const isLeftHanded = (axes: Axes): boolean => mat3.determinant(toRub(axes)) < 0;

/** The column-major matrix that rewrites coordinates from one convention in another. */
export function turnBetween(from: Axes, to: Axes): number[] {
  const fromRub = mat3.transpose([], toRub(to));
  return mat3.multiply([], fromRub, toRub(from)) as number[];
}

/** A file may name an up of its own. If that is an axis, these are the axes by which it is upright. */
export function standingAxes({ axes, up }: { axes: Axes; up: Vec3 }): Axes {
  const vertical = up.findIndex((value) => Math.abs(value) === 1);
  const usual = axes.search(/[UD]/);
  if (vertical < 0 || upOf(axes)[vertical] === up[vertical]) return axes;
  const kept = vertical === usual ? (usual + 2) % 3 : 3 - usual - vertical;
  const withThird = (third: string) =>
    [0, 1, 2]
      .map((k) => (k === kept ? axes[k] : k !== vertical ? third : up[k] > 0 ? 'U' : 'D'))
      .join('') as Axes;
  const handedness = (each: Axes): number => mat3.determinant(toRub(each));
  return Object.keys(IN_RUB)
    .map(withThird)
    .find((each) => handedness(each) === handedness(axes))!;
}

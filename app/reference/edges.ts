// Which pixels a triangle covers, by edge functions. Coordinates are pixels, with y down.
import type { Rectangle, Vec3 } from '../core/geometry.ts';
import type { Vec2 } from './contribution.ts';
import { pixelsWithin } from './surface.ts';

export type Triple<T> = readonly [T, T, T];

/**
 * Twice the area of the triangle from, to, point; positive if that runs clockwise on the picture.
 * Swapping `from` and `to` swaps the two products, so the sign flips exactly, rounding and all:
 * two triangles never disagree about a point on the edge that they share.
 */
const edgeFunction = (from: Vec2, to: Vec2, x: number, y: number): number =>
  (from[0] - x) * (to[1] - y) - (from[1] - y) * (to[0] - x);

/** Each corner's number is that of the edge opposite to it. */
export const edgeFunctions = ([a, b, c]: Triple<Vec2>, x: number, y: number): Vec3 => [
  edgeFunction(b, c, x, y),
  edgeFunction(c, a, x, y),
  edgeFunction(a, b, x, y),
];

/** Twice the area; positive for a triangle that runs clockwise. */
export const signedArea = ([a, b, c]: Triple<Vec2>): number => edgeFunction(a, b, c[0], c[1]);

/** Scales three numbers so that they sum to 1. */
export function shares([a, b, c]: Vec3): Vec3 {
  const sum = a + b + c;
  return [a / sum, b / sum, c / sum];
}

/** Each corner's share of a point: the part of the area that lies opposite to it. */
export const barycentric = (corners: Triple<Vec2>, x: number, y: number): Vec3 =>
  shares(edgeFunctions(corners, x, y));

export const weigh = (weights: Vec3, a: number, b: number, c: number): number =>
  weights[0] * a + weights[1] * b + weights[2] * c;

/** Mixes three corners' vectors of any one length. */
export const interpolate = <T extends readonly number[]>(weights: Vec3, [a, b, c]: Triple<T>): T =>
  a.map((_, k) => weigh(weights, a[k], b[k], c[k])) as readonly number[] as T;

/** Going clockwise, a left edge rises and a top edge runs level to the right. */
function isTopOrLeft(from: Vec2, to: Vec2, winding: number): boolean {
  const across = winding * (to[0] - from[0]);
  const down = winding * (to[1] - from[1]);
  return down < 0 || (down === 0 && across > 0);
}

/** A point exactly on an edge counts only for a top or left edge, so neighbours never share it. */
export function covers(corners: Triple<Vec2>, x: number, y: number): boolean {
  const winding = Math.sign(signedArea(corners));
  for (let edge = 0; edge < 3; edge++) {
    const from = corners[edge];
    const to = corners[(edge + 1) % 3];
    const inwards = winding * edgeFunction(from, to, x, y);
    if (!(inwards > 0 || (inwards === 0 && isTopOrLeft(from, to, winding)))) return false;
  }
  return true;
}

/** Visits the pixels of `window` whose centres lie within `reach` of the box around `corners`. */
export function forEachPixelNear(
  corners: readonly Vec2[],
  window: Rectangle,
  reach: number,
  visit: (x: number, y: number) => void,
): void {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x, y] of corners) {
    box.left = Math.min(box.left, x - reach);
    box.top = Math.min(box.top, y - reach);
    box.right = Math.max(box.right, x + reach);
    box.bottom = Math.max(box.bottom, y + reach);
  }
  const { left, top, right, bottom } = pixelsWithin(window, box);
  for (let y = top; y <= bottom; y++) for (let x = left; x <= right; x++) visit(x, y);
}

/** Visits the pixels of `window` whose centres the triangle covers. */
export function forEachCovered(
  corners: Triple<Vec2>,
  window: Rectangle,
  visit: (x: number, y: number) => void,
): void {
  forEachPixelNear(corners, window, 0, (x, y) => {
    if (covers(corners, x + 0.5, y + 0.5)) visit(x, y);
  });
}

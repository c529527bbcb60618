// Takes a triangle in view space to its fragments: clip, project, cover, correct for perspective.
import { vec3 } from 'gl-matrix';
import { vector, type Rectangle, type Vec3 } from '../core/geometry.ts';
import { SAMPLE_PLACES } from '../scene/mesh-passes.ts';
import type { Vec2 } from './contribution.ts';
import {
  barycentric,
  covers,
  forEachPixelNear,
  interpolate,
  shares,
  signedArea,
  weigh,
  type Triple,
} from './edges.ts';
import type { Lens } from './lens.ts';

/**
 * Cuts a convex polygon to the side of a plane where `distance` is not negative. A corner is a list
 * of numbers that all vary linearly along an edge.
 */
export function clipPolygon<T extends readonly number[]>(
  polygon: readonly T[],
  distance: (corner: T) => number,
): T[] {
  // Always from the kept end, so that two polygons cut the edge that they share at the same point.
  const crossing = (kept: T, lost: T): T => {
    const share = distance(kept) / (distance(kept) - distance(lost));
    return kept.map((value, k) => value + share * (lost[k] - value)) as readonly number[] as T;
  };
  return polygon.flatMap((corner, i) => {
    const next = polygon[(i + 1) % polygon.length];
    const [isKept, isNextKept] = [distance(corner) >= 0, distance(next) >= 0];
    if (isKept) return isNextKept ? [corner] : [corner, crossing(corner, next)];
    return isNextKept ? [crossing(next, corner)] : [];
  });
}

/** Attributes are not linear on the picture, but attribute / w and 1 / w both are. */
export const correctForPerspective = (onScreen: Vec3, w: Vec3): Vec3 =>
  shares([onScreen[0] / w[0], onScreen[1] / w[1], onScreen[2] / w[2]]);

/** The other way: a point's weights on the picture, from those in space. */
export const weightsOnScreen = (inSpace: Vec3, w: Vec3): Vec3 =>
  shares(vec3.multiply(vector(), inSpace, w) as Vec3);

export interface Fragment {
  readonly x: number;
  readonly y: number;
  /** Along the view, at the pixel's centre. */
  readonly depth: number;
  /** The same at each sample, or NaN at one that the shape does not cover. */
  readonly depths: readonly number[];
  /** Of the whole triangle's corners, corrected for perspective. */
  readonly weights: Vec3;
  /** Whether the corners run anticlockwise on the picture. */
  readonly isAnticlockwise: boolean;
  /** The weights at any other pixel, even beyond the edges: derivatives are taken from these. */
  readonly weightsAt: (x: number, y: number) => Vec3;
}

/** A shape on the picture. Its functions take a place in pixels. */
export interface Outline {
  readonly corners: readonly Vec2[];
  /** How far it reaches past its corners. */
  readonly reach: number;
  readonly isAnticlockwise: boolean;
  /** Of the whole shape's corners. */
  readonly depths: Vec3;
  /** Its samples count as nearer by this factor. */
  readonly lift?: number;
  covers(x: number, y: number): boolean;
  weightsAt(x: number, y: number): Vec3;
}

/** Visits a fragment for each pixel of `window` in which a shape covers any of `places`. */
export function fill(
  outline: Outline,
  window: Rectangle,
  places: readonly Vec2[],
  visit: (fragment: Fragment) => void,
): void {
  const { corners, reach, isAnticlockwise, lift = 1 } = outline;
  const weightsAt = (x: number, y: number): Vec3 => outline.weightsAt(x + 0.5, y + 0.5);
  const depthOf = (weights: Vec3): number => weigh(weights, ...outline.depths);
  forEachPixelNear(corners, window, reach + 0.5, (x, y) => {
    if (!places.some(([dx, dy]) => outline.covers(x + dx, y + dy))) return;
    const depths = places.map(([dx, dy]) =>
      outline.covers(x + dx, y + dy) ? depthOf(outline.weightsAt(x + dx, y + dy)) / lift : NaN,
    );
    const weights = weightsAt(x, y);
    visit({ x, y, depth: depthOf(weights), depths, weights, isAnticlockwise, weightsAt });
  });
}

/** A position in view space, and its weights in the triangle before that was clipped. */
type Corner = readonly [x: number, y: number, z: number, a: number, b: number, c: number];

/** Visits a fragment for each pixel of `window` that the triangle covers. */
export function rasterize(
  inView: Triple<Vec3>,
  lens: Lens,
  window: Rectangle,
  visit: (fragment: Fragment) => void,
  places: readonly Vec2[] = SAMPLE_PLACES[1],
): void {
  const [a, b, c] = inView;
  const whole: Corner[] = [
    [a[0], a[1], a[2], 1, 0, 0],
    [b[0], b[1], b[2], 0, 1, 0],
    [c[0], c[1], c[2], 0, 0, 1],
  ];
  // What lies behind the eye would be projected through it, and land upside down.
  const { near } = lens.camera;
  const needsClipping = Math.min(a[2], b[2], c[2]) < near;
  const polygon = needsClipping ? clipPolygon(whole, (corner) => corner[2] - near) : whole;
  const project = ([x, y, z]: Corner): Vec2 => [lens.pixelX([x, y, z]), lens.pixelY([x, y, z])];

  for (let last = 2; last < polygon.length; last++) {
    const piece = [polygon[0], polygon[last - 1], polygon[last]] as const;
    const onScreen = [project(piece[0]), project(piece[1]), project(piece[2])] as const;
    const depths: Vec3 = [piece[0][2], piece[1][2], piece[2][2]];
    const outline: Outline = {
      corners: onScreen,
      reach: 0,
      isAnticlockwise: signedArea(onScreen) < 0,
      depths: [a[2], b[2], c[2]],
      covers: (x, y) => covers(onScreen, x, y),
      weightsAt(x, y) {
        const inPiece = correctForPerspective(barycentric(onScreen, x, y), depths);
        return needsClipping ? (interpolate(inPiece, piece).slice(3) as Vec3) : inPiece;
      },
    };
    fill(outline, window, places, visit);
  }
}

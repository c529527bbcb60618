// Makes a camera for each eye from one at the middle of the head, and measures their disparity.
import { vec3 } from 'gl-matrix';
import { asKind, project, pointAt, type Camera, type PerspectiveCamera } from '../core/camera.ts';
import { degrees, radians, vector, type Size, type Vec3 } from '../core/geometry.ts';
import { mapAxes } from './positions.ts';
import { DEFAULT_FOV } from './subject.ts';

/** Degrees from the eye's axis to each edge of its picture. */
export type EyeAngles = readonly [left: number, right: number, up: number, down: number];

export interface Rig {
  readonly views: number;
  /** Between neighbouring eyes, in the scene's units. */
  readonly ipd: number;
  /** Shifts each frustum sideways, so that what is this far away has no disparity. */
  readonly convergence?: number;
  /** For each eye. A single set is for the left, and is mirrored for the right. */
  readonly angles?: readonly EyeAngles[];
  /** Degrees by which the outermost eyes turn outwards, as some headsets' displays do. */
  readonly cant?: number;
}

/** The stereographer's rule: a thirtieth of the distance to the subject. A map gets a like depth. */
export function defaultIpd(head: Camera, distance: number): number {
  return Number(((head.kind === 'flat' ? head.region.height / 2 : distance) / 30).toPrecision(2));
}

function slopesFor(head: PerspectiveCamera, { angles = [] }: Rig, view: number, isRight: boolean) {
  if (angles.length === 0) return { ...head.slopes };
  const [left, right, up, down] = (angles[view] ?? angles[0]).map((angle) =>
    Math.tan(radians(angle)),
  );
  const mirrors = angles.length === 1 && isRight;
  return { left: -(mirrors ? right : left), right: mirrors ? left : right, top: -up, bottom: down };
}

/** Layer 0 is leftmost. The eyes are never toed in, which would give vertical disparity. */
export function eyesFor(head: Camera, size: Size, rig: Rig): Camera[] {
  const outermost = (rig.views - 1) / 2;
  return Array.from({ length: rig.views }, (_, view): Camera => {
    const offset = (view - outermost) * rig.ipd;
    if (head.kind === 'flat')
      return { ...head, eyeOffset: (offset * size.width) / head.region.width };

    const slopes = slopesFor(head, rig, view, view > outermost);
    const shift = offset / (rig.convergence ?? Infinity);
    slopes.left -= shift;
    slopes.right -= shift;
    const turn = outermost && (radians(rig.cant ?? 0) * (view - outermost)) / outermost;
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
    return {
      ...head,
      slopes,
      eye: mapAxes((k) => head.eye[k] + offset * head.right[k]),
      right: mapAxes((k) => cos * head.right[k] - sin * head.forward[k]),
      forward: mapAxes((k) => cos * head.forward[k] + sin * head.right[k]),
    };
  });
}

/** Nothing for a map's cameras, which have no lens. */
export const lensesOf = (cameras: readonly Camera[]): PerspectiveCamera[] | undefined =>
  cameras[0].kind === 'flat' ? undefined : cameras.map((each) => asKind('perspective', each));

/** Of one feature: where the first eye sees it, less where the second does. */
export interface Disparity {
  /** Along the first eye's axis. A map's layers have none. */
  readonly depth?: number;
  readonly pixels: { readonly horizontal: number; readonly vertical: number };
  /** Between the two lines of sight. */
  readonly degrees: { readonly horizontal: number; readonly vertical: number };
}

/** A map draws its layers' nearness plus this as their inverse depth. */
const MAP_SCREEN = 2;

/** A map has no lens, so its angles are for a picture seen at the usual field of view. */
const mapDegrees = (pixels: number, { height }: Size): number =>
  degrees(Math.atan((2 * pixels * Math.tan(radians(DEFAULT_FOV) / 2)) / height));

function bearingOf(
  point: Vec3,
  { eye }: PerspectiveCamera,
  { right, down, forward }: PerspectiveCamera,
) {
  const sight = vec3.subtract(vector(), point, eye);
  const ahead = vec3.dot(sight, forward);
  return [right, down].map((axis) => degrees(Math.atan2(vec3.dot(sight, axis), ahead)));
}

/** For the feature that the first of `pair` shows at the pixel position `x`, `y`. */
export function disparityAt(
  head: Camera,
  pair: readonly Camera[],
  size: Size,
  [x, y]: readonly number[],
  inverseDepth: number,
): Disparity {
  if (head.kind === 'flat') {
    const [first, second] = pair.map((each) => asKind('flat', each).eyeOffset);
    const horizontal = (second - first) * (inverseDepth - MAP_SCREEN);
    return {
      pixels: { horizontal, vertical: 0 },
      degrees: { horizontal: mapDegrees(horizontal, size), vertical: 0 },
    };
  }
  const [first, second] = pair.map((each) => asKind('perspective', each));
  const point = pointAt(first, size, x, y, 1 / inverseDepth);
  const [otherX, otherY] = project(second, size, point);
  const [from, to] = [bearingOf(point, first, head), bearingOf(point, second, head)];
  return {
    depth: 1 / inverseDepth,
    pixels: { horizontal: x - otherX, vertical: y - otherY },
    degrees: { horizontal: from[0] - to[0], vertical: from[1] - to[1] },
  };
}

/** Turns an inverse depth into degrees of disparity from where the eyes rest, `distance` away. */
export function comfortScale([first, second]: readonly Camera[], size: Size, distance: number) {
  if (first.kind === 'flat') {
    const apart = Math.abs(asKind('flat', second).eyeOffset - first.eyeOffset);
    return { fixation: MAP_SCREEN, degreesPerUnit: mapDegrees(apart, size) };
  }
  return {
    fixation: 1 / distance,
    degreesPerUnit: degrees(vec3.distance(first.eye, asKind('perspective', second).eye)),
  };
}

export function disparityFacts(disparity: Disparity | undefined): [name: string, value: string][] {
  if (!disparity) return [['Depth', 'nothing is there']];
  const short = (value: number): number => Number(value.toFixed(2)) + 0;
  const along = (axis: 'horizontal' | 'vertical'): string =>
    `${short(disparity.pixels[axis])} px, ${short(disparity.degrees[axis])}°`;
  const facts: [string, string][] = [
    ['Horizontal', along('horizontal')],
    ['Vertical', along('vertical')],
  ];
  return disparity.depth === undefined
    ? facts
    : [['Depth', `${Number(disparity.depth.toPrecision(4))}`], ...facts];
}

/** The largest picture within `room` whose pixels are square at these angles. */
export function sizeForAngles([left, right, up, down]: EyeAngles, room: Size): Size {
  const span = (a: number, b: number): number => Math.tan(radians(a)) + Math.tan(radians(b));
  const scale = Math.min(room.width / span(left, right), room.height / span(up, down));
  const pixels = (a: number, b: number): number => Math.max(1, Math.round(scale * span(a, b)));
  return { width: pixels(left, right), height: pixels(up, down) };
}

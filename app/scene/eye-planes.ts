// How the pictures of two eyes lie against each other, whatever their frusta and cant.
import { vec3 } from 'gl-matrix';
import type { PerspectiveCamera } from '../core/camera.ts';
import { vector, type Size, type Vec3 } from '../core/geometry.ts';
import { chain, inverse, mapPoint, scaleBy, shiftBy, type Homography } from './homography.ts';

type Eyes = readonly PerspectiveCamera[];

/** Right along the line between the eyes, down, and forward. */
function headAxes([first, second]: Eyes): Vec3[] {
  const unit = (way: vec3) => vec3.normalize(vector(), way) as Vec3;
  const between = vec3.subtract(vector(), second.eye, first.eye);
  const usual = vec3.add(vector(), first.right, second.right);
  const along = vec3.dot(between, usual);
  const right = unit(along ? vec3.scale(between, between, Math.sign(along)) : usual);
  const forward = unit(vec3.cross(vector(), right, vec3.add(vector(), first.down, second.down)));
  return [right, vec3.cross(vector(), forward, right) as Vec3, forward];
}

function focalOf({ slopes }: PerspectiveCamera, { width, height }: Size): [number, number] {
  return [width / (slopes.right - slopes.left), height / (slopes.bottom - slopes.top)];
}

/**
 * For each eye, from its pixels to those of a picture that faces straight ahead, with the origin on
 * its axis. There a point has one row in both, and what is `distance` away has one column too.
 */
export function rectifiers(eyes: Eyes, size: Size, distance = Infinity): Homography[] {
  const axes = headAxes(eyes);
  return eyes.map((camera) => {
    const { eye, right, down, forward, slopes } = camera;
    const offset = vec3.dot(vec3.subtract(vector(), eye, eyes[0].eye), axes[0]);
    return chain(
      inverse(scaleBy(...focalOf(camera, size))),
      shiftBy(slopes.left, slopes.top),
      [right, down, forward].flatMap((way) => axes.map((axis) => vec3.dot(way, axis))),
      shiftBy(offset / distance, 0),
      scaleBy(...focalOf(eyes[0], size)),
    );
  });
}

/** From the first eye's pixels to where the second sees the same point, if it is `distance` away. */
export function firstToSecond(eyes: Eyes, size: Size, distance = Infinity): Homography {
  const [first, second] = rectifiers(eyes, size, distance);
  return chain(first, inverse(second));
}

type Corner = readonly [x: number, y: number];

/** The corners of the part of a picture that `toOther` takes into another of the same size. */
export function overlapOf(toOther: Homography, { width, height }: Size): Corner[] {
  const row =
    (k: number) =>
    ([x, y]: Corner) =>
      toOther[k] * x + toOther[3 + k] * y + toOther[6 + k];
  const [x, y, w] = [0, 1, 2].map(row);
  const edges = [
    x,
    y,
    (at: Corner) => width * w(at) - x(at),
    (at: Corner) => height * w(at) - y(at),
  ];
  const whole = [0, 1, 3, 2].map((i) => mapPoint(scaleBy(width, height), i & 1, i >> 1));
  return edges.reduce<Corner[]>(
    (corners, inside) =>
      corners.flatMap((from, i) => {
        const to = corners[(i + 1) % corners.length];
        const [a, b] = [inside(from), inside(to)];
        const crossing = (k: number): number => from[k] + ((to[k] - from[k]) * a) / (a - b);
        return [
          ...(a >= 0 ? [from] : []),
          ...(a * b < 0 ? [[crossing(0), crossing(1)] as const] : []),
        ];
      }),
    whole,
  );
}

// The crop box as the window draws it: twelve edges, and a handle on each face.
import { vec3 } from 'gl-matrix';
import { project, type PerspectiveCamera } from '../../core/camera.ts';
import { vector, type Box, type Size, type Vec3 } from '../../core/geometry.ts';
import { mapAxes } from '../../scene/positions.ts';
import type { Point } from '../../ui/shapes.ts';

export interface Face {
  readonly axis: number;
  readonly side: 'min' | 'max';
}

const FACES = [0, 1, 2].flatMap((axis): Face[] => [
  { axis, side: 'min' },
  { axis, side: 'max' },
]);

const middleOf = (box: Box, { axis, side }: Face): Vec3 =>
  mapAxes((k) => (k === axis ? box[side][k] : (box.min[k] + box.max[k]) / 2));

/** In pixels, for the faces that are in front of the camera. */
export function handlesOf(
  box: Box,
  camera: PerspectiveCamera,
  size: Size,
): { face: Face; at: Point }[] {
  return FACES.flatMap((face) => {
    const [x, y, depth] = project(camera, size, middleOf(box, face));
    return depth > camera.near ? { face, at: [x, y] as const } : [];
  });
}

/** In pixels, each cut off where it passes behind the near plane. */
export function edgesOf({ min, max }: Box, camera: PerspectiveCamera, size: Size): Point[][] {
  const corner = (bits: number): Vec3 => mapAxes((k) => ((bits >> k) & 1 ? max[k] : min[k]));
  const pairs = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bits) =>
    [1, 2, 4].filter((bit) => !(bits & bit)).map((bit) => [corner(bits), corner(bits | bit)]),
  );
  return pairs.flatMap((ends) => {
    const clearances = ends.map((end) => project(camera, size, end)[2] - camera.near);
    if (Math.max(...clearances) <= 0) return [];
    const crossing = vec3.lerp(
      vector(),
      ends[0],
      ends[1],
      clearances[0] / (clearances[0] - clearances[1]),
    ) as Vec3;
    return [
      ends.map(
        (end, i): Point =>
          project(camera, size, clearances[i] > 0 ? end : crossing).slice(0, 2) as [number, number],
      ),
    ];
  });
}

/** Slides a face along its axis, by as much of the pointer's movement as lies along that axis. */
export function dragFace(
  box: Box,
  face: Face,
  [dx, dy]: Point,
  camera: PerspectiveCamera,
  size: Size,
): Box {
  const { axis, side } = face;
  const from = middleOf(box, face);
  const [x, y, depth] = project(camera, size, from);
  const nudge = depth / 1000;
  const [nextX, nextY] = project(
    camera,
    size,
    mapAxes((k) => from[k] + (k === axis ? nudge : 0)),
  );
  const squared = (nextX - x) ** 2 + (nextY - y) ** 2;
  // An axis that points at the eye hardly moves on the screen, and must not fly off.
  const moved =
    box[side][axis] +
    (nudge * (dx * (nextX - x) + dy * (nextY - y))) / Math.max(squared, (size.height / 5000) ** 2);
  const kept = side === 'min' ? Math.min(moved, box.max[axis]) : Math.max(moved, box.min[axis]);
  return { ...box, [side]: mapAxes((k) => (k === axis ? kept : box[side][k])) };
}

/** `step` is a power of ten. */
export function snapped({ min, max }: Box, step: number): Box {
  const snap = (value: number): number => Number((Math.round(value / step) * step).toPrecision(15));
  return { min: mapAxes((k) => snap(min[k])), max: mapAxes((k) => snap(max[k])) };
}

// The cameras of a scan's photographs.
import { vec3 } from 'gl-matrix';
import type { PerspectiveCamera, Pose } from '../core/camera.ts';
import { degrees, vector, type Transform, type Vec3 } from '../core/geometry.ts';
import type { Subject } from './subject.ts';
import { transformDirection, transformPoint } from './transform.ts';

/** They are in their scan's own coordinates, and go wherever that is levelled or moved to. */
export const movedCamera = (
  transform: Transform,
  camera: PerspectiveCamera,
): PerspectiveCamera => ({
  ...camera,
  eye: transformPoint(transform, camera.eye),
  right: transformDirection(transform, camera.right),
  down: transformDirection(transform, camera.down),
  forward: transformDirection(transform, camera.forward),
});

/** Its target is about as far ahead as the subject. */
export function poseThrough(
  { eye, forward, down, slopes }: PerspectiveCamera,
  subject: Subject,
): Pose {
  const ahead = vec3.dot(subject.centre, forward) - vec3.dot(eye, forward);
  const target = vec3.scaleAndAdd(
    vector(),
    eye,
    forward,
    Math.max(ahead, subject.radius / 4),
  ) as Vec3;
  const fov = degrees(2 * Math.atan((slopes.bottom - slopes.top) / 2));
  return { eye, target, up: vec3.negate(vector(), down) as Vec3, fov };
}

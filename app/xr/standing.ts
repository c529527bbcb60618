// Where the room lies in the scene. The room is in metres, with Y up from its floor.
import { vec3 } from 'gl-matrix';
import type { Pose } from '../core/camera.ts';
import { vector, type Transform, type Vec3 } from '../core/geometry.ts';
import { mapAxes, quantile } from '../scene/positions.ts';
import type { Subject } from '../scene/subject.ts';

/** Of someone who is standing, in metres. */
export const EYE_HEIGHT = 1.6;
/** From the user to the front of a measured object. */
const STEP_BACK = 1.5;

/** The part of `way` that is level, as a unit vector. Undefined if it has none. */
function level(way: Vec3, up: Vec3): Vec3 | undefined {
  const flat = vec3.scaleAndAdd(vector(), way, up, -vec3.dot(way, up)) as Vec3;
  const isLevel = vec3.length(flat) > 1e-6 * vec3.length(way);
  return isLevel ? (vec3.normalize(flat, flat) as Vec3) : undefined;
}

/**
 * From a room in which the user is at the origin and faces -Z, to the scene. The user stands on the
 * scene's ground, below the eye of `pose`. Unless `metres` says how long its unit is, the scene
 * has the size at which that eye is a standing person's.
 */
export function standIn(subject: Subject, pose: Pose, metres?: number): Transform {
  const { centre, points, trim, margin, radius } = subject;
  const up = vec3.normalize(vector(), pose.up) as Vec3;
  const sight = vec3.subtract(vector(), pose.eye, pose.target) as Vec3;
  const back = level(sight, up) ?? level([0, 0, 1], up) ?? level([0, 1, 0], up)!;
  const along = (axis: Vec3): number[] => points.map((point) => vec3.dot(point, axis));

  const eye = vec3.subtract(vector(), pose.eye, centre) as Vec3;
  const floor = quantile(along(up), trim);
  const height = vec3.dot(eye, up) - floor;
  const scale = metres ? 1 / metres : (height > radius / 1000 ? height : radius) / EYE_HEIGHT;
  // A picture frames a teacup from too near to stand, and a town from too far.
  const pastFront = vec3.dot(eye, back) - quantile(along(back), 1 - trim) - margin;
  const step = metres && pastFront > 0 ? STEP_BACK * scale - pastFront : 0;
  return {
    turn: [...vec3.cross(vector(), up, back), ...up, ...back],
    scale,
    shift: mapAxes((k) => pose.eye[k] - height * up[k] + step * back[k]),
  };
}

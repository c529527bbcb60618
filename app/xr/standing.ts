// Where the room lies in the scene. The room is in metres, with Y up from its floor.
import { vec3 } from 'gl-matrix';
import type { Pose } from '../core/camera.ts';
import { vector, type Transform, type Vec3 } from '../core/geometry.ts';
import type { FirstView } from '../scene/first-view/first-view.ts';
import { mapAxes, quantile } from '../scene/positions.ts';

/** Of someone who is standing, in metres. */
export const EYE_HEIGHT = 1.6;
/** From the user to the front of a measured object. */
const STEP_BACK = 1.5;
/** In eye heights. A camera that is higher above a place is not within it. */
const HIGHEST_WITHIN = 2;

/** The part of `way` that is level, as a unit vector. Undefined if it has none. */
function level(way: Vec3, up: Vec3): Vec3 | undefined {
  const flat = vec3.scaleAndAdd(vector(), way, up, -vec3.dot(way, up)) as Vec3;
  const isLevel = vec3.length(flat) > 1e-6 * vec3.length(way);
  return isLevel ? (vec3.normalize(flat, flat) as Vec3) : undefined;
}

/**
 * From a room in which the user is at the origin and faces -Z, to the scene. The user stands on the
 * scene's ground, below the camera. Unless `metres` says how long its unit is, a place has the size
 * that suits a person, and anything else that at which the camera is at a standing person's eyes.
 */
export function standIn(first: FirstView, camera = first.pose, metres?: number): Transform {
  const { centre, points, trim, margin, radius } = first.subject;
  const { point: ground, eyeHeight } = first.ground;
  const up = vec3.normalize(vector(), camera.up) as Vec3;
  const heightOf = ({ eye }: Pose): number => vec3.dot(vec3.subtract(vector(), eye, ground), up);
  const isPlace = first.kind === 'place';
  const pose = isPlace && heightOf(camera) > HIGHEST_WITHIN * eyeHeight ? first.pose : camera;
  const height = heightOf(pose);
  const sight = vec3.subtract(vector(), pose.eye, pose.target) as Vec3;
  const back = level(sight, up) ?? level([0, 0, 1], up) ?? level([0, 1, 0], up)!;

  const toEyes = isPlace ? eyeHeight : height > radius / 100 ? height : radius;
  const scale = metres ? 1 / metres : toEyes / EYE_HEIGHT;
  // A picture frames a teacup from too near to stand, and a town from too far.
  const front =
    margin +
    quantile(
      points.map((point) => vec3.dot(point, back)),
      1 - trim,
    );
  const pastFront = vec3.dot(vec3.subtract(vector(), pose.eye, centre), back) - front;
  const step = metres && !isPlace && pastFront > 0 ? STEP_BACK * scale - pastFront : 0;
  return {
    turn: [...vec3.cross(vector(), up, back), ...up, ...back],
    scale,
    shift: mapAxes((k) => pose.eye[k] - height * up[k] + step * back[k]),
  };
}

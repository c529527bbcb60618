// From the runtime's poses and frusta to vitrail's cameras.
import { vec3 } from 'gl-matrix';
import type { PerspectiveCamera } from '../core/camera.ts';
import { vector, type Transform, type Vec3 } from '../core/geometry.ts';
import type { XrView } from '../native/openxr.ts';
import type { Filled } from '../native/vulkan.ts';
import { transformDirection, transformPoint } from '../scene/transform.ts';
import type { Head } from './moves.ts';

export type Eye = Filled<XrView>;

/** In metres. A splat that is nearer smears over the whole lens. */
export const NEAR = 0.1;

// In OpenXR an eye looks along its -Z, with its Y up.
const RIGHT: Vec3 = [1, 0, 0];
const DOWN: Vec3 = [0, -1, 0];
const FORWARD: Vec3 = [0, 0, -1];

const positionOf = ({ pose: { position } }: Eye): Vec3 => [position.x, position.y, position.z];

function inRoom({ pose }: Eye, way: Vec3, out = vector()): Vec3 {
  const { x, y, z, w } = pose.orientation;
  return vec3.normalize(out, vec3.transformQuat(out, way, [x, y, z, w])) as Vec3;
}

export function aim(camera: PerspectiveCamera, eye: Eye, toScene: Transform): void {
  const { right, down, forward, slopes } = camera;
  transformPoint(toScene, positionOf(eye), camera.eye);
  transformDirection(toScene, inRoom(eye, RIGHT, right), right);
  transformDirection(toScene, inRoom(eye, DOWN, down), down);
  transformDirection(toScene, inRoom(eye, FORWARD, forward), forward);
  slopes.left = Math.tan(eye.fov.angleLeft);
  slopes.right = Math.tan(eye.fov.angleRight);
  slopes.top = -Math.tan(eye.fov.angleUp);
  slopes.bottom = -Math.tan(eye.fov.angleDown);
  camera.near = NEAR * toScene.scale;
}

/** The heading is taken from the line between the eyes, which stays level as the user looks down. */
export function headOf([left, right]: readonly Eye[]): Head {
  const [x, , z] = vec3.add(vector(), inRoom(left, RIGHT), inRoom(right, RIGHT));
  const position = vec3.lerp(vector(), positionOf(left), positionOf(right), 0.5) as Vec3;
  return { position, heading: Math.atan2(-z, x) };
}

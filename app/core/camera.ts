import { vec3 } from 'gl-matrix';
import { radians, turnAbout, vector, type Rectangle, type Size, type Vec3 } from './geometry.ts';

/** A right-handed look-at, as the command line gives it. */
export interface Pose {
  eye: Vec3;
  target: Vec3;
  up: Vec3;
  /** Vertical field of view, in degrees. */
  fov: number;
}

/** View space is x right, y down and z forward, so that it lines up with Vulkan's framebuffer. */
export interface PerspectiveCamera {
  readonly kind: 'perspective';
  readonly eye: Vec3;
  readonly right: Vec3;
  readonly down: Vec3;
  readonly forward: Vec3;
  /** The picture's edges as x/z and y/z. There are four because a headset's eye is off-centre. */
  readonly slopes: { left: number; right: number; top: number; bottom: number };
  /** For a tile of a larger picture: that picture's slopes, which a splat's shape depends on. */
  whole?: PerspectiveCamera['slopes'];
  near: number;
}

/** Shows a rectangle of a map, in map pixels. */
export interface FlatCamera {
  readonly kind: 'flat';
  readonly region: Rectangle;
  /** Where the viewer stands, for layers with parallax. Without it they lie where they are stored. */
  focus?: [x: number, y: number];
  /** How far to the right this view's eye is, in pixels of the picture. */
  eyeOffset: number;
}

export type Camera = PerspectiveCamera | FlatCamera;

export const blankCamera = (): PerspectiveCamera => ({
  kind: 'perspective',
  eye: vector(),
  right: vector(),
  down: vector(),
  forward: vector(),
  slopes: { left: 0, right: 0, top: 0, bottom: 0 },
  near: 0,
});

/** The camera at `pose` with square pixels. Pass `camera` to reuse one from frame to frame. */
export function lookAt(
  pose: Pose,
  size: Size,
  near: number,
  camera = blankCamera(),
): PerspectiveCamera {
  const { eye, right, down, forward, slopes } = camera;
  vec3.copy(eye, pose.eye);
  vec3.normalize(forward, vec3.subtract(forward, pose.target, pose.eye));
  vec3.normalize(right, vec3.cross(right, forward, pose.up));
  vec3.cross(down, forward, right);
  slopes.bottom = Math.tan(radians(pose.fov) / 2);
  slopes.right = (slopes.bottom * size.width) / size.height;
  slopes.top = -slopes.bottom;
  slopes.left = -slopes.right;
  camera.near = near;
  return camera;
}

/** Narrows a camera for a renderer, which is only ever given the kind that its scene needs. */
export function asKind<Kind extends Camera['kind']>(
  kind: Kind,
  camera: Camera,
): Extract<Camera, { kind: Kind }> {
  if (camera.kind !== kind) throw new Error(`this scene needs a ${kind} camera`);
  return camera as Extract<Camera, { kind: Kind }>;
}

/** Where a point lands in the picture, in pixels, and its depth along the view. */
export function project(camera: PerspectiveCamera, { width, height }: Size, point: Vec3): Vec3 {
  const { left, right, top, bottom } = camera.slopes;
  const sight = vec3.subtract(vector(), point, camera.eye);
  const depth = vec3.dot(sight, camera.forward);
  const x = (vec3.dot(sight, camera.right) / depth - left) / (right - left);
  const y = (vec3.dot(sight, camera.down) / depth - top) / (bottom - top);
  return [x * width, y * height, depth];
}

/** The inverse of `project`. */
export function pointAt(
  camera: PerspectiveCamera,
  size: Size,
  x: number,
  y: number,
  depth: number,
): Vec3 {
  const { left, right, top, bottom } = camera.slopes;
  const point = vec3.scaleAndAdd(vector(), camera.eye, camera.forward, depth) as Vec3;
  vec3.scaleAndAdd(point, point, camera.right, depth * (left + ((right - left) * x) / size.width));
  vec3.scaleAndAdd(point, point, camera.down, depth * (top + ((bottom - top) * y) / size.height));
  return point;
}

/** The camera after going round the pose's target, about its up axis. */
export function orbited(
  camera: PerspectiveCamera,
  { target, up }: Pose,
  angle: number,
): PerspectiveCamera {
  if (angle === 0) return camera;
  const axis = vec3.normalize(vector(), up) as Vec3;
  const fromTarget = vec3.subtract(vector(), camera.eye, target) as Vec3;
  const [eye, right, down, forward] = [fromTarget, camera.right, camera.down, camera.forward].map(
    (way) => turnAbout(way, axis, angle),
  );
  vec3.add(eye, eye, target);
  return { ...camera, eye, right, down, forward };
}

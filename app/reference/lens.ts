import { vec3 } from 'gl-matrix';
import type { PerspectiveCamera } from '../core/camera.ts';
import { vector, type Size, type Vec3 } from '../core/geometry.ts';
import type { Vec2 } from './contribution.ts';

/** A pinhole camera over a picture. View space is x right, y down and z forward. */
export class Lens {
  /** Pixels to one unit of x / z, and of y / z. */
  readonly focal: Vec2;
  /** As an offset from the scene's origin, as positions are. */
  readonly eye: Vec3;

  constructor(
    readonly camera: PerspectiveCamera,
    { width, height }: Size,
    origin = vector(),
  ) {
    const { left, right, top, bottom } = camera.slopes;
    this.focal = [width / (right - left), height / (bottom - top)];
    this.eye = vec3.subtract(vector(), camera.eye, origin) as Vec3;
  }

  /** Turns a direction into view space. */
  turn(direction: Vec3, out = vector()): Vec3 {
    const { right, down, forward } = this.camera;
    const x = vec3.dot(direction, right);
    const y = vec3.dot(direction, down);
    const z = vec3.dot(direction, forward);
    return vec3.set(out, x, y, z) as Vec3;
  }

  toView(position: Vec3, out = vector()): Vec3 {
    return this.turn(vec3.subtract(out, position, this.eye) as Vec3, out);
  }

  pixelX(inView: Vec3): number {
    return (inView[0] / inView[2] - this.camera.slopes.left) * this.focal[0];
  }

  pixelY(inView: Vec3): number {
    return (inView[1] / inView[2] - this.camera.slopes.top) * this.focal[1];
  }

  /** The point in view space, one unit deep, that lands on this point of the picture. */
  rayThrough(x: number, y: number): Vec3 {
    const { left, top } = this.camera.slopes;
    return [left + x / this.focal[0], top + y / this.focal[1], 1];
  }
}

/** Item `index` of a flat array of triples. */
export const tripleAt = (values: ArrayLike<number>, index: number, out = vector()): Vec3 =>
  vec3.set(out, values[3 * index], values[3 * index + 1], values[3 * index + 2]) as Vec3;

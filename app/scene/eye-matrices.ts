// A camera as the two matrices that other renderers take. Both are column-major.
import { vec3 } from 'gl-matrix';
import type { Camera } from '../core/camera.ts';

export interface EyeMatrices {
  /** From the scene to OpenXR's view space: x right, y up, and the eye looking along -z. */
  readonly view: number[];
  /** From there to Vulkan's clip space, with y down. Depth is 1 at the near plane and 0 at infinity. */
  readonly projection: number[];
}

/** A map's are orthographic, for what lies in the plane of the screen. */
export function matricesOf(camera: Camera): EyeMatrices {
  if (camera.kind === 'flat') {
    const { x, y, width, height } = camera.region;
    // prettier-ignore
    return {
      view: [1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, -x - width / 2, y + height / 2, 0, 1],
      projection: [2 / width, 0, 0, 0, 0, -2 / height, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
    };
  }
  const { eye, down, forward, near } = camera;
  const { left, right, top, bottom } = camera.slopes;
  const axes = [camera.right, down.map((value) => -value), forward.map((value) => -value)];
  const [width, height] = [right - left, bottom - top];
  // prettier-ignore
  return {
    view: [
      ...[0, 1, 2].flatMap((k) => [...axes.map((axis) => axis[k]), 0]),
      ...axes.map((axis) => -vec3.dot(axis, eye)), 1,
    ],
    projection: [
      2 / width, 0, 0, 0,
      0, -2 / height, 0, 0,
      (left + right) / width, (top + bottom) / height, 0, -1,
      0, 0, near, 0,
    ],
  };
}

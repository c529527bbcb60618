import { vec3 } from 'gl-matrix';
import type { PerspectiveCamera } from '../../core/camera.ts';
import { FileError } from '../../core/errors.ts';
import { sizeText, vector, type Size, type Vec3 } from '../../core/geometry.ts';
import { quoted } from '../../core/text.ts';
import { isTooLarge } from '../../core/values.ts';

/** The INRIA rasterizer's. No camera file stores one. */
const TRAINING_NEAR = 0.2;

export interface NamedCamera {
  /** That of its photograph, as the file gives it. It may hold folders, or be no valid file name. */
  readonly name: string;
  readonly size: Size;
  readonly camera: PerspectiveCamera;
  /** Set if the file gives its lens a distortion, which is not drawn. */
  readonly isDistorted: boolean;
  /** Set if its photograph shows every direction, and the camera only what lies ahead. */
  readonly isPanorama?: boolean;
}

/** In pixels, from the picture's top left corner. */
export interface Intrinsics extends Size {
  readonly fx: number;
  readonly fy: number;
  readonly cx: number;
  readonly cy: number;
  readonly isDistorted?: boolean;
  readonly isPanorama?: boolean;
}

/** A panorama has no focal length. This one shows the quarter turn about its middle. */
export const panoramaLens = ({ width, height }: Size): Intrinsics => ({
  width,
  height,
  fx: width / 2,
  fy: width / 2,
  cx: width / 2,
  cy: height / 2,
  isPanorama: true,
});

export type Orientation = Pick<PerspectiveCamera, 'eye' | 'right' | 'down' | 'forward'>;

export function namedCamera(name: string, pose: Orientation, lens: Intrinsics): NamedCamera {
  const { width, height, fx, fy, cx, cy, isDistorted = false, isPanorama } = lens;
  const wrong = (what: string): FileError => new FileError(`camera ${quoted(name)} has ${what}`);
  const size = { width, height };
  if (![width, height].every((side) => Number.isInteger(side) && side > 0) || isTooLarge(size)) {
    throw wrong(`the size ${sizeText(size)}`);
  }
  const slopes = {
    left: -cx / fx,
    right: (width - cx) / fx,
    top: -cy / fy,
    bottom: (height - cy) / fy,
  };
  const isFinite = Object.values(slopes).every(Number.isFinite);
  if (!isFinite || !(slopes.right > slopes.left && slopes.bottom > slopes.top)) {
    throw wrong('no usable focal length or principal point');
  }

  // Some tools scale the whole matrix along with the scene.
  const [right, down, forward] = [pose.right, pose.down, pose.forward].map(
    (axis) => vec3.normalize(vector(), axis) as Vec3,
  );
  const volume = vec3.dot(vec3.cross(vector(), right, down), forward);
  if (!(volume > 0.999) || !pose.eye.every(Number.isFinite)) {
    throw wrong('a pose that is not a rotation and a position');
  }
  const { eye } = pose;
  return {
    name,
    size,
    camera: { kind: 'perspective', eye, right, down, forward, slopes, near: TRAINING_NEAR },
    isDistorted,
    isPanorama,
  };
}

import { asKind, type Camera } from '../core/camera.ts';
import type { Size, Vec3 } from '../core/geometry.ts';
import { createFrameUniforms, type FrameUniforms } from '../gpu/frame.ts';
import type { StepContext } from '../gpu/renderer.ts';
import { MOST_VIEWS } from '../gpu/target.ts';

/** Offsets in floats into the Camera struct of common/cameras.glsl, under std140's rules. */
const AT = {
  toView: 0,
  eyeHigh: 12,
  near: 15,
  eyeLow: 16,
  focal: 20,
  centre: 22,
  size: 24,
  end: 28,
};

export const createCameraUniforms = ({ gpu, scope }: StepContext): FrameUniforms =>
  createFrameUniforms(gpu, scope, 'cameras', MOST_VIEWS * AT.end * 4);

/** The eye is moved to the scene's `origin` here, in doubles, before anything becomes a float. */
export function writeCameras(
  floats: Float32Array,
  cameras: readonly Camera[],
  origin: Vec3,
  { width, height }: Size,
): void {
  for (let view = 0; view < cameras.length; view++) {
    const { eye, right, down, forward, slopes, near } = asKind('perspective', cameras[view]);
    const start = view * AT.end;
    for (let axis = 0; axis < 3; axis++) {
      const column = start + AT.toView + axis * 4;
      floats[column] = right[axis];
      floats[column + 1] = down[axis];
      floats[column + 2] = forward[axis];
      const offset = eye[axis] - origin[axis];
      floats[start + AT.eyeHigh + axis] = offset;
      floats[start + AT.eyeLow + axis] = offset - Math.fround(offset);
    }
    const focalX = width / (slopes.right - slopes.left);
    const focalY = height / (slopes.bottom - slopes.top);
    floats[start + AT.near] = near;
    floats[start + AT.focal] = focalX;
    floats[start + AT.focal + 1] = focalY;
    floats[start + AT.centre] = -slopes.left * focalX;
    floats[start + AT.centre + 1] = -slopes.top * focalY;
    floats[start + AT.size] = width;
    floats[start + AT.size + 1] = height;
  }
}

import { asKind, type Camera } from '../core/camera.ts';
import type { Size, Vec3 } from '../core/geometry.ts';
import type { LoadContext } from '../gpu/drawable.ts';
// Every shader that includes common/cameras.glsl has this same block.
import { Cameras } from '../gpu/generated/mesh/mesh.vert.ts';
import { createFrameUniforms, type FrameUniforms } from '../gpu/uniforms.ts';

export type CameraUniforms = FrameUniforms<Cameras>;

export const createCameraUniforms = ({ gpu, scope }: LoadContext): CameraUniforms =>
  createFrameUniforms(gpu, scope, 'cameras', Cameras);

/** The eye is moved to the scene's `origin` here, in doubles, before anything becomes a float. */
export function writeCameras(
  block: Cameras,
  cameras: readonly Camera[],
  origin: Vec3,
  { width, height }: Size,
): void {
  for (let view = 0; view < cameras.length; view++) {
    const {
      eye,
      right,
      down,
      forward,
      slopes,
      whole = slopes,
      near,
    } = asKind('perspective', cameras[view]);
    const camera = block.cameras[view];
    for (let axis = 0; axis < 3; axis++) {
      const column = camera.toView[axis];
      column[0] = right[axis];
      column[1] = down[axis];
      column[2] = forward[axis];
      const offset = eye[axis] - origin[axis];
      camera.eyeHigh[axis] = offset;
      camera.eyeLow[axis] = offset - Math.fround(offset);
    }
    const focalX = width / (slopes.right - slopes.left);
    const focalY = height / (slopes.bottom - slopes.top);
    camera.near = near;
    camera.focal[0] = focalX;
    camera.focal[1] = focalY;
    camera.centre[0] = -slopes.left * focalX;
    camera.centre[1] = -slopes.top * focalY;
    camera.size[0] = width;
    camera.size[1] = height;
    camera.edges[0] = whole.left * focalX;
    camera.edges[1] = whole.top * focalY;
    camera.edges[2] = whole.right * focalX;
    camera.edges[3] = whole.bottom * focalY;
  }
}

// Draws many pictures of one scene: a turntable, or a file's cameras.
import { asKind, orbited, type PerspectiveCamera } from '../core/camera.ts';
import type { Bitmap } from '../core/colour.ts';
import { UsageError } from '../core/errors.ts';
import type { Size } from '../core/geometry.ts';
import { loaderFor } from '../project/loader.ts';
import type { Scene } from '../scene/scene.ts';
import type { Shot } from '../project/shot.ts';
import { withRenderer, type DrawOptions } from './picture.ts';

function headOf({ view, pose }: Shot) {
  if (!pose) throw new UsageError('--turntable and --cameras need a three-dimensional scene');
  return { pose, head: asKind('perspective', view.cameras[0]) };
}

/** Frame `index` of `count` in one turn about the shot's target. */
export function turntableShot(shot: Shot, index: number, count: number): Shot {
  const { head, pose } = headOf(shot);
  return {
    ...shot,
    view: { ...shot.view, cameras: [orbited(head, pose, (2 * Math.PI * index) / count)] },
  };
}

/** A picture of another shape keeps the camera's vertical field of view, and its pixels' shape. */
export function refitted(camera: PerspectiveCamera, from: Size, to: Size): PerspectiveCamera {
  const { left, right } = camera.slopes;
  const widening = to.width / to.height / (from.width / from.height);
  const margin = ((right - left) * (widening - 1)) / 2;
  return { ...camera, slopes: { ...camera.slopes, left: left - margin, right: right + margin } };
}

export function storedShot(
  shot: Shot,
  stored: { camera: PerspectiveCamera; size: Size },
  size = stored.size,
): Shot {
  const camera = { ...refitted(stored.camera, stored.size, size), near: headOf(shot).head.near };
  return { size, view: { ...shot.view, cameras: [camera] } };
}

export type Draw = (scene: Scene, shot: Shot) => Promise<Bitmap>;

/** Gives `work` a way to draw that keeps one device, and uploads a scene only when it changes. */
export function withDrawing(
  first: Scene,
  size: Size,
  options: DrawOptions,
  work: (draw: Draw) => Promise<void>,
): Promise<void> {
  let loaded = first;
  return withRenderer(first, { size }, options, (renderer) =>
    work(async (scene, shot) => {
      if (scene !== loaded) await renderer.load(loaderFor((loaded = scene), options));
      renderer.resize(shot.size);
      renderer.render(shot.view);
      return renderer.capture()[0];
    }),
  );
}

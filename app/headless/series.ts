// Draws many pictures of one scene: a turntable, a camera path, or a file's cameras.
import { asKind, lookAt, orbited, type PerspectiveCamera } from '../core/camera.ts';
import type { Bitmap } from '../core/colour.ts';
import { UsageError } from '../core/errors.ts';
import type { Size } from '../core/geometry.ts';
import { checkpoint } from '../core/job.ts';
import type { Moment, OpenedFiles } from '../formats/open-together.ts';
import { loaderFor } from '../project/loader.ts';
import { drawReference } from '../project/reference.ts';
import { momentsOf, travelOf, type CameraPath } from '../scene/camera-path.ts';
import { defaultNear, depthRangeOf } from '../scene/subject.ts';
import { IN_PLACE } from '../scene/part-view.ts';
import { movedCamera } from '../scene/stored-camera.ts';
import type { Scene } from '../scene/scene.ts';
import type { Shot } from '../project/shot.ts';
import { drawOn, tileSizeOf, withRenderer, type DrawOptions } from './picture.ts';

function headOf({ view, pose }: Shot) {
  if (!pose)
    throw new UsageError('--turntable, --path and --cameras need a three-dimensional scene');
  return { pose, head: asKind('perspective', view.cameras[0]) };
}

export interface Series {
  readonly count: number;
  shotAt(index: number): Shot;
}

const through = (shot: Shot, camera: PerspectiveCamera): Shot => ({
  ...shot,
  view: { ...shot.view, cameras: [camera] },
});

/** One turn about the shot's target. */
export function turntableSeries(shot: Shot, count: number): Series {
  const { head, pose } = headOf(shot);
  return { count, shotAt: (i) => through(shot, orbited(head, pose, (2 * Math.PI * i) / count)) };
}

/** The shot gives all but the camera. With no `near`, each frame has the one that a still would. */
export function pathSeries(shot: Shot, path: CameraPath, fps: number, near?: number): Series {
  const { subject } = shot;
  const { head } = headOf(shot);
  const travel = travelOf(path);
  const { count, secondsAt } = momentsOf(path, fps);
  return {
    count,
    shotAt(index) {
      const pose = travel.poseAt(secondsAt(index));
      const camera = lookAt(
        pose,
        shot.size,
        near ?? (subject ? defaultNear(subject, pose) : head.near),
      );
      const { view } = through(shot, camera);
      const depthRange = subject ? depthRangeOf(subject, camera) : view.depthRange;
      return { ...shot, pose, view: { ...view, depthRange } };
    },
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
  const placed = movedCamera((shot.view.objects[0] ?? IN_PLACE).transform, stored.camera);
  const camera = { ...refitted(placed, stored.size, size), near: headOf(shot).head.near };
  return { size, view: { ...shot.view, cameras: [camera] } };
}

export type Draw = (scene: Scene, shot: Shot) => Promise<Bitmap>;

export interface DrawingOptions extends DrawOptions {
  /** Draws with the CPU reference, which needs no Vulkan. */
  readonly reference?: boolean;
}

/** Gives `work` a way to draw that keeps one device, and uploads a scene only when it changes. */
export function withDrawing<T>(
  first: Scene,
  shot: Shot,
  options: DrawingOptions,
  work: (draw: Draw) => Promise<T>,
): Promise<T> {
  if (options.reference)
    return work((scene, { size, view }) => Promise.resolve(drawReference(scene, size, view)));
  let loaded = first;
  return withRenderer(first, { size: tileSizeOf(shot) }, options, (renderer) =>
    work(async (scene, each) => {
      if (scene !== loaded) await renderer.load(loaderFor((loaded = scene), options));
      return drawOn(renderer, each, { signal: options.job?.signal });
    }),
  );
}

export interface SeriesOptions extends DrawingOptions, Moment {
  /** Only these. Each is the same as in the whole series. */
  readonly frames?: readonly [first: number, end: number];
  /** Plays the scene's own animation, at so many frames to a second of it. */
  readonly playRate?: number;
}

export function shareOf({ count }: Series, { frames: [first, end] = [0, count] }: SeriesOptions) {
  if (first >= count)
    throw new UsageError(`--frames starts at ${first}, and the last frame is ${count - 1}`);
  return { first, end: Math.min(end, count) };
}

export type Frames = AsyncIterable<{ index: number; picture: Bitmap }>;

/** Gives `take` the frames, each drawn when it is asked for. */
export async function withFrames<T>(
  opened: OpenedFiles,
  series: Series,
  options: SeriesOptions,
  take: (frames: Frames) => Promise<T>,
): Promise<T> {
  const { job = {}, playRate } = options;
  const { first, end } = shareOf(series, options);
  const secondsAt = (index: number): number =>
    (options.seconds ?? 0) + (playRate ? index / playRate : 0);
  const sceneAt = (index: number) =>
    opened.sceneAt({ ...options, seconds: secondsAt(index) }, { signal: job.signal });
  let scene = await sceneAt(first);
  async function* framesBy(draw: Draw): Frames {
    for (let index = first; index < end; index++) {
      const [done, count] = [index - first, end - first];
      await checkpoint(job, `Frame ${done + 1} of ${count}`, done / count);
      if (playRate && index > first) scene = await sceneAt(index);
      const shot = series.shotAt(index);
      const view = { ...shot.view, seconds: secondsAt(index) };
      yield { index, picture: await draw(scene, { ...shot, view }) };
    }
  }
  return withDrawing(scene, series.shotAt(first), options, (draw) => take(framesBy(draw)));
}

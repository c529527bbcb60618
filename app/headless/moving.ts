// Times the drafts that the window draws while the camera turns.
import { setImmediate } from 'node:timers/promises';
import { asKind, orbited, type Camera } from '../core/camera.ts';
import type { Bitmap } from '../core/colour.ts';
import { radians } from '../core/geometry.ts';
import { Capturer } from '../gpu/read-back.ts';
import type { Renderer } from '../gpu/renderer.ts';
import type { Target } from '../gpu/target.ts';
import type { Shot } from '../project/shot.ts';
import { quantile } from '../scene/positions.ts';
import { moved, summarise, timeFrame, type Sample, type Timings } from './benchmark.ts';
import { Pacer } from './pacer.ts';

const TURN_A_FRAME = radians(2);
/** These compile shaders, and let the budget find the device's speed. */
const WARM_UP_FRAMES = 6;

export interface MovingTimings extends Timings {
  readonly drawn: number;
  /** The size that the last was drawn at. */
  readonly draftSize: Target['size'];
  /** By `performance.now()`: when there was a first picture, and when splats had been merged. */
  readonly firstPictureAt: number;
  readonly preparedAt: number;
  readonly lastPicture: () => Bitmap;
}

function cameraAt(shot: Shot, step: number): Camera {
  const [camera] = shot.view.cameras;
  if (!shot.pose) return moved(camera, shot, step);
  const own = asKind('perspective', camera);
  return orbited(own, { ...shot.pose, target: own.eye }, step * TURN_A_FRAME);
}

/** The camera turns where it stands, and arrives at the shot in the last frame. */
export async function timeMoving(
  renderer: Renderer,
  shot: Shot,
  frames: number,
): Promise<MovingTimings> {
  const pacer = new Pacer(renderer);
  const counts: number[] = [];
  let target!: Target;
  const drawAt = async (step: number): Promise<Sample> => {
    const view = { ...shot.view, cameras: [cameraAt(shot, step)] };
    const sample = timeFrame(() =>
      renderer.submit((frame) => (target = pacer.draw(frame, renderer.drawable, view))),
    );
    pacer.took(Object.values(sample.passes).reduce((sum, ms) => sum + ms, 0));
    counts.push(target.drawn);
    await setImmediate();
    return sample;
  };

  await drawAt(1 - frames);
  const firstPictureAt = performance.now();
  await renderer.drawable.prepareDrafts?.();
  const preparedAt = performance.now();
  for (let frame = 0; frame < WARM_UP_FRAMES; frame++) await drawAt(1 - frames);
  const samples = [];
  for (let step = 1 - frames; step <= 0; step++) samples.push(await drawAt(step));
  const { gpu, scope } = renderer;
  return {
    ...summarise(samples),
    drawn: quantile(counts.slice(-frames), 0.5),
    draftSize: target.size,
    firstPictureAt,
    preparedAt,
    lastPicture: () =>
      new Capturer(gpu, scope, shot.size).capture(renderer.frames.begin(), target, 0),
  };
}

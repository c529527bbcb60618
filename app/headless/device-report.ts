// Draws the demos on each path of a device, against the CPU reference, and times them.
import { psnr } from '../core/difference.ts';
import { Failure } from '../core/errors.ts';
import type { Size } from '../core/geometry.ts';
import { checkpoint, type Job } from '../core/job.ts';
import { openScene } from '../formats/open.ts';
import type { RenderOptions } from '../project/loader.ts';
import { drawReference } from '../project/reference.ts';
import { composeShot, distanceOf } from '../project/shot.ts';
import { defaultIpd, eyesFor } from '../scene/eyes.ts';
import type { Scene } from '../scene/scene.ts';
import type { SplatScene } from '../scene/splats.ts';
import { Benchmark } from './benchmark.ts';
import { withRenderer } from './picture.ts';
import type { DeviceOptions } from './session.ts';

export const REPORT_SIZE: Size = { width: 640, height: 360 };
const TIMED_FRAMES = 5;

interface Trial {
  readonly name: string;
  readonly demo: string;
  readonly options?: RenderOptions;
  readonly adapt?: (scene: Scene) => Scene;
  /** Sound devices differ most at the edges of triangles, by their sub-pixel precision. */
  readonly leastDecibels: number;
}

function centresOf(scene: Scene): Scene {
  const { count, positions, origin, axes, up } = scene as SplatScene;
  return { kind: 'points', count, positions, origin, axes, up };
}

const splats = (name: string, options: RenderOptions): Trial => ({
  name: `splats, ${name}`,
  demo: 'demo:splats',
  options,
  leastDecibels: 42,
});

const TRIALS: readonly Trial[] = [
  splats('tiles', { splatPath: 'tiles' }),
  splats('blend, device sort', { splatPath: 'blend', sortOn: 'device' }),
  splats('blend, host sort', { splatPath: 'blend', sortOn: 'host' }),
  { name: 'points', demo: 'demo:splats', adapt: centresOf, leastDecibels: 32 },
  { name: 'mesh', demo: 'demo:mesh', leastDecibels: 30 },
  { name: 'map', demo: 'demo:tiles', leastDecibels: 30 },
];

export interface Finding {
  readonly name: string;
  readonly isRight: boolean;
  /** Against the reference, for each of two eyes drawn by multiview. */
  readonly decibels?: readonly number[];
  /** For both eyes together. */
  readonly frameMs?: number;
  readonly failure?: string;
}

async function run(
  { name, demo, options, adapt, leastDecibels }: Trial,
  device: DeviceOptions,
  size: Size,
) {
  const opened = await openScene(demo);
  const scene = adapt?.(opened.scene) ?? opened.scene;
  const mono = composeShot(scene, { size, background: [0, 0, 0, 1] });
  const [head] = mono.view.cameras;
  const ipd = defaultIpd(head, distanceOf(mono));
  const view = { ...mono.view, cameras: eyesFor(head, size, { views: 2, ipd }) };
  const shape = { size, layers: 2 };
  return withRenderer(scene, shape, { ...device, ...options }, (renderer): Finding => {
    const ways = [renderer.render.bind(renderer)];
    const [{ frameMs }] = new Benchmark({ ...mono, view }, ways).run(TIMED_FRAMES);
    renderer.render(view);
    const decibels = renderer.capture().map((picture, eye) => {
      const own = { ...view, cameras: [view.cameras[eye]] };
      return psnr(picture, drawReference(scene, size, own));
    });
    const isRight = decibels.every((each) => each >= leastDecibels);
    return { name, isRight, decibels, frameMs: frameMs.median };
  });
}

/** Each trial has a device of its own, so that one which is lost spoils no other. */
export async function tryDevice(
  device: DeviceOptions,
  job: Job = {},
  size = REPORT_SIZE,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const trial of TRIALS) {
    await checkpoint(job, `Trying ${trial.name}`, findings.length / TRIALS.length);
    try {
      findings.push(await run(trial, device, size));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      findings.push({ name: trial.name, isRight: false, failure: error.message });
    }
  }
  return findings;
}

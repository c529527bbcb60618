// Times whole frames. The camera moves before each, and each is waited for.
import { vec3 } from 'gl-matrix';
import type { Camera } from '../core/camera.ts';
import { vector, type Vec3 } from '../core/geometry.ts';
import type { Frame } from '../gpu/frame.ts';
import { quantile } from '../scene/positions.ts';
import type { Shot } from '../scene/shot.ts';

const RADIANS_A_FRAME = 0.002;
const PIXELS_A_FRAME = 3.3;
/** The first frames compile shaders, on the device and in V8. */
const WARM_UP_FRAMES = 3;

/** The camera after `step` frames of orbiting the shot's target, or of panning over a map. */
function moved(camera: Camera, { pose, size }: Shot, step: number): Camera {
  if (camera.kind === 'flat') {
    const { region } = camera;
    const shift = (step * PIXELS_A_FRAME * region.width) / size.width;
    return { ...camera, region: { ...region, x: region.x + shift, y: region.y + shift / 2 } };
  }
  const { target, up } = pose ?? { target: camera.eye, up: camera.down };
  const axis = vec3.normalize(vector(), up);
  const [cos, sin] = [Math.cos(step * RADIANS_A_FRAME), Math.sin(step * RADIANS_A_FRAME)];
  const turn = (way: Vec3): Vec3 => {
    const across = vec3.cross(vector(), axis, way);
    return way.map(
      (value, k) => value * cos + across[k] * sin + axis[k] * vec3.dot(axis, way) * (1 - cos),
    ) as Vec3;
  };
  const eye = vec3.add(
    vector(),
    target,
    turn(vec3.subtract(vector(), camera.eye, target) as Vec3),
  ) as Vec3;
  return {
    ...camera,
    eye,
    right: turn(camera.right),
    down: turn(camera.down),
    forward: turn(camera.forward),
  };
}

export const rounded = (value: number): number => Number(value.toFixed(2));

export interface Timings {
  readonly frameMs: { median: number; p95: number; p99: number };
  /** Medians, by the device's own clock. */
  readonly passes: Record<string, number>;
  /** The median time that JavaScript took to record and submit a frame. */
  readonly hostMs: number;
}

/** Runs each of `ways` to draw in turn, frame by frame, so that all meet the same conditions. */
export function timeFrames(
  shot: Shot,
  frames: number,
  ways: readonly ((view: Shot['view']) => Frame)[],
): Timings[] {
  const samples = ways.map(
    () => [] as { whole: number; host: number; passes: Record<string, number> }[],
  );
  for (let step = -WARM_UP_FRAMES; step < frames; step++) {
    const view = {
      ...shot.view,
      cameras: shot.view.cameras.map((camera) => moved(camera, shot, step)),
    };
    ways.forEach((draw, way) => {
      const start = performance.now();
      const frame = draw(view);
      const host = performance.now() - start;
      frame.wait();
      if (step >= 0)
        samples[way].push({ whole: performance.now() - start, host, passes: frame.timer.read() });
    });
  }
  return samples.map((taken) => {
    const at = (share: number, value: (sample: (typeof taken)[number]) => number): number =>
      rounded(quantile(taken.map(value), share));
    const [median, p95, p99] = [0.5, 0.95, 0.99].map((share) => at(share, ({ whole }) => whole));
    const passes = Object.keys(taken[0].passes).map(
      (name) => [name, at(0.5, (each) => each.passes[name])] as const,
    );
    return {
      frameMs: { median, p95, p99 },
      passes: Object.fromEntries(passes),
      hostMs: at(0.5, ({ host }) => host),
    };
  });
}

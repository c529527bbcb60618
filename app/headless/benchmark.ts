// Times whole frames. The camera moves before each, and each is waited for.
import { orbited, type Camera } from '../core/camera.ts';
import type { View } from '../core/view.ts';
import type { Frame } from '../gpu/frame.ts';
import { quantile } from '../scene/positions.ts';
import type { Shot } from '../project/shot.ts';

const RADIANS_A_FRAME = 0.002;
const PIXELS_A_FRAME = 3.3;
/** The first frames compile shaders, on the device and in V8. */
const WARM_UP_FRAMES = 2;

/** The camera after `step` frames of orbiting the shot's target, or of panning over a map. */
export function moved(camera: Camera, { pose, size }: Shot, step: number): Camera {
  if (camera.kind !== 'flat') return pose ? orbited(camera, pose, step * RADIANS_A_FRAME) : camera;
  const { region } = camera;
  const shift = (step * PIXELS_A_FRAME * region.width) / size.width;
  return { ...camera, region: { ...region, x: region.x + shift, y: region.y + shift / 2 } };
}

export const rounded = (value: number): number => Number(value.toFixed(2));

export interface Timings {
  readonly frameMs: { median: number; p95: number; p99: number };
  /** Medians: of each pass by the device's clock, and of each of the host's steps. */
  readonly passes: Record<string, number>;
  /** The median time that JavaScript took to record and submit a frame, with any waits in it. */
  readonly hostMs: number;
}

export interface Sample {
  readonly whole: number;
  readonly host: number;
  readonly passes: Record<string, number>;
}

export function timeFrame(draw: () => Frame): Sample {
  const start = performance.now();
  const frame = draw();
  const host = performance.now() - start;
  frame.wait();
  return { whole: performance.now() - start, host, passes: frame.times() };
}

export function summarise(samples: readonly Sample[]): Timings {
  const at = (share: number, value: (sample: Sample) => number): number =>
    rounded(quantile(samples.map(value), share));
  const [median, p95, p99] = [0.5, 0.95, 0.99].map((share) => at(share, ({ whole }) => whole));
  const passes = [...new Set(samples.flatMap((each) => Object.keys(each.passes)))].map(
    (name) => [name, at(0.5, (each) => each.passes[name] ?? 0)] as const,
  );
  return {
    frameMs: { median, p95, p99 },
    passes: Object.fromEntries(passes),
    hostMs: at(0.5, ({ host }) => host),
  };
}

/** Runs each of `ways` to draw in turn, frame by frame, so that all meet the same conditions. */
export class Benchmark {
  /** How many frames have been timed. */
  frames = -WARM_UP_FRAMES;
  private readonly samples: Sample[][];

  constructor(
    private readonly shot: Shot,
    private readonly ways: readonly ((view: View) => Frame)[],
  ) {
    this.samples = ways.map(() => []);
  }

  step(): void {
    const { shot, frames } = this;
    const view = {
      ...shot.view,
      cameras: shot.view.cameras.map((camera) => moved(camera, shot, frames)),
    };
    this.ways.forEach((draw, way) => {
      const sample = timeFrame(() => draw(view));
      if (frames >= 0) this.samples[way].push(sample);
    });
    this.frames++;
  }

  /** For each way, once at least that many frames have been timed. */
  run(frames: number): Timings[] {
    while (this.frames < frames) this.step();
    return this.samples.map(summarise);
  }
}

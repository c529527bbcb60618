// All that `vitrail layers` does with no window.
import type { Bitmap } from '../core/colour.ts';
import { maxDifference } from '../core/difference.ts';
import { UsageError } from '../core/errors.ts';
import { sizeText } from '../core/geometry.ts';
import type { View } from '../core/view.ts';
import { PASS_MODES, type Comparison } from '../render/layers/comparison.ts';
import { defaultIpd, eyesFor, type Disparity, type Rig } from '../scene/eyes.ts';
import type { Scene } from '../scene/scene.ts';
import { distanceOf, type Shot } from '../project/shot.ts';
import { Benchmark, type Timings } from './benchmark.ts';
import { LayerBench, needsMultipass, type Sight } from './layer-bench.ts';
import { withRenderer, type DrawOptions } from './picture.ts';

export type LayerOptions = Partial<Rig & Comparison>;

/** Fills in what was left out, for this shot. */
export function settleLayers(
  shot: Shot,
  options: LayerOptions,
): { rig: Rig; comparison: Comparison } {
  const {
    views = 2,
    ipd = defaultIpd(shot.view.cameras[0], distanceOf(shot)),
    convergence,
    angles,
    cant,
  } = options;
  const {
    compare = 'side-by-side',
    pair = [0, Math.min(1, views - 1)],
    passMode = 'multiview',
    acrossModes = false,
    wipe = 0.5,
  } = options;
  if (Math.max(...pair) >= views)
    throw new UsageError(`there is no layer ${Math.max(...pair)} among ${views} views`);
  if (angles && angles.length > 1 && angles.length !== views) {
    throw new UsageError(`give --eye-fov once, or once for each of the ${views} views`);
  }
  const { heatScale = acrossModes ? 4 : 128 } = options;
  return {
    rig: { views, ipd, convergence, angles, cant },
    comparison: { compare, pair, passMode, acrossModes, wipe, heatScale },
  };
}

export function sightOf(shot: Shot, rig: Rig): Sight {
  const [head] = shot.view.cameras;
  const view = { ...shot.view, cameras: eyesFor(head, shot.size, rig) };
  return { view, head, distance: rig.convergence ?? distanceOf(shot) };
}

export const passBenchmark = (bench: LayerBench, shot: Shot, { view }: Sight): Benchmark =>
  new Benchmark(
    { ...shot, view },
    PASS_MODES.map((mode) => (moved: View) => bench.render(mode, moved)),
  );

export interface LayerCheck {
  readonly rig: Rig;
  readonly comparison: Comparison;
  readonly sight: Sight;
  readonly layers: readonly Bitmap[];
  readonly compared: Bitmap;
  /** Between multiview and multipass, over all layers, if `frames` asked for both. */
  readonly maxDifference?: number;
  /** Multiview's, and then multipass's. */
  readonly timings?: readonly Timings[];
  readonly disparity?: Disparity;
}

export interface CheckOptions extends LayerOptions, DrawOptions {
  /** Draws both ways, and times this many frames of each. */
  readonly frames?: number;
  /** Measures the disparity at this pixel of the pair's first layer. */
  readonly pixel?: readonly [x: number, y: number];
}

export function checkLayers(scene: Scene, shot: Shot, options: CheckOptions): Promise<LayerCheck> {
  const { frames, pixel, job = {} } = options;
  const { rig, comparison } = settleLayers(shot, options);
  const sight = sightOf(shot, rig);
  if (pixel && (pixel[0] >= shot.size.width || pixel[1] >= shot.size.height)) {
    throw new UsageError(`there is no pixel ${pixel.join()} in a layer of ${sizeText(shot.size)}`);
  }

  return withRenderer(scene, { size: shot.size, layers: rig.views }, options, async (renderer) => {
    const bench = new LayerBench(renderer, renderer.scope);
    if (frames || needsMultipass(comparison)) await bench.prepareMultipass(job);
    const timings = frames ? passBenchmark(bench, shot, sight).run(frames) : undefined;

    bench.renderFor({ ...comparison, acrossModes: comparison.acrossModes || !!frames }, sight);
    let output = renderer.target;
    renderer.submit(
      (frame) => (output = bench.compare(frame, comparison, sight, shot.view.seconds)),
    );
    const [compared] = renderer.capture(output);
    const layers = renderer.capture(bench.targetFor(comparison.passMode));
    const others = frames
      ? renderer.capture(
          bench.targetFor(comparison.passMode === 'multiview' ? 'multipass' : 'multiview'),
        )
      : undefined;
    if (pixel) bench.renderDepths(sight.view);
    return {
      rig,
      comparison,
      sight,
      layers,
      compared,
      timings,
      maxDifference: others && Math.max(...others.map((each, i) => maxDifference(each, layers[i]))),
      disparity: pixel && (await bench.disparityAt(sight, comparison.pair, ...pixel)),
    };
  });
}

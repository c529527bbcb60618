// All that `vitrail layers` does with a scene and no window.
import type { Bitmap } from '../core/colour.ts';
import { maxDifference } from '../core/difference.ts';
import { UsageError } from '../core/errors.ts';
import { sizeText, type Size } from '../core/geometry.ts';
import type { View } from '../core/view.ts';
import type { Renderer } from '../gpu/renderer.ts';
import { Comparer, type Sources } from '../render/layers/comparer.ts';
import { PASS_MODES, settleComparison, type Comparison } from '../render/layers/comparison.ts';
import { outwards } from '../scene/eye-angles.ts';
import { defaultIpd, eyesFor, sizeForAngles, type Disparity, type Rig } from '../scene/eyes.ts';
import { HEADSETS, type HeadsetName } from '../scene/headsets.ts';
import type { Scene } from '../scene/scene.ts';
import { DEFAULT_SIZE, distanceOf, type Shot, type ShotOptions } from '../project/shot.ts';
import { Benchmark, type Timings } from './benchmark.ts';
import { LayerBench, needsMultipass, type Sight } from './layer-bench.ts';
import { withRenderer, type DrawOptions } from './picture.ts';

export interface LayerOptions extends Partial<Rig & Comparison> {
  /** Gives the angles, the cant and the size, where those are left out. */
  readonly headset?: HeadsetName;
}

export function opticsOf({
  headset,
  angles,
  cant,
  views = 2,
}: LayerOptions): Pick<Rig, 'angles' | 'cant'> {
  const preset = headset && HEADSETS[headset];
  if (angles && angles.length > 1 && angles.length !== views)
    throw new UsageError(`give --eye-fov once, or once for each of the ${views} views`);
  return {
    angles: angles?.map(outwards) ?? preset?.angles.slice(0, views === 2 ? 2 : 1),
    cant: cant ?? (preset?.cant || undefined),
  };
}

/** Of each layer, with no window. A map's region has a size of its own. */
export function layerSizeFor({
  size,
  region,
  headset,
  angles,
}: LayerOptions & ShotOptions): Size | undefined {
  if (size ?? region) return size;
  if (angles)
    return sizeForAngles(outwards(angles[0]), headset ? HEADSETS[headset].size : DEFAULT_SIZE);
  return headset ? HEADSETS[headset].size : DEFAULT_SIZE;
}

/** Fills in what was left out, for this shot. */
export function settleLayers(
  shot: Shot,
  options: LayerOptions,
): { rig: Rig; comparison: Comparison } {
  const {
    views = 2,
    ipd = defaultIpd(shot.view.cameras[0], distanceOf(shot)),
    convergence,
  } = options;
  const optics = opticsOf(options);
  const aligned = convergence === undefined ? 'infinity' : 'convergence';
  return {
    rig: { views, ipd, convergence, ...optics },
    comparison: settleComparison(options, views, (optics.angles ?? optics.cant) ? aligned : 'none'),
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

export function captureComparison(
  renderer: Renderer,
  comparer: Comparer,
  comparison: Comparison,
  sources: Sources,
  seconds = 0,
): Bitmap {
  let output = renderer.target;
  renderer.submit((frame) => (output = comparer.draw(frame, comparison, sources, seconds)));
  return renderer.capture(output)[0];
}

export interface LayerCheck {
  readonly rig: Rig;
  readonly comparison: Comparison;
  readonly sight: Sight;
  readonly layers: readonly Bitmap[];
  readonly compared: Bitmap;
  /** Between multiview and multipass, over all layers, if `frames` asked for both. */
  readonly maxDifference?: number;
  /** Multiview's, and then multipass's. Of a series, only the first shot is timed. */
  readonly timings?: readonly Timings[];
  readonly disparity?: Disparity;
  readonly depths?: readonly Float32Array[];
}

export interface CheckOptions extends LayerOptions, DrawOptions {
  /** Draws both ways, and times this many frames of each. */
  readonly frames?: number;
  /** Measures the disparity at this pixel of the pair's first layer. */
  readonly pixel?: readonly [x: number, y: number];
  /** Reads back the depth of every pixel. */
  readonly depth?: boolean;
}

function checkRequest({ view, size }: Shot, options: CheckOptions): void {
  const { pixel, headset, angles, convergence, cant, depth, align = 'none' } = options;
  if (pixel && (pixel[0] >= size.width || pixel[1] >= size.height))
    throw new UsageError(`there is no pixel ${pixel.join()} in a layer of ${sizeText(size)}`);
  if (
    view.cameras[0].kind === 'flat' &&
    ((headset ?? angles ?? convergence ?? depth) || cant || align !== 'none')
  )
    throw new UsageError(
      'a map has no lens, so --headset, --eye-fov, --convergence, --cant, --align and --depth do not apply',
    );
}

/** Gives `work` a way to check shots like `first`, on one device and with one set of eyes. */
export async function withLayerChecks<T>(
  scene: Scene,
  first: Shot,
  options: CheckOptions,
  work: (check: (shot: Shot) => Promise<LayerCheck>) => Promise<T>,
): Promise<T> {
  const { frames, pixel, depth, job = {} } = options;
  const { rig, comparison } = settleLayers(first, options);
  const { passMode, acrossModes, pair } = comparison;
  checkRequest(first, options);

  return withRenderer(scene, { size: first.size, layers: rig.views }, options, async (renderer) => {
    const bench = new LayerBench(renderer, renderer.scope);
    const comparer = new Comparer(renderer.gpu, renderer.scope);
    if (frames || needsMultipass(comparison)) await bench.prepareMultipass(job);
    const timings = frames
      ? passBenchmark(bench, first, sightOf(first, rig)).run(frames)
      : undefined;

    return work(async (shot) => {
      checkRequest(shot, options);
      const sight = sightOf(shot, rig);
      renderer.resize(shot.size);
      bench.renderFor({ ...comparison, acrossModes: acrossModes || !!frames }, sight);
      const sources = bench.sourcesFor(comparison, sight);
      const compared = captureComparison(
        renderer,
        comparer,
        comparison,
        sources,
        shot.view.seconds,
      );
      const layers = renderer.capture(bench.targetFor(passMode));
      const otherMode = passMode === 'multiview' ? 'multipass' : 'multiview';
      const others = frames ? renderer.capture(bench.targetFor(otherMode)) : undefined;
      if (pixel ?? depth) bench.renderDepths(sight.view);
      return {
        ...{ rig, comparison, sight, layers, compared, timings },
        maxDifference:
          others && Math.max(...others.map((each, i) => maxDifference(each, layers[i]))),
        disparity: pixel && (await bench.disparityAt(sight, pair, ...pixel)),
        depths: depth ? await bench.readDepths() : undefined,
      };
    });
  });
}

export const checkLayers = (scene: Scene, shot: Shot, options: CheckOptions): Promise<LayerCheck> =>
  withLayerChecks(scene, shot, options, (check) => check(shot));

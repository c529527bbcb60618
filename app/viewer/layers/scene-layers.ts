// One picture of a scene's layers, and what lies at a point of it.
import { pointAt, project } from '../../core/camera.ts';
import type { Target } from '../../gpu/target.ts';
import type { LayerBench, Sight } from '../../headless/layer-bench.ts';
import { sightOf } from '../../headless/layer-check.ts';
import { distanceOf, type Shot } from '../../project/shot.ts';
import { settleComparison, type Comparison } from '../../render/layers/comparison.ts';
import { firstToSecond } from '../../scene/eye-planes.ts';
import { disparityAt, disparityFacts, lensesOf, type Rig } from '../../scene/eyes.ts';
import type { LiveLayers } from './live.ts';
import type { LayerSettings, Reading, Shown, Spot } from './source.ts';

export interface SceneLayers extends Shown {
  readonly sight: Sight;
  /** What vitrail drew. A headset chooses its own. */
  readonly own?: { readonly shot: Shot; readonly rig: Rig };
  hasDepths: boolean;
}

function layersOf(
  bench: LayerBench,
  comparison: Comparison,
  sight: Sight,
  drawn?: Target,
): SceneLayers {
  const sources = bench.sourcesFor(comparison, sight, drawn);
  const eyes = lensesOf(sight.view.cameras);
  return {
    ...{ comparison, sight, sources },
    between: eyes && ((from, to) => firstToSecond([eyes[from], eyes[to]], sources.targets[0].size)),
    hasDepths: comparison.compare === 'disparity',
  };
}

export function drawLayers(
  bench: LayerBench,
  shot: Shot,
  rig: Rig,
  comparison: Comparison,
): SceneLayers {
  const sight = sightOf(shot, rig);
  bench.renderFor(comparison, sight);
  const layers = { ...layersOf(bench, comparison, sight), own: { shot, rig } };
  return (rig.angles ?? rig.cant) ? layers : { ...layers, between: undefined };
}

/** `shot` is the window's, and says how far away the eyes rest. */
export function mirrorLayers(
  bench: LayerBench,
  shot: Shot,
  { target, view }: Required<LiveLayers>['latest'],
  settings: LayerSettings,
): SceneLayers {
  const pair = settings.pair?.every((layer) => layer < 2) ? settings.pair : undefined;
  const comparison = settleComparison({ ...settings, pair, acrossModes: false }, 2, 'infinity');
  if (comparison.compare === 'disparity') bench.renderDepths(view);
  return layersOf(
    bench,
    comparison,
    { view, head: view.cameras[0], distance: distanceOf(shot) },
    target,
  );
}

export async function readLayers(
  bench: LayerBench,
  layers: SceneLayers,
  spot: Spot,
  otherLayer: number,
): Promise<Reading> {
  const { sight } = layers;
  const { size } = layers.sources.targets[0];
  const pair = [spot.layer, otherLayer];
  const cameras = pair.map((layer) => sight.view.cameras[layer]);
  const [lens] = lensesOf(cameras) ?? [];
  let { at, point } = spot;
  let disparity;
  if (point && lens) {
    const [x, y, depth] = project(lens, size, point);
    at = [x, y];
    if (depth > 0) disparity = disparityAt(sight.head, cameras, size, at, 1 / depth);
  } else if (Math.min(...at) >= 0 && at[0] < size.width && at[1] < size.height) {
    if (!layers.hasDepths) bench.renderDepths(sight.view);
    layers.hasDepths = true;
    disparity = await bench.disparityAt(sight, pair, Math.floor(at[0]), Math.floor(at[1]));
    if (disparity?.depth && lens) point = pointAt(lens, size, ...at, disparity.depth);
  }
  const { horizontal = 0, vertical = 0 } = disparity?.pixels ?? {};
  return {
    spot: { ...spot, at, point },
    partner: disparity && { layer: otherLayer, at: [at[0] - horizontal, at[1] - vertical] },
    rows: disparityFacts(disparity),
  };
}

// Makes a scene of fewer splats that looks as much like the first as it can, by merging the pairs
// whose merging changes the picture least.
import type { Job } from '../../core/job.ts';
import { inBatches, spanOf } from '../batches.ts';
import { MOST_OPACITY, coefficientsOf, copySplat, type SplatScene } from '../splats.ts';
import { LAYOUT, weightOf, type Blobs } from './blobs.ts';
import { roomLike } from '../gather.ts';
import { findNeighbours } from './neighbours.ts';
import { Pairing } from './pairing.ts';
import { setShape } from './shape.ts';
import { surveyBlobs } from './survey.ts';

const { CENTRE, OPACITY, STRIDE } = LAYOUT;

/** Merged splats hid some of each other, so their opacities add up to less than their sum. */
const SELF_SHADE = 0.25;
/** After merging by this ratio, neighbours and exposure are found afresh. */
const MOST_RATIO = 2.25;

/** `mixture` runs from 0, if one splat has all of the blob's weight, towards 1 for many equal ones. */
function setMerged(scene: SplatScene, splat: number, blobs: Blobs, at: number, mixture: number) {
  for (let k = 0; k < 3; k++) scene.positions[splat * 3 + k] = blobs[at + CENTRE + k];
  setShape(scene, splat, blobs, at);
  const opacity = blobs[at + OPACITY];
  scene.opacities[splat] = Math.min(opacity / (1 + SELF_SHADE * mixture * opacity), MOST_OPACITY);
}

async function mergeOnce(scene: SplatScene, target: number, mostOpacity: number, job: Job) {
  const { tree, neighbours } = await findNeighbours(scene, spanOf(job, 0, 0.2));
  const { blobs, weights } = await surveyBlobs(scene, tree, neighbours, spanOf(job, 0.2, 0.4));
  const pairing = new Pairing(blobs, neighbours, mostOpacity);
  await pairing.mergeDownTo(target, spanOf(job, 0.4, 0.9));

  const { live, mergedIn } = pairing;
  const fewer = roomLike(scene, live.length);
  const places = new Uint32Array(scene.count);
  for (let splat = 0; splat < live.length; splat++) places[live[splat]] = splat;
  const mixtures = new Float32Array(live.length).fill(1);
  const values = 3 * coefficientsOf(scene.shDegree);
  await inBatches(scene.count, spanOf(job, 0.9, 0.95), 'Merging', (first, end) => {
    for (let blob = first; blob < end; blob++) {
      if (!mergedIn[blob]) continue;
      const root = pairing.rootOf(blob);
      const share = weights[blob] / weightOf(blobs, root * STRIDE);
      mixtures[places[root]] -= share * share;
      const to = places[root] * values;
      const from = tree.order[blob] * values;
      for (let k = 0; k < values; k++) fewer.harmonics[to + k] += share * scene.harmonics[from + k];
    }
  });
  await inBatches(fewer.count, spanOf(job, 0.95, 1), 'Merging', (first, end) => {
    for (let splat = first; splat < end; splat++) {
      const blob = live[splat];
      if (mergedIn[blob]) setMerged(fewer, splat, blobs, blob * STRIDE, mixtures[splat]);
      else copySplat(scene, tree.order[blob], fewer, splat);
    }
  });
  return fewer;
}

/**
 * At most `target` splats, from 1 up. `scene` is left as it is. Merged splats may have solid cores.
 * If those are to be widened afterwards, `keepsSolidCores` is false, and pairs are chosen to suit.
 */
export async function decimate(
  scene: SplatScene,
  target: number,
  keepsSolidCores = true,
  job: Job = {},
): Promise<SplatScene> {
  const start = scene.count;
  const doneAt = (count: number): number => (start - count) / (start - target);
  while (scene.count > target) {
    const ratio = scene.count / target;
    const steps = Math.ceil(Math.log(ratio) / Math.log(MOST_RATIO));
    const next = Math.floor(target * ratio ** (1 - 1 / steps));
    const step = spanOf(job, doneAt(scene.count), doneAt(next));
    scene = await mergeOnce(scene, next, keepsSolidCores ? MOST_OPACITY : 1, step);
  }
  return scene;
}

/**
 * For formats whose opacity ends at 1. Each splat with a solid core becomes a plain one that is wide
 * enough to cover as much. Returns how many there were.
 */
export function widenSolidCores({ opacities, scales }: SplatScene): number {
  let widened = 0;
  for (let splat = 0; splat < opacities.length; splat++) {
    if (opacities[splat] <= 1) continue;
    const growth = Math.sqrt(Math.min(opacities[splat], MOST_OPACITY));
    for (let k = 0; k < 3; k++) scales[splat * 3 + k] *= growth;
    opacities[splat] = 1;
    widened++;
  }
  return widened;
}

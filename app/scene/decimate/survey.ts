// Makes a blob of each splat, in the tree's order, with what depends on the splats around it.
import { checkpoint, type Job } from '../../core/job.ts';
import { inBatches } from '../batches.ts';
import { splitOf, type KdOrder } from '../kd-order.ts';
import type { SplatScene } from '../splats.ts';
import { LAYOUT, setBlob, sizeOf, weightOf, type Blobs } from './blobs.ts';
import { Exposer } from './exposure.ts';
import { NEIGHBOURS, NONE } from './neighbours.ts';

const { BACKDROP, COLOUR, PRICE, STRIDE } = LAYOUT;

const REGION = 8192;
const SAMPLES = 255;
/** The screen's filter gives even a needle some width: about this share of a usual splat's size. */
const BLUR_SHARE = 0.12;
/** Surroundings begin at this many times the median distance from the middle. */
const NEAR_REACH = 2;

function regionsOf(tree: KdOrder, first: number, end: number): [number, number][] {
  if (end - first <= REGION) return [[first, end]];
  const split = splitOf(first, end, tree.leaf);
  return [...regionsOf(tree, first, split), ...regionsOf(tree, split, end)];
}

function medianOver(splats: Uint32Array, valueOf: (splat: number) => number): number {
  const sample = Float64Array.from({ length: SAMPLES }, (_, i) =>
    valueOf(splats[Math.floor((i * splats.length) / SAMPLES)]),
  );
  return sample.sort()[SAMPLES >> 1];
}

/** A splat that is both far out and large, like those of a sky, is seen from farther than most. */
function pricesIn(scene: SplatScene, splats: Uint32Array): (splat: number) => number {
  const { positions } = scene;
  const middle = [0, 1, 2].map((k) => medianOver(splats, (splat) => positions[splat * 3 + k]));
  const distanceOf = (splat: number): number => {
    let squared = 0;
    for (let k = 0; k < 3; k++) squared += (positions[splat * 3 + k] - middle[k]) ** 2;
    return Math.sqrt(squared);
  };
  const usualSize = medianOver(splats, (splat) => sizeOf(scene, splat));
  const usualReach = NEAR_REACH * medianOver(splats, distanceOf) + usualSize;
  return (splat) => {
    const size = Math.min(sizeOf(scene, splat), (usualSize * distanceOf(splat)) / usualReach);
    return 1 / Math.max(size, usualSize) ** 2;
  };
}

function setBackdrop(blobs: Blobs, neighbours: Int32Array, blob: number): void {
  const at = blob * STRIDE + BACKDROP;
  for (let i = 0, total = 0; i < NEIGHBOURS; i++) {
    const other = neighbours[blob * NEIGHBOURS + i];
    if (other === NONE) return;
    const weight = weightOf(blobs, other * STRIDE);
    total += weight;
    for (let k = 0; k < 3; k++)
      blobs[at + k] += (weight / total) * (blobs[other * STRIDE + COLOUR + k] - blobs[at + k]);
  }
}

/** `weights` are those of the blobs before any is merged. */
export async function surveyBlobs(
  scene: SplatScene,
  tree: KdOrder,
  neighbours: Int32Array,
  job: Job,
) {
  const blobs = new Float32Array(scene.count * STRIDE);
  const exposer = new Exposer(Math.min(REGION, scene.count));
  const priceOf = pricesIn(scene, tree.order);
  for (const [first, end] of regionsOf(tree, 0, scene.count)) {
    const size = medianOver(tree.order.subarray(first, end), (splat) => sizeOf(scene, splat));
    for (let blob = first; blob < end; blob++) {
      setBlob(blobs, blob * STRIDE, scene, tree.order[blob], (BLUR_SHARE * size) ** 2);
      blobs[blob * STRIDE + PRICE] = priceOf(tree.order[blob]);
    }
    exposer.expose(blobs.subarray(first * STRIDE, end * STRIDE));
    await checkpoint(job, 'Finding what is hidden', end / scene.count);
  }

  const weights = new Float32Array(scene.count);
  await inBatches(scene.count, { signal: job.signal }, 'Merging', (first, end) => {
    for (let blob = first; blob < end; blob++) {
      setBackdrop(blobs, neighbours, blob);
      weights[blob] = weightOf(blobs, blob * STRIDE);
    }
  });
  return { blobs, weights };
}

// Makes a scene of some of another's splats.
import type { Job } from '../core/job.ts';
import { inBatches } from './batches.ts';
import { allocateSplats, copySplat, type SplatScene } from './splats.ts';

/** New arrays for `count` splats, with everything else as in `scene`. */
export function roomLike(scene: SplatScene, count: number): SplatScene {
  const { origin, axes, up } = scene;
  return { ...scene, ...allocateSplats(count, scene.shDegree), origin, axes, up };
}

export async function gatherSplats(scene: SplatScene, splats: Uint32Array, job: Job) {
  const gathered = roomLike(scene, splats.length);
  await inBatches(splats.length, job, 'Sorting', (first, end) => {
    for (let i = first; i < end; i++) copySplat(scene, splats[i], gathered, i);
  });
  return gathered;
}

// Takes splats, points or bands of harmonics out of a scene.
import type { Box } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import type { Cut } from '../core/view.ts';
import { inBatches } from './batches.ts';
import type { Placed } from './placed.ts';
import type { PointScene } from './points.ts';
import { copySplat, firstSplats, largestScale, type SplatScene } from './splats.ts';

/** As floats, like the offsets, so that a bound typed as a point's own coordinate holds it. */
function isInside({ min, max }: Box, { positions, origin }: Placed, index: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    const offset = positions[index * 3 + axis];
    if (offset < Math.fround(min[axis] - origin[axis])) return false;
    if (offset > Math.fround(max[axis] - origin[axis])) return false;
  }
  return true;
}

export function survivesCut(scene: SplatScene | PointScene, cut: Cut, index: number): boolean {
  if (cut.crop && !isInside(cut.crop, scene, index)) return false;
  if (scene.kind === 'points') return true;
  const { minOpacity = 0, maxSize = Infinity } = cut;
  return (
    scene.opacities[index] >= Math.fround(minOpacity) &&
    largestScale(scene, index) <= Math.fround(maxSize)
  );
}

type Keeps = (index: number) => boolean;

/** Moves the splats that are kept to the front of the scene's arrays, with at most this degree. */
export async function keepSplatsInPlace(
  scene: SplatScene,
  keeps: Keeps,
  job: Job = {},
  mostDegree = scene.shDegree,
): Promise<SplatScene> {
  const target = { ...scene, shDegree: Math.min(mostDegree, scene.shDegree) };
  const isNarrower = target.shDegree < scene.shDegree;
  let kept = 0;
  await inBatches(scene.count, job, 'Choosing', (first, end) => {
    for (let splat = first; splat < end; splat++) {
      if (!keeps(splat)) continue;
      if (kept < splat || isNarrower) copySplat(scene, splat, target, kept);
      kept++;
    }
  });
  return firstSplats(target, kept);
}

export async function keepPointsInPlace(
  scene: PointScene,
  keeps: Keeps,
  job: Job = {},
): Promise<PointScene> {
  const { positions, colours, intensities } = scene;
  let kept = 0;
  await inBatches(scene.count, job, 'Choosing', (first, end) => {
    for (let point = first; point < end; point++) {
      if (!keeps(point)) continue;
      for (let k = 0; k < 3; k++) {
        positions[kept * 3 + k] = positions[point * 3 + k];
        if (colours) colours[kept * 3 + k] = colours[point * 3 + k];
      }
      if (intensities) intensities[kept] = intensities[point];
      kept++;
    }
  });
  return {
    ...scene,
    count: kept,
    positions: positions.subarray(0, kept * 3),
    colours: colours?.subarray(0, kept * 3),
    intensities: intensities?.subarray(0, kept),
  };
}

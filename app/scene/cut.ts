// Takes splats, points or bands of harmonics out of a scene.
import type { Box } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import { State, type Cut } from '../core/view.ts';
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

export type Keeps = (index: number) => boolean;

/** What an edit leaves out: by a cut, or one by one. */
export interface Removal {
  readonly cut?: Cut;
  readonly states?: Uint8Array;
}

export const keepsPoint =
  (scene: Placed, { cut: { crop } = {}, states }: Removal): Keeps =>
  (index) =>
    !(states && states[index] & State.DELETED) && (!crop || isInside(crop, scene, index));

export function keepsSplat(scene: SplatScene, removal: Removal): Keeps {
  const { minOpacity = 0, maxSize = Infinity } = removal.cut ?? {};
  const keepsCentre = keepsPoint(scene, removal);
  return (index) =>
    keepsCentre(index) &&
    scene.opacities[index] >= Math.fround(minOpacity) &&
    largestScale(scene, index) <= Math.fround(maxSize);
}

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

// Takes splats, points or bands of harmonics out of a scene.
import type { Box, Transform } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import { State, type Cut, type SceneObject } from '../core/view.ts';
import { inBatches } from './batches.ts';
import type { Placed } from './placed.ts';
import type { PointScene } from './points.ts';
import { copySplat, firstSplats, largestScale, type SplatScene } from './splats.ts';
import { transformPoint } from './transform.ts';

/** As floats, like the offsets, so that a bound typed as a point's own coordinate holds it. */
function isInside({ min, max }: Box, { positions, origin }: Placed, index: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    const offset = positions[index * 3 + axis];
    if (offset < Math.fround(min[axis] - origin[axis])) return false;
    if (offset > Math.fround(max[axis] - origin[axis])) return false;
  }
  return true;
}

const UNSEEN = State.DELETED | State.HIDDEN;

export type Keeps = (index: number) => boolean;

/** What an edit leaves out: by a cut, or one by one. */
export interface Removal {
  readonly cut?: Cut;
  readonly states?: Uint8Array;
}

export const keepsPoint =
  (scene: Placed, { cut: { crop } = {}, states }: Removal): Keeps =>
  (index) =>
    !(states && states[index] & UNSEEN) && (!crop || isInside(crop, scene, index));

export function keepsSplat(scene: SplatScene, removal: Removal): Keeps {
  const { minOpacity = 0, maxSize = Infinity } = removal.cut ?? {};
  const keepsCentre = keepsPoint(scene, removal);
  return (index) =>
    keepsCentre(index) &&
    scene.opacities[index] >= Math.fround(minOpacity) &&
    largestScale(scene, index) <= Math.fround(maxSize);
}

/** The box lies along the scene's axes, and the object may be turned in it. As common/cut.glsl. */
function inBoxAfter(transform: Transform, { min, max }: Box, { positions, origin }: Placed): Keeps {
  const matrix = Float64Array.from(transform.turn, (value) => value * transform.scale);
  const moved = transformPoint(transform, origin);
  const [least, most] = [min, max].map((corner) =>
    Float32Array.from(corner, (value, k) => value - moved[k]),
  );
  return (index) => {
    const x = positions[3 * index];
    const y = positions[3 * index + 1];
    const z = positions[3 * index + 2];
    for (let k = 0; k < 3; k++) {
      const place = Math.fround(matrix[k] * x + matrix[3 + k] * y + matrix[6 + k] * z);
      if (!(place >= least[k] && place <= most[k])) return false;
    }
    return true;
  };
}

/** Which of an object's splats or points are drawn, under a cut in the scene's coordinates. */
export function isShownBy(
  { transform, states }: SceneObject,
  cloud: SplatScene | PointScene,
  { crop, minOpacity, maxSize }: Cut,
): Keeps {
  const cut = { minOpacity, maxSize: maxSize && maxSize / transform.scale };
  const passes =
    'scales' in cloud ? keepsSplat(cloud, { cut, states }) : keepsPoint(cloud, { states });
  if (!crop) return passes;
  const isInBox = inBoxAfter(transform, crop, cloud);
  return (index) => isInBox(index) && passes(index);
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

// The place in a scan that a click means.
import { pointAt } from '../../core/camera.ts';
import type { Vec3 } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { frontToBack } from './front-to-back.ts';
import type { Sight } from './projector.ts';
import type { Shown } from './runs.ts';

export interface Picked {
  /** In the project's coordinates. */
  readonly point: Vec3;
  readonly depth: number;
  readonly object: number;
}

/** Less coverage than this is a haze, not a surface. */
const LEAST_COVERAGE = 0.3;
/** In pixels. The second is for a cloud whose discs are far apart. */
const POINT_REACHES = [6, 40];

const around = (x: number, y: number, reach: number) => ({
  x: x - reach,
  y: y - reach,
  width: 2 * reach,
  height: 2 * reach,
});

/** Where half of the pixel's colour has been gathered. A mean would be drawn off by any haze. */
async function pickSplat(all: readonly Shown[], sight: Sight, x: number, y: number, job: Job) {
  const layers: { depth: number; object: number; covered: number }[] = [];
  let light = 1;
  await frontToBack(all, sight, around(x, y, 0), job, (projector, index) => {
    if (!projector.shown.isDrawn(index)) return true;
    projector.spread(index, 0);
    light *= 1 - projector.alphaAt(x, y);
    const { object } = projector.shown;
    layers.push({ depth: projector.depthAt(x, y), object, covered: 1 - light });
    return light > 0.01;
  });
  if (1 - light < LEAST_COVERAGE) return undefined;
  const { depth, object } = layers.find(({ covered }) => covered >= (1 - light) / 2)!;
  return { point: pointAt(sight.camera, sight.size, x, y, depth), depth, object };
}

/** Of the points on the front surface round the click, the one that is closest to it. */
async function pickPoint(all: readonly Shown[], sight: Sight, x: number, y: number, job: Job) {
  for (const reach of POINT_REACHES) {
    let best: Picked | undefined;
    let [closest, deepest] = [Infinity, Infinity];
    await frontToBack(all, sight, around(x, y, reach), job, (projector, index) => {
      const { z: depth, shown } = projector;
      const distance = Math.hypot(projector.x - x, projector.y - y);
      if (depth > deepest) return false;
      if (distance > Math.max(reach, projector.reachOf(index)) || !shown.isDrawn(index))
        return true;
      if (!best) deepest = depth + 0.02 * (depth - sight.camera.near) + 4 * projector.sizeOf(index);
      if (distance >= closest) return true;
      closest = distance;
      const point = pointAt(sight.camera, sight.size, projector.x, projector.y, depth);
      best = { point, depth, object: shown.object };
      return true;
    });
    if (best) return { ...best, isLoose: reach > POINT_REACHES[0] };
  }
  return undefined;
}

export async function pick(
  all: readonly Shown[],
  sight: Sight,
  x: number,
  y: number,
  job: Job = {},
): Promise<Picked | undefined> {
  const [ofSplats, ofPoints] = [true, false].map((are) =>
    all.filter(({ splats }) => !!splats === are),
  );
  const splat = await pickSplat(ofSplats, sight, x, y, job);
  const point = await pickPoint(ofPoints, sight, x, y, job);
  return splat && (!point || point.isLoose || splat.depth < point.depth) ? splat : point;
}

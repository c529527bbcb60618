// Puts floaters round a scan: lone ones and clumps, near and far, of its own sizes and larger.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../app/core/geometry.ts';
import { seededRandom } from '../../app/core/random.ts';
import { mergeSplats } from '../../app/scene/merge.ts';
import { mapAxes, quantilePoint, samplePoints } from '../../app/scene/positions.ts';
import { allocateSplats, copySplat, type SplatScene } from '../../app/scene/splats.ts';

/** In radii of the scan. Nearer than this, a splat is part of its surface. */
const CLEARANCE = 0.08;

/** The floaters come after the scan's own splats. They are 2% as many, and at most 7,500. */
export function withFloaters(scan: SplatScene): SplatScene {
  const random = seededRandom(1);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const sample = samplePoints(scan.positions);
  const [low, high] = [quantilePoint(sample, 0.01), quantilePoint(sample, 0.99)];
  const radius = vec3.distance(low, high) / 2;
  const around = (offset: (axis: number) => number) =>
    mapAxes((k) => (low[k] + high[k]) / 2 + offset(k));

  function near(): Vec3 {
    const spot = around((k) => (random() - 0.5) * (1.3 * (high[k] - low[k]) + 0.3 * radius));
    return sample.every((point) => vec3.distance(point, spot) > CLEARANCE * radius) ? spot : near();
  }
  function far(): Vec3 {
    const way = vec3.normalize([], mapAxes(normal));
    const distance = radius * (1.5 + 3.5 * random());
    return around((k) => way[k] * distance);
  }

  const count = Math.min(Math.round(scan.count / 50), 7500);
  const { origin, axes, up } = scan;
  const floaters = { ...allocateSplats(count, 0), origin, axes, up };
  for (let next = 0, turn = 0; next < count; turn++) {
    const spot = turn % 2 ? far() : near();
    // Two splats in five are in clumps, and one in five is large.
    const isClump = next < 0.4 * count;
    const end = Math.min(next + (isClump ? 3 + Math.floor(40 * random()) : 1), count);
    for (; next < end; next++) {
      copySplat(scan, Math.floor(random() * scan.count), floaters, next);
      floaters.positions.set(
        spot.map((at) => at + (isClump ? 0.01 * radius * normal() : 0)),
        3 * next,
      );
      if (next > 0.8 * count)
        floaters.scales.fill(radius * (0.005 + 0.02 * random()), 3 * next, 3 * next + 3);
    }
  }
  return mergeSplats([scan, floaters]);
}

export const shareOf = (mask: Uint8Array): number => mask.filter(Boolean).length / mask.length;

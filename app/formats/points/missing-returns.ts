// Scanners write 0,0,0 where no light came back. A model may have a real point there.
import { vec3 } from 'gl-matrix';
import { clamp, type Vec3 } from '../../core/geometry.ts';
import { boundsOf, mapAxes } from '../../scene/positions.ts';

/** No scan in metres is taken this far from its own origin, and no ground is this high. */
export const MAP_DISTANCE = 10_000;

/** Fewer points than this do not show how far a cloud reaches. */
const TELLING_COUNT = 16;
const FAR_IN_WIDTHS = 10;
const POINTS_TO_COMPARE = 4096;

/** The corners of a mesh, written face by face, all come several times. */
function mostRepeats(positions: Float32Array): number {
  const counts = new Map<string, number>();
  for (let at = 0; at < Math.min(positions.length, 3 * POINTS_TO_COMPARE); at += 3) {
    const key = positions.subarray(at, at + 3).join();
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return Math.max(...counts.values());
}

/** They are if they come far more often than any of the `others`, or lie far from them all. */
export function areMissingReturns(
  zeros: number,
  others: Float32Array,
  origin: Vec3,
  isList = false,
): boolean {
  if (others.length === 0) return false;
  if (zeros > 2 * mostRepeats(others)) return true;
  const { min, max } = boundsOf(others, origin);
  const gap = vec3.length(mapAxes((axis) => clamp(0, min[axis], max[axis])));
  // A surveyor's own station may be far from all that was measured from it.
  const isTelling = gap > MAP_DISTANCE || (!isList && others.length >= 3 * TELLING_COUNT);
  return isTelling && gap > Math.min(FAR_IN_WIDTHS * vec3.distance(min, max), MAP_DISTANCE);
}

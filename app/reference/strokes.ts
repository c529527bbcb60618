// The outlines of a mesh's lines and points, from corners in view space.
import type { Vec3 } from '../core/geometry.ts';
import { STROKE_LIFT } from '../scene/mesh-passes.ts';
import type { Vec2 } from './contribution.ts';
import type { Lens } from './lens.ts';
import { clipPolygon, correctForPerspective, type Outline } from './triangles.ts';

/** A rectangle, one pixel wide, that ends at the line's own ends. */
export function lineOutline(from: Vec3, to: Vec3, lens: Lens): Outline | undefined {
  const ends = [[...from, 0] as const, [...to, 1] as const];
  const kept = clipPolygon<readonly number[]>(ends, (end) => end[2] - lens.camera.near);
  if (kept.length === 0) return undefined;
  const [first, last] = kept;
  const [start, end] = [first, last].map(([x, y, z]): Vec2 => [
    lens.pixelX([x, y, z]),
    lens.pixelY([x, y, z]),
  ]);
  const [dx, dy] = [end[0] - start[0], end[1] - start[1]];
  const length = Math.hypot(dx, dy);
  const along = (x: number, y: number) => ((x - start[0]) * dx + (y - start[1]) * dy) / length ** 2;
  return {
    corners: [start, end],
    reach: 0.5,
    lift: STROKE_LIFT,
    isAnticlockwise: true,
    depths: [from[2], to[2], to[2]],
    covers(x, y) {
      const across = ((x - start[0]) * dy - (y - start[1]) * dx) / length;
      return along(x, y) >= 0 && along(x, y) < 1 && across > -0.5 && across <= 0.5;
    },
    weightsAt(x, y) {
      const [a, b] = correctForPerspective(
        [1 - along(x, y), along(x, y), 0],
        [first[2], last[2], 1],
      );
      const share = a * first[3] + b * last[3];
      return [1 - share, share, 0];
    },
  };
}

/** A square of `side` pixels, at the point's own depth. */
export function dotOutline(point: Vec3, side: number, lens: Lens): Outline | undefined {
  if (!(point[2] >= lens.camera.near)) return undefined;
  const centre: Vec2 = [lens.pixelX(point), lens.pixelY(point)];
  const isWithin = (offset: number): boolean => offset >= -side / 2 && offset < side / 2;
  return {
    corners: [centre],
    reach: side / 2,
    lift: STROKE_LIFT,
    isAnticlockwise: true,
    depths: [point[2], point[2], point[2]],
    covers: (x, y) => isWithin(x - centre[0]) && isWithin(y - centre[1]),
    weightsAt: () => [1, 0, 0],
  };
}

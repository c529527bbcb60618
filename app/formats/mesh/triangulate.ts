// Cuts strips, fans and polygons into triangles that keep their winding.
import { LIMITS } from '../../core/limits.ts';

/** Takes a triangle, as three places in a run of corners. */
export type TriangleSink = (a: number, b: number, c: number) => void;

/** Every other triangle of a strip runs the other way, so two of its corners are swapped. */
export function cutStrip(corners: number, add: TriangleSink): void {
  for (let i = 0; i + 2 < corners; i++) add(i, i + 1 + (i % 2), i + 2 - (i % 2));
}

export function cutFan(corners: number, add: TriangleSink): void {
  for (let i = 1; i + 1 < corners; i++) add(0, i, i + 1);
}

/** Gives a function that is positive where three corners turn the way the whole polygon does. */
function turnsOf(vertices: ArrayLike<number>, positions: ArrayLike<number>) {
  const turnAbout = (axis: number, a: number, b: number, c: number): number => {
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    const from = 3 * vertices[a];
    const first = 3 * vertices[b];
    const second = 3 * vertices[c];
    return (
      (positions[first + u] - positions[from + u]) * (positions[second + v] - positions[from + v]) -
      (positions[first + v] - positions[from + v]) * (positions[second + u] - positions[from + u])
    );
  };
  // The polygon is seen along the axis from which it looks largest.
  let [facing, largestArea] = [0, 0];
  for (let axis = 0; axis < 3; axis++) {
    let area = 0;
    for (let i = 2; i < vertices.length; i++) area += turnAbout(axis, 0, i - 1, i);
    if (Math.abs(area) > Math.abs(largestArea)) [facing, largestArea] = [axis, area];
  }
  const sign = Math.sign(largestArea);
  return (a: number, b: number, c: number): number => sign * turnAbout(facing, a, b, c);
}

type Turn = ReturnType<typeof turnsOf>;

/** An ear is a corner that can be cut off without taking any other corner with it. */
function clipEars(corners: number, turn: Turn, add: TriangleSink): void {
  const ring = Array.from({ length: corners }, (_, corner) => corner);
  let at = 0;
  // A polygon that crosses itself may run out of ears.
  for (let misses = 0; ring.length > 3 && misses < ring.length;) {
    const a = ring[(at + ring.length - 1) % ring.length];
    const b = ring[at];
    const c = ring[(at + 1) % ring.length];
    const isInTheWay = (corner: number): boolean =>
      turn(a, b, corner) > 0 && turn(b, c, corner) > 0 && turn(c, a, corner) >= 0;
    if (turn(a, b, c) > 0 && !ring.some(isInTheWay)) {
      add(a, b, c);
      ring.splice(at, 1);
      // Only its neighbours can have become ears.
      at = (at + ring.length - 1) % ring.length;
      misses = 0;
    } else {
      at = (at + 1) % ring.length;
      misses++;
    }
  }
  cutFan(ring.length, (a, b, c) => add(ring[a], ring[b], ring[c]));
}

/** `vertices` holds the polygon's corners in order, as places in `positions`. */
export function cutPolygon(
  vertices: ArrayLike<number>,
  positions: ArrayLike<number>,
  add: TriangleSink,
  notes: Set<string>,
): void {
  const corners = vertices.length;
  if (corners < 3) notes.add('skipped faces of fewer than three corners');
  if (corners <= 3) return cutFan(corners, add);

  const turn = turnsOf(vertices, positions);
  let isConcave = false;
  for (let i = 0; i < corners; i++) isConcave ||= turn(i, (i + 1) % corners, (i + 2) % corners) < 0;
  if (isConcave && corners <= LIMITS.mesh.concaveCorners) return clipEars(corners, turn, add);
  if (isConcave) {
    notes.add(`concave faces of over ${LIMITS.mesh.concaveCorners} corners are drawn as fans`);
  }
  cutFan(corners, add);
}

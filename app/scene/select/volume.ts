// Finds the splats or points whose centres lie in a sphere, or in a box that may be turned.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { eachRun, ownRow, type Row, type Shown } from './runs.ts';

/** In the project's coordinates. */
export interface Volume {
  readonly shape: 'sphere' | 'box';
  readonly centre: Vec3;
  /** Column-major: the directions of its three axes. */
  readonly turn: readonly number[];
  /** From the centre to its surface, along each of those. */
  readonly radii: Vec3;
}

/** Each runs from -1 to 1 across the volume. */
const rowsOf = ({ centre, turn, radii }: Volume): Row[] =>
  radii.map((radius, k) => {
    const [a, b, c] = turn.slice(3 * k, 3 * k + 3).map((each) => each / radius);
    return [a, b, c, -vec3.dot([a, b, c], centre)];
  });

export function eachInVolume(
  shown: Shown,
  volume: Volume,
  job: Job,
  found: (index: number) => void,
): Promise<void> {
  const rows = rowsOf(volume).map((row) => ownRow(row, shown));
  const sides = rows.flatMap(([a, b, c, d]): Row[] => [
    [a, b, c, 1 + d],
    [-a, -b, -c, 1 - d],
  ]);
  const { isDrawn } = shown;
  const { positions } = shown.cloud;
  const m = Float64Array.from(rows.flat());
  const isBox = volume.shape === 'box';
  return eachRun(shown, { sides }, job, 'Selecting', (first, end) => {
    for (let index = first; index < end; index++) {
      const x = positions[3 * index];
      const y = positions[3 * index + 1];
      const z = positions[3 * index + 2];
      const u = m[0] * x + m[1] * y + m[2] * z + m[3];
      if (Math.abs(u) > 1) continue;
      const v = m[4] * x + m[5] * y + m[6] * z + m[7];
      const w = m[8] * x + m[9] * y + m[10] * z + m[11];
      const isInside = isBox ? Math.abs(v) <= 1 && Math.abs(w) <= 1 : u * u + v * v + w * w <= 1;
      if (isInside && isDrawn(index)) found(index);
    }
  });
}

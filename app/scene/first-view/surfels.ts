// A scan as a few thousand scraps of surface, from which its ground and its rooms are worked out.
import type { Keeps } from '../cut.ts';
import { gather } from '../mesh-vertices.ts';
import type { PointScene } from '../points.ts';
import { sampleIndices } from '../positions.ts';
import type { SplatScene } from '../splats.ts';
import { fitPatches } from './patches.ts';

export type Scan = SplatScene | PointScene;

export interface Surfels {
  readonly count: number;
  /** Offsets from the scene's origin. */
  readonly positions: Float32Array;
  /** Unit vectors, of either sign. */
  readonly normals: Float32Array;
  /** How much of the whole scan's opaque surface each stands for. */
  readonly areas: Float32Array;
  /** 1 for a disc. 0 for a ball or a needle, whose normal means nothing. */
  readonly flatness: Float32Array;
}

/** Fewer say nothing that can be trusted. */
export const LEAST_SURFELS = 500;
const SAMPLE_SIZE = 2 ** 14;
/** Trained splats lie along their surfaces. With fewer flat ones than this, these were not trained. */
const LEAST_MEAN_FLATNESS = 0.25;

/** A splat faces along its thinnest axis. */
function takeSplat(
  { scales, rotations, opacities }: SplatScene,
  splat: number,
  to: Surfels,
  at: number,
) {
  const a = scales[3 * splat];
  const b = scales[3 * splat + 1];
  const c = scales[3 * splat + 2];
  const least = Math.min(a, b, c);
  const most = Math.max(a, b, c);
  const middle = a + b + c - least - most;
  // The integral of a Gaussian's opacity, seen face on.
  to.areas[at] = 2 * Math.PI * most * middle * opacities[splat];
  to.flatness[at] = middle > least ? 1 - least / middle : 0;

  const axis = least === a ? 0 : least === b ? 1 : 2;
  const next = (axis + 1) % 3;
  const last = (axis + 2) % 3;
  const x = rotations[4 * splat + axis];
  const y = rotations[4 * splat + next];
  const z = rotations[4 * splat + last];
  const w = rotations[4 * splat + 3];
  to.normals[3 * at + axis] = 1 - 2 * (y * y + z * z);
  to.normals[3 * at + next] = 2 * (x * y + z * w);
  to.normals[3 * at + last] = 2 * (x * z - y * w);
}

/** These splats, each as itself. Points have only their positions. */
export function splatSurfels(scan: Scan, indices: Uint32Array): Surfels {
  const count = indices.length;
  const [positions, normals, areas, flatness] = [3, 3, 1, 1].map(
    (width) => new Float32Array(width * count),
  );
  const surfels = { count, positions, normals, areas, flatness };
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < 3; k++) positions[3 * i + k] = scan.positions[3 * indices[i] + k];
    if ('scales' in scan) takeSplat(scan, indices[i], surfels, i);
  }
  return surfels;
}

export function surfelsOf(scan: Scan, keeps?: Keeps): Surfels {
  const { indices, standsFor } = sampleIndices(scan.count, SAMPLE_SIZE, keeps);
  const surfels = splatSurfels(scan, indices);
  const { count, areas, flatness } = surfels;
  let flat = 0;
  for (let i = 0; i < count; i++) {
    areas[i] *= standsFor;
    flat += flatness[i];
  }
  if (flat < LEAST_MEAN_FLATNESS * count) fitPatches(surfels);
  return surfels;
}

/** The dot product of each of these vectors with `way`. */
export function along(vectors: Float32Array, [x, y, z]: readonly number[]): Float32Array {
  const dots = new Float32Array(vectors.length / 3);
  for (let i = 0; i < dots.length; i++)
    dots[i] = x * vectors[3 * i] + y * vectors[3 * i + 1] + z * vectors[3 * i + 2];
  return dots;
}

export function distancesFrom(positions: Float32Array, [x, y, z]: readonly number[]): Float32Array {
  const distances = new Float32Array(positions.length / 3);
  for (let i = 0; i < distances.length; i++) {
    const dx = positions[3 * i] - x;
    const dy = positions[3 * i + 1] - y;
    const dz = positions[3 * i + 2] - z;
    distances[i] = Math.sqrt(dx * dx + dy * dy + dz * dz);
  }
  return distances;
}

/** The surfels at these indices, which may repeat. */
export function picked(surfels: Surfels, indices: ArrayLike<number>): Surfels {
  const pick = (values: Float32Array, width: number) =>
    gather(Float32Array, values, width, indices);
  return {
    count: indices.length,
    positions: pick(surfels.positions, 3),
    normals: pick(surfels.normals, 3),
    areas: pick(surfels.areas, 1),
    flatness: pick(surfels.flatness, 1),
  };
}

/** `size` indices, each as often as its weight deserves. None if all weights are 0. */
export function drawnBy(weights: Float32Array, size: number): number[] {
  let total = 0;
  for (let i = 0; i < weights.length; i++) total += weights[i];
  const drawn = [];
  for (let i = 0, sum = 0; i < weights.length && total < Infinity; i++)
    for (sum += weights[i]; (drawn.length + 0.5) * total < sum * size;) drawn.push(i);
  return drawn;
}

// A splat's colour changes with the direction that it is seen from, as real spherical harmonics.
import type { Vec3 } from '../core/geometry.ts';
import { coefficientsOf, type SplatScene } from '../scene/splats.ts';

type Polynomial = (x: number, y: number, z: number) => number;

/** The factor that makes a harmonic's square integrate to 1 over the sphere. */
const norm = (ratio: number): number => Math.sqrt(ratio / Math.PI);

/** In the order that files store them: by band, and in each from m = -l to m = +l. */
const BASIS: readonly (readonly [factor: number, polynomial: Polynomial])[] = [
  [norm(1 / 4), () => 1],

  [-norm(3 / 4), (_x, y) => y],
  [norm(3 / 4), (_x, _y, z) => z],
  [-norm(3 / 4), (x) => x],

  [norm(15 / 4), (x, y) => x * y],
  [-norm(15 / 4), (_x, y, z) => y * z],
  [norm(5 / 16), (_x, _y, z) => 3 * z * z - 1],
  [-norm(15 / 4), (x, _y, z) => x * z],
  [norm(15 / 16), (x, y) => x * x - y * y],

  [-norm(35 / 32), (x, y) => y * (3 * x * x - y * y)],
  [norm(105 / 4), (x, y, z) => x * y * z],
  [-norm(21 / 32), (_x, y, z) => y * (5 * z * z - 1)],
  [norm(7 / 16), (_x, _y, z) => z * (5 * z * z - 3)],
  [-norm(21 / 32), (x, _y, z) => x * (5 * z * z - 1)],
  [norm(105 / 16), (x, y, z) => z * (x * x - y * y)],
  [-norm(35 / 32), (x, y) => x * (x * x - 3 * y * y)],

  [norm(315 / 16), (x, y) => x * y * (x * x - y * y)],
  [-norm(315 / 32), (x, y, z) => y * z * (3 * x * x - y * y)],
  [norm(45 / 16), (x, y, z) => x * y * (7 * z * z - 1)],
  [-norm(45 / 32), (_x, y, z) => y * z * (7 * z * z - 3)],
  [norm(9 / 256), (_x, _y, z) => 35 * z ** 4 - 30 * z * z + 3],
  [-norm(45 / 32), (x, _y, z) => x * z * (7 * z * z - 3)],
  [norm(45 / 64), (x, y, z) => (x * x - y * y) * (7 * z * z - 1)],
  [-norm(315 / 32), (x, y, z) => x * z * (x * x - 3 * y * y)],
  [norm(315 / 256), (x, y) => x ** 4 - 6 * x * x * y * y + y ** 4],
];

/** `direction` is a unit vector from the eye to the splat. The colour is not yet clamped at zero. */
export function colourSeen(
  { harmonics, shDegree }: SplatScene,
  index: number,
  direction: Vec3,
  highestBand: number,
  out: Vec3,
): Vec3 {
  const start = 3 * coefficientsOf(shDegree) * index;
  const used = coefficientsOf(Math.min(shDegree, highestBand));
  out.fill(0.5);
  for (let k = 0; k < used; k++) {
    const [factor, polynomial] = BASIS[k];
    const weight = factor * polynomial(direction[0], direction[1], direction[2]);
    for (let channel = 0; channel < 3; channel++)
      out[channel] += weight * harmonics[start + 3 * k + channel];
  }
  return out;
}

// Made-up scans, in metres, with Z up and their ground at 0.
import { quat, vec3 } from 'gl-matrix';
import { seededRandom } from '../../app/core/random.ts';
import { splatsOf } from './splats.ts';

/** A shape is an area, and a function from two fractions to a place on it and its normal. */
export function sheet(corner, a, b, density = 1) {
  const normal = vec3.cross([], a, b);
  const at = (u, v) => [corner.map((each, k) => each + u * a[k] + v * b[k]), normal];
  return [{ area: vec3.length(normal), density, at }];
}

export const level = (x, y, z, width, depth, density = 1) =>
  sheet([x, y, z], [width, 0, 0], [0, depth, 0], density);

export const walls = (x, y, z, width, depth, height, density = 1) => [
  ...[y, y + depth].flatMap((at) => sheet([x, at, z], [width, 0, 0], [0, 0, height], density)),
  ...[x, x + width].flatMap((at) => sheet([at, y, z], [0, depth, 0], [0, 0, height], density)),
];

/** As a scanner sees it: with no underside. */
export const block = (x, y, z, width, depth, height, density = 1) => [
  ...walls(x, y, z, width, depth, height, density),
  ...level(x, y, z + height, width, depth, density),
];

/** The part of a sphere from `lowest` to `highest`, of -1 to 1. */
export function ball(centre, radius, density = 1, [lowest, highest] = [-1, 1]) {
  const at = (u, v) => {
    const z = lowest + (highest - lowest) * u;
    const ring = Math.sqrt(1 - z * z);
    const normal = [ring * Math.cos(2 * Math.PI * v), ring * Math.sin(2 * Math.PI * v), z];
    return [vec3.scaleAndAdd([], centre, normal, radius), normal];
  };
  return [{ area: 2 * Math.PI * radius ** 2 * (highest - lowest), density, at }];
}

export function randomTurn(seed) {
  const random = seededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return quat.normalize([], [normal(), normal(), normal(), normal()]);
}

/** Takes Z up to a PLY's usual up. */
export const UPRIGHT = quat.setAxisAngle([], [1, 0, 0], Math.PI / 2);

/** Flat splats that cover the shapes, each a few degrees off its surface. */
export function scanOf(shapes, { turn = UPRIGHT, scale = 1, count = 6000, seed = 1 } = {}) {
  const random = seededRandom(seed);
  const total = shapes.reduce((sum, { area, density }) => sum + area * density, 0);
  const splats = shapes.flatMap(({ area, density, at }) => {
    const share = Math.round((count * area * density) / total);
    const size = 0.6 * Math.sqrt(area / share);
    return Array.from({ length: share }, () => {
      const [place, normal] = at(random(), random());
      const facing = vec3.normalize([], normal).map((each) => each + 0.2 * (random() - 0.5));
      const rotation = quat.rotationTo([], [0, 0, 1], vec3.normalize([], facing));
      return {
        at: vec3.transformQuat(
          [],
          place.map((each) => scale * (each + 0.02 * (random() - 0.5))),
          turn,
        ),
        scale: [size, size, size / 10].map((each) => each * scale),
        rotation: quat.multiply([], turn, rotation),
        colour: [random(), random(), random()],
      };
    });
  });
  return splatsOf(splats);
}

export const room = (width = 7, depth = 5) => [
  ...level(0, 0, 0, width, depth),
  ...block(0, 0, 0, width, depth, 2.7),
  ...block(0.2, 0.2, 0, 2, 0.9, 0.5, 2),
  ...level(width / 2, depth / 2, 0.75, 1.5, 0.9, 2),
  ...block(width - 0.7, 1, 0, 0.6, 1.5, 0.9, 2),
];

export const sky = (radius) => ball([0, 0, 0], radius, 5 / radius ** 2, [0, 1]);

export const street = [
  ...level(-20, -5, 0, 40, 10),
  ...[-5, 5].flatMap((y) => sheet([-20, y, 0], [40, 0, 0], [0, 0, 8], 0.7)),
  ...[-14, -4, 7].flatMap((x, i) => block(x, i % 2 ? 2 : -4, 0, 4, 1.8, 1.4, 2)),
];

export const statue = [...block(-0.3, -0.3, 0, 0.6, 0.6, 0.8, 40), ...ball([0, 0, 1.2], 0.4, 40)];

/** Most of its splats are of the square. */
export const statueInSquare = [
  ...statue,
  ...level(-12, -12, 0, 24, 24, 0.7),
  ...walls(-12, -12, 0, 24, 24, 5, 0.3),
  ...sky(80),
];

export const figureOnPatch = [...level(-1, -1, 0, 2, 2), ...ball([0, 0, 0.4], 0.35)];

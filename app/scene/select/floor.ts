// Fits a plane to the splats or points round a few clicks. The clicks alone are each off by the
// floor's roughness, which tilts it by degrees.
import { vec3 } from 'gl-matrix';
import { IDENTITY, vector, type Vec3 } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { seededRandom } from '../../core/random.ts';
import { mapAxes, quantile } from '../positions.ts';
import { transformPoint } from '../transform.ts';
import type { Shown } from './runs.ts';
import { eachInVolume } from './volume.ts';

export interface Plane {
  readonly point: Vec3;
  /** A unit vector. */
  readonly normal: Vec3;
}

/** The radius of each click's patch, as a share of the longest way between two clicks. */
const PATCH = 0.2;
const LEAST_IN_A_PATCH = 20;
const MOST_IN_A_PATCH = 1500;
/** A patch may be mostly wall or furniture. This much of it is taken to be floor. */
const FLOOR_SHARE = 0.3;
const GUESSES = 120;
const ROUNDS = 10;

const between = (from: Vec3, to: Vec3): Vec3 => vec3.subtract(vector(), to, from) as Vec3;

const heightOver = ({ point, normal }: Plane, at: Vec3): number =>
  normal[0] * (at[0] - point[0]) + normal[1] * (at[1] - point[1]) + normal[2] * (at[2] - point[2]);

/** Undefined if they are nearly in a line. */
function planeThrough([a, b, c]: readonly Vec3[]): Plane | undefined {
  const normal = vec3.cross(vector(), between(a, b), between(a, c)) as Vec3;
  const longest = Math.max(vec3.distance(a, b), vec3.distance(b, c), vec3.distance(c, a));
  if (!(vec3.length(normal) > 0.03 * longest ** 2)) return undefined;
  return { point: a, normal: vec3.normalize(normal, normal) as Vec3 };
}

/** An even sample of the centres near a click. */
async function patchAround(all: readonly Shown[], centre: Vec3, radius: number, job: Job) {
  const random = seededRandom(1);
  const patch: Vec3[] = [];
  let seen = 0;
  const volume = {
    shape: 'sphere',
    centre,
    turn: IDENTITY.turn,
    radii: mapAxes(() => radius),
  } as const;
  for (const shown of all) {
    const { cloud, splats, transform } = shown;
    await eachInVolume(shown, volume, job, (index) => {
      if (splats && splats.opacities[index] < 0.1) return;
      const slot = seen++ < MOST_IN_A_PATCH ? seen - 1 : Math.floor(random() * seen);
      if (slot >= MOST_IN_A_PATCH) return;
      const own = mapAxes((k) => cloud.origin[k] + cloud.positions[3 * index + k]);
      patch[slot] = transformPoint(transform, own);
    });
  }
  return patch;
}

/** Least squares of the heights over `plane`, with Tukey's weights, and each patch counting alike. */
function refined(plane: Plane, patches: readonly Vec3[][], spread: number, cell: number): Plane {
  const { point, normal } = plane;
  const u = vec3.cross(vector(), normal, Math.abs(normal[0]) < 0.7 ? [1, 0, 0] : [0, 1, 0]) as Vec3;
  const v = vec3.cross(vector(), normal, vec3.normalize(u, u)) as Vec3;
  const rows = patches.flatMap((patch) => {
    const columns = new Map<string, { all: number; near: number }>();
    const near = patch.flatMap((at) => {
      const [x, y, z] = [u, v, normal].map((way) => heightOver({ point, normal: way }, at));
      const key = `${Math.floor(x / cell)} ${Math.floor(y / cell)}`;
      const column = columns.get(key) ?? { all: 0, near: 0 };
      const isNear = Math.abs(z) < spread;
      columns.set(key, column);
      column.all++;
      column.near += Number(isNear);
      return isNear ? { x, y, z, column } : [];
    });
    // The foot of a wall is near the floor, but only ever above it. The rest of it gives it away.
    return near.map(({ x, y, z, column }) => {
      const weight = (1 - (z / spread) ** 2) ** 2 * (column.near / column.all) ** 3;
      return { x, y, z, weight: weight / near.length };
    });
  });
  type Sample = (typeof rows)[number];
  const sum = (of: (row: Sample) => number): number =>
    rows.reduce((total, row) => total + row.weight * of(row), 0);
  const [x, y, z] = (['x', 'y', 'z'] as const).map((k) => sum((row) => row[k]) / sum(() => 1));
  const xx = sum((row) => (row.x - x) ** 2);
  const yy = sum((row) => (row.y - y) ** 2);
  const xy = sum((row) => (row.x - x) * (row.y - y));
  const xz = sum((row) => (row.x - x) * (row.z - z));
  const yz = sum((row) => (row.y - y) * (row.z - z));
  const determinant = xx * yy - xy * xy;
  if (!(determinant > 1e-9 * xx * yy)) return plane;
  const [slopeX, slopeY] = [(xz * yy - yz * xy) / determinant, (yz * xx - xz * xy) / determinant];
  const tilted = mapAxes((k) => normal[k] - slopeX * u[k] - slopeY * v[k]);
  return {
    point: mapAxes((k) => point[k] + x * u[k] + y * v[k] + z * normal[k]),
    normal: vec3.normalize(tilted, tilted) as Vec3,
  };
}

/** Its normal is on the eye's side. Undefined if the three clicks are in a line. */
export async function fitFloor(
  all: readonly Shown[],
  clicks: readonly Vec3[],
  eye: Vec3,
  job: Job = {},
): Promise<Plane | undefined> {
  const clicked = planeThrough(clicks);
  if (!clicked) return undefined;
  const radius = PATCH * Math.max(...clicks.map((at, i) => vec3.distance(at, clicks.at(i - 1)!)));
  const patches: Vec3[][] = [];
  for (const click of clicks) {
    const patch = await patchAround(all, click, radius, job);
    // A mesh has no centres, and its clicks are exact.
    patches.push(patch.length > 0 ? patch : [click]);
  }

  const roughness = (plane: Plane, most = Infinity): number[] =>
    patches.map((patch) => {
      const stride = Math.ceil(patch.length / Math.min(most, patch.length));
      const heights = patch.flatMap((at, i) => (i % stride ? [] : Math.abs(heightOver(plane, at))));
      return quantile(heights, FLOOR_SHARE);
    });
  // The clicks count too, so that a table top beside them does not win over the floor.
  const costOf = (plane: Plane): number =>
    roughness(plane, 200).reduce(
      (sum, each, i) => sum + each + 0.2 * Math.abs(heightOver(plane, clicks[i])),
      0,
    );
  const random = seededRandom(2);
  let [plane, least] = [clicked, costOf(clicked)];
  for (let guess = 0; guess < GUESSES; guess++) {
    const other = planeThrough(patches.map((patch) => patch[Math.floor(random() * patch.length)]));
    const cost = other ? costOf(other) : Infinity;
    if (other && cost < least) [plane, least] = [other, cost];
  }
  for (let round = 0; round < ROUNDS; round++) {
    // By the patch with the least else in it. For normal noise, this is three standard deviations.
    const spreads = roughness(plane).filter((_, i) => patches[i].length >= LEAST_IN_A_PATCH);
    const spread = 8 * (spreads.length > 0 ? Math.min(...spreads) : Math.max(...roughness(plane)));
    plane = refined(plane, patches, spread + 1e-6 * radius, radius / 3);
  }
  const side = Math.sign(heightOver(plane, eye)) || 1;
  return { ...plane, normal: mapAxes((k) => side * plane.normal[k]) };
}

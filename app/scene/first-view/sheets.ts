// The large flat surfaces of a scan, and how the rest of it lies against each.
import { vec3 } from 'gl-matrix';
import { clamp, radians, vector, type Vec3 } from '../../core/geometry.ts';
import { mapAxes, quantile } from '../positions.ts';
import { leastDirection, narrowestWay, planeThrough, type Plane } from './patches.ts';
import { along, distancesFrom, drawnBy, picked, type Surfels } from './surfels.ts';

/** A scan without its sky and strays, sampled twice, so that any share is a count. */
export interface Body {
  /** By area: what it is built of. */
  readonly surface: Surfels;
  /** By number: where its detail is. */
  readonly detail: Surfels;
  readonly radius: number;
  /** Whether a sky or a distance lies about it, as it does before a scan is cut out. */
  readonly isUncropped: boolean;
  /** Whether that covers a third of the way round, or more. */
  readonly hasSky: boolean;
  /** The way to the middle of that, if it is a dome. */
  readonly sky?: Vec3;
}

const DRAWS = 4096;
/** In steradians. Floaters cover far less. */
const LEAST_BACKGROUND = 0.15;
const LEAST_SKY = 4;
const SKY_RADII = 1.5;
const ALIGNED = Math.cos(radians(20));
const SAME_AXIS = Math.cos(radians(10));
const MOST_UNDERGROUND = 0.1;

const middleOf = ({ positions }: Surfels): Vec3 =>
  mapAxes((k) =>
    quantile(
      along(
        positions,
        mapAxes((axis) => Number(axis === k)),
      ),
      0.5,
    ),
  );

export function shareOf(values: Float32Array, passes: (value: number, at: number) => boolean) {
  let count = 0;
  for (let at = 0; at < values.length; at++) if (passes(values[at], at)) count++;
  return count / values.length || 0;
}

/** What lies beyond the body, if it is a distance or a dome, and not just the rest of an object. */
function backgroundOf(
  { positions, areas }: Surfels,
  middle: Vec3,
  distances: Float32Array,
  radius: number,
) {
  const coverBeyond = (radii: number, most: number) => {
    const [towards, beyond] = [vector(), [] as number[]];
    let steradians = 0;
    distances.forEach((distance, i) => {
      if (distance <= radii * radius) return;
      const cover = Math.min(areas[i] / distance ** 2, most);
      steradians += cover;
      if (cover > most / 10) beyond.push(distance);
      for (let k = 0; k < 3; k++)
        towards[k] += (cover * (positions[3 * i + k] - middle[k])) / distance;
    });
    const isShell = quantile(beyond, 0.1) > 0.85 * quantile(beyond, 0.9);
    return { steradians, towards, isShell, bias: vec3.length(towards) / steradians };
  };
  const far = coverBeyond(3, LEAST_BACKGROUND / 8);
  const outer = coverBeyond(SKY_RADII, LEAST_SKY / 40);
  const hasDistance = far.steradians > LEAST_BACKGROUND && far.bias < 0.93;
  const hasSky = outer.steradians > LEAST_SKY && (hasDistance || outer.isShell);
  const sky = hasSky && outer.bias > 0.35 ? outer.towards : undefined;
  return { isUncropped: hasSky || hasDistance, hasSky, sky };
}

export function bodyOf(all: Surfels): Body {
  const { areas, flatness, positions } = all;
  const middle = middleOf(all);
  const distances = distancesFrom(positions, middle);
  const radius = quantile(distances, 0.8);
  const background = backgroundOf(all, middle, distances, radius);
  const reach = (background.hasSky ? SKY_RADII : 2) * radius;
  const isNear = distances.map((distance) => Number(distance <= reach));
  // A few huge splats would otherwise outvote all the others.
  const largest = quantile(areas, 0.97);
  const weights = isNear.map((is, i) => is * flatness[i] * Math.min(areas[i], largest));
  const [surface, detail] = [weights, isNear].map((each) => picked(all, drawnBy(each, DRAWS)));
  return { surface, detail, radius, ...background };
}

/** The mean of the normals near an axis, and how many there are. */
function gathered(
  normals: Float32Array,
  [x, y, z]: Vec3,
  leastCos = SAME_AXIS,
): { axis: Vec3; count: number } {
  const sum = vector();
  let count = 0;
  for (let at = 0; at < normals.length; at += 3) {
    const cos = x * normals[at] + y * normals[at + 1] + z * normals[at + 2];
    if (Math.abs(cos) < leastCos) continue;
    for (let k = 0; k < 3; k++) sum[k] += cos * normals[at + k];
    count++;
  }
  return { axis: vec3.normalize(sum, sum) as Vec3, count };
}

/** The axes along which most of the surface faces. */
export function mainAxesOf({ normals, count }: Surfels, most: number): Vec3[] {
  const tried = [];
  for (let i = 0; i < count; i += 48)
    tried.push(
      gathered(
        normals,
        mapAxes((k) => normals[3 * i + k]),
      ),
    );
  const axes: Vec3[] = [];
  for (let { axis } of tried.sort((a, b) => b.count - a.count)) {
    if (axes.length === most) break;
    if (axes.some((each) => Math.abs(vec3.dot(each, axis)) > Math.cos(radians(30)))) continue;
    for (let step = 0; step < 6; step++) ({ axis } = gathered(normals, axis));
    axes.push(axis);
  }
  return axes;
}

export interface Sheet extends Plane {
  /** The way along its width. */
  readonly across: Vec3;
  readonly thickness: number;
  /** Of the body's surface. */
  readonly share: number;
  /** Its surfels, in that surface. */
  readonly members: Uint32Array;
}

/** The fullest layer that faces along `normal`, with next to nothing behind it. */
export function lowestSheet({ surface, detail, radius }: Body, normal: Vec3): Sheet {
  const levels = along(detail.positions, normal).sort();
  const levelAt = (share: number): number => levels[Math.floor(share * levels.length)];
  const thickness = clamp((levelAt(0.97) - levelAt(0.03)) / 5, 0.02 * radius, 0.08 * radius);
  const highest = levelAt(MOST_UNDERGROUND) + thickness / 2;
  const [heights, facing] = [along(surface.positions, normal), along(surface.normals, normal)];
  const order = new Uint32Array(surface.count)
    .map((_, i) => i)
    .filter((i) => Math.abs(facing[i]) > ALIGNED && heights[i] < highest + thickness)
    .sort((a, b) => heights[a] - heights[b]);
  let members = order.subarray(0, 0);
  for (let first = 0, end = 0; first < order.length && heights[order[first]] < highest; first++) {
    while (end < order.length && heights[order[end]] <= heights[order[first]] + thickness) end++;
    if (end - first > members.length) members = order.subarray(first, end);
  }
  const across = narrowestWay(surface.positions, members, normal);
  const share = members.length / surface.count || 0;
  return { ...planeThrough(surface.positions, members), normal, across, thickness, share, members };
}

/** How far each of these points lies in front of a plane. */
export function heightsOver(
  positions: Float32Array,
  { centre, normal }: Pick<Plane, 'centre' | 'normal'>,
): Float32Array {
  const level = vec3.dot(centre, normal);
  return along(positions, normal).map((height) => height - level);
}

/** A sheet's normal by where its surfels lie, which is far surer than which way they face. */
function fittedNormal({ surface }: Body, sheet: Sheet): Vec3 {
  let plane: Plane = sheet;
  for (let round = 0; round < 4; round++) {
    const off = heightsOver(surface.positions, plane).map(Math.abs);
    const limit = quantile(
      Float32Array.from(sheet.members, (i) => off[i]),
      round ? 0.7 : 1,
    );
    plane = planeThrough(
      surface.positions,
      sheet.members.filter((i) => off[i] <= limit),
    );
  }
  const cos = vec3.dot(plane.normal, sheet.normal);
  // A narrow strip leaves the plane free to roll about it.
  if (Math.abs(cos) < SAME_AXIS || plane.spreads[1] < plane.spreads[0] / 8) return sheet.normal;
  return vec3.scale(vector(), plane.normal, Math.sign(cos)) as Vec3;
}

/** Shrubs and banks tip a fitted plane, but the paving and lawn between them still face up. */
function pavingNormal({ detail }: Body, sheet: Sheet): Vec3 {
  const heights = heightsOver(detail.positions, sheet);
  const low = [...heights.keys()].filter((i) => Math.abs(heights[i]) < sheet.thickness / 2);
  const { normals } = picked(detail, low);
  let axis = sheet.normal;
  for (const degrees of [10, 10, 7, 7, 5, 5, 5]) {
    const near = gathered(normals, axis, Math.cos(radians(degrees)));
    if (near.count >= 30) ({ axis } = near);
  }
  return axis;
}

export const ROUGH = 0.035;
export const roughnessOf = ({ spreads }: Sheet): number => spreads[2] / spreads[1];

/** The direction that lies in most of the walls, and as near the ground's normal as they allow. */
export function plumbed(body: Body, ground: Sheet): Vec3 {
  const { normals } = body.surface;
  const level = (roughnessOf(ground) > ROUGH ? pavingNormal : fittedNormal)(body, ground);
  // How many surfels of wall the ground counts as.
  const trust = ground.members.length / (300 * roughnessOf(ground) + 0.3);
  let up = level;
  for (let round = 0; round < 8; round++) {
    const matrix = Array.from(
      { length: 9 },
      (_, i) => trust * (Number(i % 4 === 0) - level[i % 3] * level[Math.floor(i / 3)]),
    );
    along(normals, up).forEach((cos, i) => {
      if (Math.abs(cos) > 0.12) return;
      for (let k = 0; k < 9; k++)
        matrix[k] += normals[3 * i + (k % 3)] * normals[3 * i + ((k / 3) | 0)];
    });
    up = leastDirection(matrix);
  }
  return vec3.scale(up, up, Math.sign(vec3.dot(up, level))) as Vec3;
}

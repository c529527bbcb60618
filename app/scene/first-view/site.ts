// What sort of scan this is: a place, an object among its surroundings, or a cut-out.
import { vec3 } from 'gl-matrix';
import { radians, vector, type Vec3 } from '../../core/geometry.ts';
import { mapAxes, quantile } from '../positions.ts';
import { gapBetween, isRoom, LEAST_SHEET, PLACE_WIDTH, sidesOf } from './evidence.ts';
import {
  bodyOf,
  heightsOver,
  lowestSheet,
  mainAxesOf,
  shareOf,
  type Body,
  type Sheet,
} from './sheets.ts';
import { findStandpoint, type Standpoint } from './standpoint.ts';
import { distancesFrom, drawnBy, LEAST_SURFELS, picked, type Surfels } from './surfels.ts';

export interface Ball {
  readonly centre: Vec3;
  readonly radius: number;
}

/** With neither `object` nor `standpoint`, it is best seen whole, from outside. */
export interface Site {
  readonly floor?: Sheet;
  readonly eyeHeight: number;
  readonly isIndoors?: boolean;
  readonly object?: Ball;
  readonly standpoint?: Standpoint;
}

const EYE_METRES = 1.6;
/** Of a scan's splats: those who scan an object spend at least this much on it. */
const LEAST_OBJECT = 0.06;
const STEEPEST_HILL = Math.cos(radians(30));
const SEEDS = 32;
const DRAWS = 1024;

/** No file gives its unit. It is taken for a metre wherever that makes a likely room or street. */
export function eyeHeightFor(radius: number, headroom?: number): number {
  if (headroom)
    return headroom > 2.1 && headroom < 12 ? Math.min(EYE_METRES, 0.6 * headroom) : 0.58 * headroom;
  return radius > 300 ? radius / 25 : Math.min(EYE_METRES, radius / 6);
}

/** The densest thing that rises from the floor, if there is clear space about it. */
function densestThing(surfels: Surfels, floor?: Sheet): Ball | undefined {
  const isRaised = floor
    ? heightsOver(surfels.positions, floor).map((height) => Number(height > floor.thickness / 2))
    : new Float32Array(surfels.count).fill(1);
  const raised = shareOf(isRaised, Boolean);
  if (raised <= LEAST_OBJECT) return undefined;
  const { positions } = picked(surfels, drawnBy(isRaised, DRAWS));
  const ballAt = (centre: Vec3): Ball => ({
    centre,
    radius: quantile(distancesFrom(positions, centre), LEAST_OBJECT / raised),
  });
  const pointAt = (i: number): Vec3 => mapAxes((k) => positions[3 * i + k]);
  let { centre, radius } = Array.from({ length: SEEDS }, (_, seed) =>
    ballAt(pointAt((seed * DRAWS) / SEEDS)),
  ).reduce((a, b) => (a.radius <= b.radius ? a : b));

  for (let growth = 0; growth < 16; growth++, radius *= 1.2) {
    const distances = distancesFrom(positions, centre);
    const inside = [...distances.keys()].filter((i) => distances[i] <= radius);
    if (shareOf(distances, (each) => each <= 1.5 * radius) * DRAWS < 1.15 * inside.length)
      return { centre, radius: 1.1 * radius };
    centre = mapAxes(
      (k) => inside.reduce((sum, i) => sum + positions[3 * i + k], 0) / inside.length,
    );
  }
  return undefined;
}

/** A scan's object is most of what stands on the floor, or far finer than the rest. */
function isMadeMuchOf({ centre, radius }: Ball, all: Surfels, body: Body, floor: Sheet): boolean {
  const [distances, heights] = [
    distancesFrom(all.positions, centre),
    heightsOver(all.positions, floor),
  ];
  const usualArea = (isWanted: (distance: number) => boolean): number =>
    quantile(
      all.areas.filter((_, i) => isWanted(distances[i])),
      0.5,
    );
  const raisedWithin = (reach: number): number =>
    shareOf(distances, (each, i) => each <= reach && heights[i] > floor.thickness / 2);
  const isMost = raisedWithin(radius) > 0.5 * raisedWithin(body.radius);
  const isFiner = 5 * usualArea((each) => each <= radius) < usualArea((each) => each > 2 * radius);
  const isAmid = quantile(distances, 0.8) < 1.25 * body.radius;
  // A lidar's own mount is denser still, but hangs in the air. And a room is not on its own floor.
  const [height] = heightsOver(Float32Array.from(centre), floor);
  return height < 6 * radius && sidesOf(floor)[1] > 2.5 * radius && isAmid && (isMost || isFiner);
}

/** With no floor to go by, an object is known by having much of the scan far off on all sides. */
function surroundedThing(surfels: Surfels): Ball | undefined {
  const ball = densestThing(surfels);
  if (!ball) return undefined;
  const { positions, count } = surfels;
  const towards = vector();
  let [inside, far] = [0, 0];
  distancesFrom(positions, ball.centre).forEach((distance, i) => {
    if (distance <= ball.radius) inside++;
    if (distance <= 3 * ball.radius) return;
    far++;
    for (let k = 0; k < 3; k++) towards[k] += (positions[3 * i + k] - ball.centre[k]) / distance;
  });
  return Math.min(inside, far) > 0.15 * count && vec3.length(towards) < 0.6 * far
    ? ball
    : undefined;
}

/** The level floor, unless far more of an uncropped scan is a hillside. */
function floorOf(body: Body, up: Vec3): Sheet {
  const level = lowestSheet(body, up);
  const axes = body.isUncropped ? mainAxesOf(body.surface, 2) : [];
  const axis = axes.find((each) => Math.abs(vec3.dot(each, up)) > STEEPEST_HILL);
  const slope =
    axis &&
    lowestSheet(
      body,
      mapAxes((k) => Math.sign(vec3.dot(axis, up)) * axis[k]),
    );
  return slope && slope.share > 2 * level.share ? slope : level;
}

export function findSite(surfels: Surfels, up: Vec3): Site | undefined {
  if (surfels.count < LEAST_SURFELS) return undefined;
  const body = bodyOf(surfels);
  const floor = floorOf(body, up);
  const ceiling = lowestSheet(body, vec3.negate(vector(), floor.normal) as Vec3);
  // The bottom of a sphere of sky is a sheet too, if a poor one.
  const afloat = floor.share < 2 * LEAST_SHEET ? surroundedThing(surfels) : undefined;
  if (afloat ?? floor.share < LEAST_SHEET)
    return { eyeHeight: eyeHeightFor(body.radius), object: afloat };
  const [length, width] = sidesOf(floor);
  const heights = heightsOver(body.detail.positions, floor);
  const [middle, top] = [0.5, 0.98].map((share) => quantile(heights, share));
  const isIndoors = isRoom(body, floor, ceiling);
  const isWide = middle < width / 2;
  const eyeHeight = eyeHeightFor(body.radius, isIndoors ? gapBetween(floor, ceiling) : undefined);
  const site = { floor, eyeHeight, isIndoors };

  const object = densestThing(surfels, floor);
  if (object && isMadeMuchOf(object, surfels, body, floor)) {
    const distances = distancesFrom(surfels.positions, object.centre);
    // A figure on its patch of ground is still a cut-out.
    const beyond = (body.isUncropped ? 2 : isIndoors ? 3 : 6) * object.radius;
    if (shareOf(distances, (each) => each > beyond) > 0.04) return { ...site, object };
  }
  // Land that was scanned from the air has no detail for someone who stands on it.
  const isOutdoors = isWide && (body.hasSky || (body.isUncropped && top > 0.15 * width));
  const isStreet = isWide && length > 2 * Math.max(PLACE_WIDTH, width) && top > 0.3 * width;
  if (!isIndoors && !isOutdoors && !isStreet) return site;
  const standpoint = findStandpoint(surfels, floor, eyeHeight);
  const leastEnclosure = isOutdoors ? 0 : 0.5;
  return standpoint && standpoint.enclosure >= leastEnclosure ? { ...site, standpoint } : site;
}

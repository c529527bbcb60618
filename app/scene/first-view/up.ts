// Which way is up, by a scan's own ground. A wrong answer is worse than none, so each rule is there
// to keep some upright thing from being laid on its side.
import { vec3 } from 'gl-matrix';
import { radians, vector, type Vec3 } from '../../core/geometry.ts';
import { mapAxes, quantile } from '../positions.ts';
import {
  bodyOf,
  heightsOver,
  lowestSheet,
  mainAxesOf,
  plumbed,
  roughnessOf,
  shareOf,
  type Body,
  type Sheet,
} from './sheets.ts';
import { along, distancesFrom, type Surfels } from './surfels.ts';

export const LEAST_SURFELS = 500;
/** Of a scan's surface. A garden's ground has 5%, among its leaves. */
export const LEAST_SHEET = 0.025;
/** Where a scan is in metres: wider than any furniture, and than any house front is high. */
export const PLACE_WIDTH = 8;
const LANDSCAPE_WIDTH = 30;

/** As for a rectangle that is evenly filled. */
export const sidesOf = ({ spreads }: Sheet): number[] =>
  spreads.map((each) => Math.sqrt(12) * each);

export const gapBetween = (floor: Sheet, ceiling: Sheet): number =>
  vec3.dot(ceiling.centre, floor.normal) - vec3.dot(floor.centre, floor.normal);

export const faces = (floor: Sheet, ceiling: Sheet): boolean =>
  ceiling.share > Math.max(floor.share / 4, LEAST_SHEET) &&
  gapBetween(floor, ceiling) > 2 * floor.thickness;

/** From 1 to -1: how much more of the level surface between two sheets is near the first. */
function furnishing({ surface, detail }: Body, floor: Sheet, ceiling: Sheet): number {
  const gap = gapBetween(floor, ceiling);
  const shareNear = (middle: number): number =>
    [surface, detail].reduce((sum, { positions, normals }) => {
      const facing = along(normals, floor.normal);
      const isTop = (height: number, i: number): boolean =>
        Math.abs(height / gap - middle) < 0.15 && Math.abs(facing[i]) > 0.85;
      return sum + shareOf(heightsOver(positions, floor), isTop);
    }, 0);
  const [low, high] = [shareNear(0.3), shareNear(0.7)];
  // A handful of splats either way is no evidence.
  return (low - high) / (low + high + 0.015);
}

/** A floor and a ceiling look alike, but tables, seats and beds are all in a room's lower half. */
export function asFloor(body: Body, floor: Sheet, ceiling: Sheet, isUpKnown = false): number {
  const [length, width] = sidesOf(floor).map((side, k) => Math.max(side, sidesOf(ceiling)[k]));
  const tallness = gapBetween(floor, ceiling) / width;
  const share = floor.share + ceiling.share;
  const isRoom = body.isUncropped
    ? tallness < 1.2
    : (share > 0.25 && tallness < 0.8) || (share > 0.08 && tallness < 0.35 && length > PLACE_WIDTH);
  // An empty room has no sign of its up, and only its size tells it from a box.
  const isHall =
    isUpKnown &&
    (body.isUncropped ||
      (width > 3 && gapBetween(floor, ceiling) > 2 && gapBetween(floor, ceiling) < 6));
  const lean = isHall ? 1 : furnishing(body, floor, ceiling);
  const hasWalls = plumbShare(body, floor.normal, 10) > 0.06;
  return isRoom && hasWalls && lean > 0.15 ? (share * lean) / tallness : 0;
}

/** A table is also a sheet with things on one side, but those are at its rim or end in a foot. */
function carriesThings({ surface }: Body, ground: Sheet, top: number): boolean {
  const [length, width] = sidesOf(ground);
  const heights = heightsOver(surface.positions, ground);
  const [distances, facing] = [
    distancesFrom(surface.positions, ground.centre),
    along(surface.normals, ground.normal),
  ];
  const shareAbove = (passes: (height: number, i: number) => boolean): number =>
    shareOf(heights, (height, i) => height > ground.thickness && passes(height, i));
  const all = shareAbove(() => true);
  const inner = shareAbove((height, i) => distances[i] ** 2 - height ** 2 < (0.38 * width) ** 2);
  const foot = shareAbove((height, i) => height > 0.85 * top && Math.abs(facing[i]) > 0.9);
  const rim = length > PLACE_WIDTH ? 0.97 : 0.6;
  return all > 0.02 && inner > (1 - rim) * all && foot < 0.4 * all;
}

/** Open ground is wide for what stands on it, and has nothing beneath it. */
function asGround(body: Body, ground: Sheet, opposite: Sheet): number {
  const [, width] = sidesOf(ground);
  const heights = heightsOver(body.detail.positions, ground);
  const [bottom, middle, top] = [0.02, 0.5, 0.98].map((share) => quantile(heights, share));
  // Less than this is a relief or a house front.
  const leastTop = (width > LANDSCAPE_WIDTH ? 0.04 : 0.15) * width;
  if (top < leastTop || top < -3 * bottom || middle > width / 2) return 0;
  if (opposite.share > LEAST_SHEET && furnishing(body, ground, opposite) < -0.3) return 0;
  const isSure = body.isUncropped || (ground.share > 0.2 && carriesThings(body, ground, top));
  // What there is to see lies near the ground, and not along a wall.
  const nearby = shareOf(heights, (height) => height < width / 8);
  return isSure ? 3 * ground.share * nearby : 0;
}

interface Candidate {
  readonly sheet: Sheet;
  readonly isCovered: boolean;
  /** 0 if it is no ground. */
  readonly score: number;
}

function candidatesAlong(body: Body, axis: Vec3): Candidate[] {
  const sheetsAlong = (way: Vec3): Sheet[] =>
    [1, -1].map((sign) =>
      lowestSheet(
        body,
        mapAxes((k) => sign * way[k]),
      ),
    );
  // Over a whole flat, an axis that is two degrees off takes the ceiling for table tops.
  const flattest = sheetsAlong(axis)
    .filter(({ share }) => share > LEAST_SHEET)
    .sort((a, b) => roughnessOf(a) - roughnessOf(b))
    .at(0);
  if (!flattest) return [];
  const sheets = sheetsAlong(plumbed(body, flattest));
  return sheets.flatMap((sheet, side) => {
    const opposite = sheets[1 - side];
    if (sheet.share < LEAST_SHEET) return [];
    const isCovered = faces(sheet, opposite);
    return { sheet, isCovered, score: (isCovered ? asFloor : asGround)(body, sheet, opposite) };
  });
}

/** Walls, trunks and posts stand plumb even where the ground slopes. */
function plumbShare({ surface }: Body, up: Vec3, withinDegrees = 3): number {
  const limit = Math.sin(radians(withinDegrees));
  return shareOf(along(surface.normals, up), (cos) => Math.abs(cos) < limit) + 0.005;
}

/** A scanner that knows gravity lines it up with an axis. Is the ground's tilt only a slope? */
function isSlope(body: Body, ground: Sheet, normal: Vec3, axis: Vec3, isAssumed: boolean) {
  const tilt = vec3.angle(normal, axis);
  const isRough = roughnessOf(ground) > 0.035;
  if (tilt < radians(isAssumed || isRough ? 4 : 2)) return true;
  if (tilt > radians(isAssumed ? 40 : 20)) return false;
  const forAxis = plumbShare(body, axis) / plumbShare(body, normal);
  return forAxis > (isAssumed && isRough ? 0.9 : 1.25);
}

function nearestAxis(way: Vec3): Vec3 {
  const most = Math.max(...way.map(Math.abs));
  const axis = way.findIndex((each) => Math.abs(each) === most);
  return vector().with(axis, Math.sign(way[axis])) as Vec3;
}

/** The up that the ground shows, if the evidence is strong and it is not the `assumed` one. */
export function findUp(surfels: Surfels, assumed: Vec3): Vec3 | undefined {
  if (surfels.count < LEAST_SURFELS) return undefined;
  const body = bodyOf(surfels);
  const candidates = mainAxesOf(body.surface, 3).flatMap((axis) => candidatesAlong(body, axis));
  const tiltOf = ({ sheet }: Candidate): number => vec3.angle(sheet.normal, assumed);
  // However small, open ground that is already underfoot stays there.
  const isUnderfoot = (each: Candidate): boolean => tiltOf(each) < radians(6) && !each.isCovered;
  const isRoom = ({ isCovered, score }: Candidate): boolean => isCovered && score > 0;
  if (candidates.some(isUnderfoot) && !candidates.some(isRoom)) return undefined;

  const weightOf = (each: Candidate): number => each.score * (tiltOf(each) < radians(35) ? 2 : 1);
  const best = candidates.sort((a, b) => weightOf(b) - weightOf(a)).at(0);
  const isRival = (each: Candidate): boolean =>
    vec3.angle(each.sheet.normal, best!.sheet.normal) > radians(20) &&
    1.5 * weightOf(each) > weightOf(best!);
  if (!best?.score || candidates.some(isRival)) return undefined;
  const normal = plumbed(body, best.sheet);
  if (isSlope(body, best.sheet, normal, assumed, true)) return undefined;
  const axis = nearestAxis(normal);
  return isSlope(body, best.sheet, normal, axis, false) ? axis : normal;
}

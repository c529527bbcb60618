// How much a sheet looks like the floor of a room, or like open ground. A wrong up is worse than
// none, so most rules are there to keep some upright thing from being laid on its side.
import { vec3 } from 'gl-matrix';
import { radians, vector, type Vec3 } from '../../core/geometry.ts';
import { quantile } from '../positions.ts';
import { heightsOver, shareOf, type Body, type Sheet } from './sheets.ts';
import { levelAxes } from './standpoint.ts';
import { along } from './surfels.ts';

/** Of a scan's surface. A garden's ground has 5%, among its leaves. */
export const LEAST_SHEET = 0.025;
/** Where a scan is in metres: wider than any furniture, and than any house front is high. */
export const PLACE_WIDTH = 8;
const LANDSCAPE_WIDTH = 30;

/** As for a rectangle that is evenly filled. */
export const sidesOf = ({ spreads }: Pick<Sheet, 'spreads'>): number[] =>
  spreads.map((each) => Math.sqrt(12) * each);

export const gapBetween = (floor: Sheet, ceiling: Sheet): number =>
  vec3.dot(ceiling.centre, floor.normal) - vec3.dot(floor.centre, floor.normal);

const isStorey = (metres: number): boolean => metres > 2.1 && metres < 4.5;

/** Whether most of one sheet has the other over it, about as near as that one's own points lie. */
function liesUnder({ surface }: Body, sheet: Sheet, other: Pick<Sheet, 'members'>): boolean {
  const [xs, ys] = levelAxes(sheet.normal).map((axis) => along(surface.positions, axis));
  const usualGap = ({ members }: typeof other): number => {
    const gaps = Array.from({ length: 48 }, (_, probe) => {
      const from = members[Math.floor((probe * members.length) / 48)];
      let least = Infinity;
      for (const to of other.members) {
        // A large surfel is in the sample several times.
        const squared = (xs[to] - xs[from]) ** 2 + (ys[to] - ys[from]) ** 2;
        if (squared > 0 && squared < least) least = squared;
      }
      return Math.sqrt(least);
    });
    return quantile(gaps, 0.5);
  };
  return usualGap(sheet) < 3 * usualGap(other);
}

/** The flat roofs of a town face its ground too, but do not cover it. */
export function faces(body: Body, floor: Sheet, ceiling: Sheet): boolean {
  const [less, more] = [floor.share, ceiling.share].sort((a, b) => a - b);
  const gap = gapBetween(floor, ceiling);
  if (less < Math.max(more / 4, LEAST_SHEET) || !(gap > 2 * floor.thickness)) return false;
  const covers = [liesUnder(body, floor, ceiling), liesUnder(body, ceiling, floor)];
  // From one spot, a lidar sees all of a ceiling and only parts of the floor.
  return isStorey(gap) ? covers.some(Boolean) : covers.every(Boolean);
}

/** Walls, trunks and posts stand plumb even where the ground slopes. */
export function plumbShare({ surface }: Body, up: Vec3, withinDegrees = 3): number {
  const limit = Math.sin(radians(withinDegrees));
  return shareOf(along(surface.normals, up), (cos) => Math.abs(cos) < limit) + 0.005;
}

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

const LEAST_LEAN = 0.15;

function spaceBetween(body: Body, floor: Sheet, ceiling: Sheet) {
  const [length, width] = sidesOf(floor).map((side, k) => Math.max(side, sidesOf(ceiling)[k]));
  const gap = gapBetween(floor, ceiling);
  const share = floor.share + ceiling.share;
  const tallness = gap / width;
  /** Whether, in metres, it has the size of a room. */
  const isLifeSize = isStorey(gap) && length > 3.5 && share > 0.25;
  const isFlat = share > 0.08 && tallness < 0.35 && length > PLACE_WIDTH;
  const hasWalls = plumbShare(body, floor.normal, 10) > 0.06;
  return { isLong: length > 2.5 * width, share, tallness, isLifeSize, isFlat, hasWalls };
}

/** A floor and a ceiling look alike, but tables, seats and beds are all in a room's lower half. */
export function asFloor(body: Body, floor: Sheet, ceiling: Sheet): number {
  const { isLong, share, tallness, isLifeSize, isFlat, hasWalls } = spaceBetween(
    body,
    floor,
    ceiling,
  );
  // A corridor on its side is a likely room too.
  const tallest = isLong ? 0.45 : body.isUncropped || isLifeSize ? 1.2 : share > 0.25 ? 0.8 : 0;
  const lean = furnishing(body, floor, ceiling);
  const isRoom = hasWalls && (isFlat || tallness < tallest) && lean > LEAST_LEAN;
  return isRoom ? ((isLifeSize ? 2 : 1) * share * lean) / tallness : 0;
}

/** Once up is known, a room needs no furniture. Only its size or its windows tell it from a box. */
export function isRoom(body: Body, floor: Sheet, ceiling: Sheet): boolean {
  if (!faces(body, floor, ceiling)) return false;
  const { tallness, isLifeSize, isFlat, hasWalls } = spaceBetween(body, floor, ceiling);
  const isLikely = body.isUncropped || isLifeSize || (isFlat && gapBetween(floor, ceiling) > 2.1);
  return (hasWalls && isLikely && tallness < 2.5) || asFloor(body, floor, ceiling) > 0;
}

/** What rises from a sheet: how much of the surface, and what shares of that lie where. */
function thingsOn({ surface }: Body, ground: Sheet, top: number) {
  const { positions, normals, count } = surface;
  const { centre, normal, across } = ground;
  const [length, width] = sidesOf(ground);
  const [heights, facing] = [heightsOver(positions, ground), along(normals, normal)];
  const [xs, ys] = [vec3.cross(vector(), across, normal) as Vec3, across].map((axis) =>
    heightsOver(positions, { centre, normal: axis }),
  );
  const clear = Math.min(ground.thickness, 4 * ground.spreads[2] + width / 100);
  const raised = new Uint32Array(count).map((_, i) => i).filter((i) => heights[i] > clear);
  const partWhere = (passes: (i: number) => boolean): number =>
    raised.filter(passes).length / raised.length;
  const spreadOf = (values: Float32Array): number => {
    const own = Float32Array.from(raised, (i) => values[i]);
    return quantile(own, 0.95) - quantile(own, 0.05);
  };
  return {
    members: raised,
    share: raised.length / count,
    isSlender: top > 1.2 * Math.max(spreadOf(xs), spreadOf(ys)),
    inner: partWhere((i) => Math.abs(xs[i]) < 0.36 * length && Math.abs(ys[i]) < 0.36 * width),
    tops: partWhere((i) => heights[i] > 2 * clear && Math.abs(facing[i]) > 0.7),
    foot: partWhere((i) => heights[i] > 0.85 * top && Math.abs(facing[i]) > 0.9),
  };
}

/** Open ground is wide for what stands on it, and has nothing beneath it. */
export function asGround(body: Body, ground: Sheet, opposite: Sheet): number {
  const [length, width] = sidesOf(ground);
  const heights = heightsOver(body.detail.positions, ground);
  const [bottom, middle, top] = [0.02, 0.5, 0.98].map((share) => quantile(heights, share));
  if (top < -3 * bottom || middle > width / 2) return 0;
  const mayBeCeiling = opposite.share > LEAST_SHEET && liesUnder(body, opposite, ground);
  if (mayBeCeiling && furnishing(body, ground, opposite) < -0.3) return 0;
  // Of two open sheets, the smaller is a roof.
  if (opposite.share > ground.share && gapBetween(ground, opposite) > 2 * ground.thickness)
    return 0;
  if (body.sky && vec3.angle(body.sky, ground.normal) > radians(60)) return 0;

  const things = thingsOn(body, ground, top);
  const isLarge = length > PLACE_WIDTH;
  // Less than this is a relief, a wall with something hung on it, or a house front.
  const leastTop = width > LANDSCAPE_WIDTH ? 0.04 : body.isUncropped || isLarge ? 0.15 : 0.3;
  if (top < (things.isSlender ? 0.04 : leastTop) * width) return 0;
  // A table is also a sheet with things on one side, but those are at its rim, end in a foot, or
  // were cut off at the floor.
  const isLaden =
    things.share > 0.003 &&
    things.inner > (isLarge ? 0.03 : 0.6) &&
    things.tops > 0.02 &&
    things.foot < 0.4;
  // Nor is the base of a solid, with the rest of it over the whole of that.
  if (!body.isUncropped && (ground.share < 0.2 || !isLaden || liesUnder(body, ground, things)))
    return 0;
  // What there is to see lies near the ground, and not along a wall.
  return 3 * ground.share * shareOf(heights, (height) => height < width / 8);
}

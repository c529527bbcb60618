// Which way is up, by a scan's own ground.
import { vec3 } from 'gl-matrix';
import { radians, vector, type Vec3 } from '../../core/geometry.ts';
import { mapAxes } from '../positions.ts';
import { asFloor, asGround, faces, LEAST_SHEET, plumbShare } from './evidence.ts';
import {
  bodyOf,
  lowestSheet,
  mainAxesOf,
  plumbed,
  ROUGH,
  roughnessOf,
  type Body,
  type Sheet,
} from './sheets.ts';
import { LEAST_SURFELS, type Surfels } from './surfels.ts';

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
    const isCovered = faces(body, sheet, opposite);
    return { sheet, isCovered, score: (isCovered ? asFloor : asGround)(body, sheet, opposite) };
  });
}

/** On a hillside, the line in which two walls meet is a better up than the ground's normal. */
function upright(body: Body, ground: Sheet, axes: readonly Vec3[]): Vec3 {
  const normal = plumbed(body, ground);
  const walls = axes.filter((axis) => Math.abs(vec3.dot(axis, normal)) < 0.5);
  if (walls.length < 2) return normal;
  const corner = vec3.normalize(vector(), vec3.cross(vector(), walls[0], walls[1])) as Vec3;
  const cos = vec3.dot(corner, normal);
  const isBetter =
    Math.abs(cos) > 0.85 && plumbShare(body, corner) > 1.5 * plumbShare(body, normal);
  return isBetter ? mapAxes((k) => Math.sign(cos) * corner[k]) : normal;
}

/** A scanner that knows gravity lines it up with an axis. Is the ground's tilt only a slope? */
function isSlope(body: Body, ground: Sheet, normal: Vec3, axis: Vec3, isAssumed: boolean) {
  const tilt = vec3.angle(normal, axis);
  const isRough = roughnessOf(ground) > ROUGH;
  if (tilt < radians(isRough ? 6 : isAssumed ? 4 : 2)) return true;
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
  const axes = mainAxesOf(body.surface, 3);
  const candidates = axes.flatMap((axis) => candidatesAlong(body, axis));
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
  const normal = upright(body, best.sheet, axes);
  if (isSlope(body, best.sheet, normal, assumed, true)) return undefined;
  const axis = nearestAxis(normal);
  return isSlope(body, best.sheet, normal, axis, false) ? axis : normal;
}

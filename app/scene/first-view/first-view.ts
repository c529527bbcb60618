// The camera that a scene opens with.
import { vec3 } from 'gl-matrix';
import type { Pose } from '../../core/camera.ts';
import {
  radians,
  turnAbout,
  vector,
  type Size,
  type Transform,
  type Vec3,
} from '../../core/geometry.ts';
import { State, type SceneObject } from '../../core/view.ts';
import { isShownBy, type Keeps } from '../cut.ts';
import { quantile } from '../positions.ts';
import type { SpatialScene } from '../scene.ts';
import {
  defaultDirection,
  findSubject,
  framePose,
  placedSubject,
  shownParts,
  subjectOfPart,
  type Shown,
  type Subject,
} from '../subject.ts';
import { inverseOf, transformDirection, transformPoint } from '../transform.ts';
import { eyeHeightFor, findSite, type Ball, type Site } from './site.ts';
import { along, distancesFrom, surfelsOf, type Scan, type Surfels } from './surfels.ts';

export interface FirstView {
  /** `whole` is for a cut-out, and for whatever is no scan. */
  readonly kind: 'whole' | 'object' | 'place';
  /** Whether the pose is that of the trainer's first camera. */
  readonly isPhotograph?: boolean;
  /** For a place: whether it has a ceiling. */
  readonly isIndoors?: boolean;
  readonly pose: Pose;
  /** What was framed. For a view from within, that is everything. */
  readonly subject: Subject;
  /** A point on its ground, or under its lowest part, and a person's eye height in its units. */
  readonly ground: { readonly point: Vec3; readonly eyeHeight: number };
}

type Standing = Pick<Pose, 'up'> & Partial<Pick<Pose, 'fov'>>;

const PLACE_FOV = 60;
/** People look a little down as they walk. */
const DIP = Math.tan(radians(5));
/** In eye heights. The near plane is a tenth of the way to the target. */
const FARTHEST_TARGET = 2.5;

const plus = (a: Vec3, b: Vec3, times = 1): Vec3 => vec3.scaleAndAdd(vector(), a, b, times) as Vec3;

/** What is in the ball, and the legs that it stands on, but not the ground. */
function standingIn({ positions }: Scan, { centre, radius }: Ball, { floor }: Site): Keeps {
  const offset = vector();
  const height = floor ? vec3.dot(plus(centre, floor.centre, -1), floor.normal) : 0;
  return (index) => {
    for (let k = 0; k < 3; k++) offset[k] = positions[3 * index + k] - centre[k];
    if (!floor) return vec3.length(offset) < radius;
    const below = Math.max(-vec3.dot(offset, floor.normal), 0);
    const squared = vec3.squaredLength(offset) - (height < 2 * radius ? below * below : 0);
    return squared < radius * radius && height - below > floor.thickness / 4;
  };
}

/** The share of the ball that its surroundings would hide from `eye`. */
function hiddenFrom({ positions, areas }: Surfels, { centre, radius }: Ball, eye: Vec3): number {
  const distance = vec3.distance(eye, centre);
  const way = vec3.normalize(vector(), plus(centre, eye, -1)) as Vec3;
  const [depths, start] = [along(positions, way), vec3.dot(eye, way)];
  const slope = radius / distance;
  const depth = distancesFrom(positions, eye).reduce((sum, away, i) => {
    const ahead = depths[i] - start;
    const isBetween = ahead > 0 && ahead < distance - radius && away < ahead * Math.hypot(1, slope);
    return isBetween ? sum + areas[i] / (2 * Math.PI * (slope * away) ** 2) : sum;
  }, 0);
  return 1 - Math.exp(-depth);
}

/** From the usual side, unless a wall or a hedge is in the way there. */
function clearestPose(
  subject: Subject,
  size: Size,
  given: Standing,
  hidden: (eye: Vec3) => number,
) {
  const up = vec3.normalize(vector(), given.up) as Vec3;
  const usual = defaultDirection(subject, up);
  const { eye, target } = framePose(subject, size, given, usual);
  const distance = vec3.distance(eye, target);
  const tried = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6].map((twelfths) => {
    const direction = turnAbout(usual, up, (twelfths * Math.PI) / 6);
    const cost = hidden(plus(target, direction, distance)) + Math.abs(twelfths) / 50;
    return { direction, cost };
  });
  return framePose(
    subject,
    size,
    given,
    tried.reduce((a, b) => (a.cost <= b.cost ? a : b)).direction,
  );
}

/** The trainer's first camera, held level. */
function photographed(
  camera: Pose,
  transform: Transform,
  { up, fov = camera.fov }: Standing,
): Pose {
  const [eye, target] = [camera.eye, camera.target].map((each) => transformPoint(transform, each));
  const isPlumb = Math.sin(vec3.angle(plus(target, eye, -1), up)) < 0.01;
  // A drone looks straight down, where a picture has no up unless it leans a little.
  const lean = isPlumb ? vec3.distance(eye, target) / 50 : 0;
  return { eye, target: plus(target, transformDirection(transform, camera.up), lean), up, fov };
}

function standingAt({ point, eyeHeight }: FirstView['ground'], sight: Vec3, { up, fov }: Standing) {
  const top = vec3.normalize(vector(), up) as Vec3;
  const reach = Math.min(vec3.length(sight), FARTHEST_TARGET * eyeHeight);
  const eye = plus(point, top, eyeHeight);
  const target = plus(plus(eye, sight, reach / vec3.length(sight)), top, -DIP * reach);
  return { eye, target, up, fov: fov ?? PLACE_FOV };
}

/** Only what differs from a view of the whole. */
function viewOfScan(
  scan: Scan,
  object: SceneObject,
  whole: Subject,
  size: Size,
  given: Standing,
): Partial<FirstView> {
  const { transform } = object;
  const back = inverseOf(transform);
  const isShown = isShownBy(object, scan, {});
  const surfels = surfelsOf(scan, isShown);
  const top = vec3.normalize(vector(), transformDirection(back, given.up)) as Vec3;
  const site = findSite(surfels, top);
  if (!site) return {};
  const { standpoint, floor, isIndoors, object: ball } = site;
  const ground = floor && {
    point: transformPoint(transform, plus(scan.origin, standpoint?.feet ?? floor.centre)),
    eyeHeight: site.eyeHeight * transform.scale,
  };
  if (standpoint && ground) {
    const sight = plus(vector(), transformDirection(transform, standpoint.sight), transform.scale);
    return { kind: 'place', isIndoors, pose: standingAt(ground, sight, given), ground };
  }
  if (!ball) return { ground };
  const isObject = standingIn(scan, ball, site);
  const own = subjectOfPart(scan, (index) => isShown(index) && isObject(index));
  const subject = placedSubject([{ subject: own, transform }], whole);
  const hidden = (eye: Vec3): number =>
    hiddenFrom(surfels, ball, plus(transformPoint(back, eye), scan.origin, -1));
  return { kind: 'object', subject, pose: clearestPose(subject, size, given, hidden), ground };
}

/** What has no ground of its own stands on its lowest part. */
function groundUnder({ centre, points, radius, trim }: Subject, up: Vec3): FirstView['ground'] {
  const top = vec3.normalize(vector(), up) as Vec3;
  const lowest = quantile(
    points.map((point) => vec3.dot(point, top)),
    trim,
  );
  return { point: plus(centre, top, lowest), eyeHeight: eyeHeightFor(radius) };
}

/** Of what is shown. Among several files, the first decides if it is a place. A crop is seen whole. */
export function firstView(
  scene: SpatialScene,
  { objects, cut: { crop } = {} }: Shown,
  size: Size,
  { up, fov }: Partial<Standing> = {},
  whole = findSubject(scene, objects),
): FirstView {
  const subject = crop ? findSubject(scene, objects, crop) : whole;
  const given = { up: up ?? subject.up, fov };
  const [{ part, object }, ...others] = shownParts(scene, objects);
  const found = 'count' in part ? viewOfScan(part, object, subject, size, given) : {};
  const { ground = groundUnder(found.subject ?? subject, given.up), kind = 'whole' } = found;
  const isAmongOthers = kind !== 'place' && others.length > 0;
  if (!crop && !isAmongOthers) {
    // Its photographs may show what has since been deleted.
    const isAsTrained = kind !== 'whole' || !object.states?.some((state) => state & State.DELETED);
    const camera = isAsTrained && part.firstCamera;
    const pose = camera ? photographed(camera, object.transform, given) : found.pose;
    if (pose) return { subject, ...found, kind, pose, ground, isPhotograph: !!camera };
  }
  return { kind: 'whole', subject, pose: framePose(subject, size, given), ground };
}

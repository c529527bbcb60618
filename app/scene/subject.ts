// Finds what a scene is of, and a camera that shows it.
import { mat3, vec3 } from 'gl-matrix';
import { lookAt, type PerspectiveCamera, type Pose } from '../core/camera.ts';
import {
  radians,
  vector,
  type Box,
  type Size,
  type Transform,
  type Vec3,
} from '../core/geometry.ts';
import type { SceneObject, View } from '../core/view.ts';
import { frontOf, type Axes } from './axes.ts';
import { isShownBy, type Keeps } from './cut.ts';
import { objectsOf, partsOf } from './group.ts';
import { shownUp } from './placed.ts';
import { mapAxes, quantile, quantilePoint, samplePoints } from './positions.ts';
import type { GroupScene, SpatialScene } from './scene.ts';
import type { SplatScene } from './splats.ts';
import { isIdentity, levellingAngles, transformOf, transformPoint } from './transform.ts';

export interface Subject {
  readonly centre: Vec3;
  readonly radius: number;
  /** A sample of it, as offsets from the centre. */
  readonly points: readonly Vec3[];
  /** The share of those points that framing may leave out on each side. */
  readonly trim: number;
  /** How far it reaches past those points. */
  readonly margin: number;
  readonly axes: Axes;
  readonly up: Vec3;
}

/** As much of a view as says what is there to be seen. */
export type Shown = Partial<Pick<View, 'objects' | 'cut'>>;

export const DEFAULT_FOV = 50;

/** A scan's sky and strays lie many times farther from its middle than most of it does. */
const STRAY_FACTOR = 4;

const OUTWARDS: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [1, 1, 1],
  [1, 1, -1],
  [1, -1, 1],
  [-1, 1, 1],
];

/** A mesh has no strays, and a sample may miss the few corners of its largest part. */
function outermost(positions: Float32Array): Vec3[] {
  return OUTWARDS.flatMap(([x, y, z]) => {
    const ends = { least: Infinity, most: -Infinity, first: 0, last: 0 };
    for (let at = 0; at < positions.length; at += 3) {
      const along = x * positions[at] + y * positions[at + 1] + z * positions[at + 2];
      if (along < ends.least) [ends.least, ends.first] = [along, at];
      if (along > ends.most) [ends.most, ends.last] = [along, at];
    }
    return [ends.first, ends.last].map((at) => mapAxes((axis) => positions[at + axis] ?? 0));
  });
}

/** A few large splats reach well beyond their centres. */
const reachOf = ({ scales }: SplatScene, keeps?: Keeps): number =>
  3 *
  quantile(
    samplePoints(scales, keeps).map((each) => Math.max(...each)),
    0.5,
  );

type Part = GroupScene['parts'][number];

/** The parts that are not hidden, or all if there are none. */
export function shownParts(scene: SpatialScene, objects: readonly SceneObject[] = []) {
  const placed = objectsOf(scene);
  const all = (partsOf(scene) as Part[]).map((part, index) => ({
    part,
    object: objects[index] ?? placed[index],
  }));
  const shown = all.filter(({ object }) => !object.isHidden);
  return shown.length > 0 ? shown : all;
}

/** In the part's own coordinates. If `keeps` leaves nothing, it has no points. */
export function subjectOfPart(scene: Part, keeps?: Keeps): Subject {
  const isScan = scene.kind !== 'mesh';
  const sample = [
    ...samplePoints(scene.positions, keeps),
    ...(isScan ? [] : outermost(scene.positions)),
  ];
  const middle = quantilePoint(sample, 0.5);
  const distances = sample.map((point) => vec3.distance(point, middle));
  const limit = isScan ? STRAY_FACTOR * quantile(distances, 0.6) || Infinity : Infinity;
  const kept = sample.filter((_, i) => distances[i] <= limit);

  const trim = isScan ? 0.003 : 0;
  const [low, high] = [quantilePoint(kept, trim), quantilePoint(kept, 1 - trim)];
  const centre = mapAxes((axis) => (low[axis] + high[axis]) / 2);
  const points = kept.map((point) => mapAxes((axis) => point[axis] - centre[axis]));
  const splatReach = scene.kind === 'splats' ? reachOf(scene, keeps) : 0;
  const radius = vec3.distance(low, high) / 2 + splatReach || 1;
  return {
    centre: vec3.add(centre, centre, scene.origin) as Vec3,
    radius,
    points,
    trim,
    margin: splatReach / 2,
    axes: scene.axes,
    up: shownUp(scene),
  };
}

/** Each file has its own strays. Judged together, a large one would pass for a small one's. */
export function placedSubject(
  parts: readonly { subject: Subject; transform: Transform }[],
  { axes, up }: Pick<Subject, 'axes' | 'up'>,
): Subject {
  if (parts.length === 1 && isIdentity(parts[0].transform))
    return { ...parts[0].subject, axes, up };
  const all = parts.flatMap(({ subject: { centre, radius, points }, transform }) =>
    points
      .filter((point) => vec3.length(point) <= 1.001 * radius)
      .map((point) => transformPoint(transform, vec3.add(vector(), centre, point) as Vec3)),
  );
  const [low, high] = [quantilePoint(all, 0), quantilePoint(all, 1)];
  const centre = mapAxes((axis) => (low[axis] + high[axis]) / 2);
  const margin = Math.max(
    ...parts.map(({ subject, transform }) => subject.margin * transform.scale),
  );
  return {
    centre,
    radius: vec3.distance(low, high) / 2 + 2 * margin || 1,
    points: all.map((point) => mapAxes((axis) => point[axis] - centre[axis])),
    trim: 0,
    margin,
    axes,
    up,
  };
}

/** What `objects` hide or delete is left out, and what lies outside `crop`, unless that is all. */
export function findSubject(
  scene: SpatialScene,
  objects: readonly SceneObject[] = [],
  crop?: Box,
): Subject {
  const parts = shownParts(scene, objects);
  const subjectsOf = (isEdited: boolean) =>
    parts.map(({ part, object }) => {
      const isCut = isEdited && part.kind !== 'mesh' && (crop ?? object.states);
      const keeps = isCut ? isShownBy(object, part, { crop }) : undefined;
      return { subject: subjectOfPart(part, keeps), transform: object.transform };
    });
  const left = subjectsOf(true).filter(({ subject }) => subject.points.length > 0);
  const frame = { axes: scene.axes, up: shownUp(scene) };
  return placedSubject(left.length > 0 ? left : subjectsOf(false), frame);
}

/** Near enough for a close look; far enough to drop the splats that would smear over the lens. */
export const defaultNear = ({ radius }: Subject, { eye, target }: Pose): number =>
  Math.min(radius / 100, vec3.distance(eye, target) / 10);

/** The depths between which the subject lies. */
export function depthRangeOf(
  { centre, radius }: Subject,
  { eye, forward }: PerspectiveCamera,
  range: [number, number] = [0, 0],
): [number, number] {
  const middle = vec3.dot(centre, forward) - vec3.dot(eye, forward);
  range[0] = Math.max(middle - 0.7 * radius, 0);
  range[1] = Math.max(middle, 0) + 0.7 * radius;
  return range;
}

/** The ways to a scene's right, top and front, when it stands with this up. */
export function standingFrame(
  { axes }: Subject,
  up: Vec3,
): Record<'right' | 'top' | 'front', Vec3> {
  const top = vec3.normalize(vector(), up) as Vec3;
  // The side that is in front once the scene is stood upright, as a conversion may do.
  const levelling = transformOf({ rotate: levellingAngles(up, axes) }).turn;
  const roughlyFront = vec3.transformMat3(vector(), frontOf(axes), mat3.transpose([], levelling));
  const right = vec3.normalize(vector(), vec3.cross(vector(), top, roughlyFront)) as Vec3;
  return { right, top, front: vec3.cross(vector(), right, top) as Vec3 };
}

/** From the target towards the eye: the front of a scene with this up axis, from a little above. */
export function defaultDirection(subject: Subject, up: Vec3): Vec3 {
  const { points, radius } = subject;
  const { right, top, front } = standingFrame(subject, up);
  const heights = points.map((point) => vec3.dot(point, top));
  // Terrain shows little from low down.
  const isFlat = quantile(heights, 0.98) - quantile(heights, 0.02) < radius / 3;
  const [turn, lift] = [radians(25), radians(isFlat ? 40 : 18)];
  return mapAxes(
    (axis) =>
      Math.cos(lift) * (Math.cos(turn) * front[axis] + Math.sin(turn) * right[axis]) +
      Math.sin(lift) * top[axis],
  );
}

/** The share of the picture's width or height that a framed subject fills. */
const FILL = 0.88;

/** Fills in whatever `given` leaves out, so that the subject is upright and in the picture. */
export function framePose(
  subject: Subject,
  size: Size,
  given: Partial<Pose> = {},
  direction = defaultDirection(subject, given.up ?? subject.up),
): Pose {
  const { up = subject.up, fov = DEFAULT_FOV, target = subject.centre } = given;
  if (given.eye) return { eye: given.eye, target, up, fov };

  const { right, down, slopes } = lookAt({ eye: direction, target: vector(), up, fov }, size, 0);
  const { points, trim, margin } = subject;
  /** How far the points reach along an axis, seen by a frustum whose edges have this slope. */
  const fit = (axis: Vec3, slope: number) => {
    const reach = (sign: number): number =>
      margin +
      quantile(
        points.map((point) => sign * vec3.dot(point, axis) + slope * vec3.dot(point, direction)),
        1 - trim,
      );
    return { shift: (reach(1) - reach(-1)) / 2, distance: (reach(1) + reach(-1)) / (2 * slope) };
  };
  const distance = Math.max(
    fit(right, slopes.right * FILL).distance,
    fit(down, slopes.bottom * FILL).distance,
    (0.6 * subject.radius) / slopes.bottom,
  );
  /** The narrowest frustum that holds the points from that distance is the one that centres them. */
  const centringShift = (axis: Vec3, widest: number): number => {
    let [low, high] = [0, widest];
    for (let halving = 0; halving < 6; halving++) {
      const middle = (low + high) / 2;
      if (fit(axis, middle).distance > distance) low = middle;
      else high = middle;
    }
    return fit(axis, high).shift;
  };
  const [across, along] = [centringShift(right, slopes.right), centringShift(down, slopes.bottom)];
  const centred = given.target ?? mapAxes((k) => target[k] + across * right[k] + along * down[k]);
  return { eye: mapAxes((k) => centred[k] + distance * direction[k]), target: centred, up, fov };
}

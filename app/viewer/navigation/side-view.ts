// Orthographic views. The renderers know only perspective, so each is a very long lens far away.
import { vec3 } from 'gl-matrix';
import type { Pose } from '../../core/camera.ts';
import { degrees, radians, vector, type Size, type Vec3 } from '../../core/geometry.ts';
import type { FirstView } from '../../scene/first-view/first-view.ts';
import { mapAxes } from '../../scene/positions.ts';
import { framePose, standingFrame, type Subject } from '../../scene/subject.ts';

export const SIDES = ['top', 'front', 'right', 'bottom', 'back', 'left'] as const;
export type Side = (typeof SIDES)[number];

/** How far, at the picture's edge, the subject's nearest part may lie from its parallel place. */
const MOST_PARALLAX_PIXELS = 0.4;
/** In picture heights. Off the axes, floats misplace things by half a pixel from about here. */
const FARTHEST_ASKEW = 6000;
/** In radii: room before the subject for what framing left out of it. */
const CLEARANCE = 1.5;

/** In eye heights. */
const TREE_TOPS = 8;

const scaled = (way: Vec3, by: number): Vec3 => mapAxes((k) => way[k] * by + 0);

/** The way from the subject towards the eye, and the picture's up. */
export function directionsOf(side: Side, subject: Subject, up: Vec3): [back: Vec3, above: Vec3] {
  const { right, top, front } = standingFrame(subject, up);
  const index = SIDES.indexOf(side);
  const sign = index < 3 ? 1 : -1;
  return [scaled([top, front, right][index % 3], sign), index % 3 ? top : scaled(front, -sign)];
}

/** The height of what a pose shows, at its target. */
const heightShown = ({ eye, target, fov }: Pose): number =>
  2 * vec3.distance(eye, target) * Math.tan(radians(fov) / 2);

/** A place is cut open where the eye was, or its roof and its sky would be all that showed. */
export function cutFor(side: Side, { kind, isIndoors, ground }: FirstView, { eye, up }: Pose) {
  if (kind !== 'place') return undefined;
  const rise = side === 'top' && !isIndoors ? TREE_TOPS * ground.eyeHeight : 0;
  return vec3.scaleAndAdd(vector(), eye, up, rise / vec3.length(up)) as Vec3;
}

export class SideView {
  readonly back: Vec3;
  readonly above: Vec3;
  /** How far along `back` the scene is cut open. */
  private cutAt: number;

  constructor(
    readonly side: Side,
    readonly subject: Subject,
    up: Vec3,
    cutAt?: Vec3,
  ) {
    [this.back, this.above] = directionsOf(side, subject, up);
    const { centre, radius } = subject;
    this.cutAt = vec3.dot(cutAt ?? centre, this.back) + (cutAt ? 0 : CLEARANCE * radius);
  }

  cutDeeper(by: number): void {
    this.cutAt -= by;
  }

  /** An ordinary pose whose picture has, at its target, the size that shows the subject whole. */
  framing(size: Size, fov: number): Pick<Pose, 'eye' | 'target'> {
    const { back, above, subject } = this;
    const far = framePose(subject, size, { up: above, fov: 0.1 }, back);
    const distance = heightShown(far) / (2 * Math.tan(radians(fov) / 2));
    // An orbit takes over from here, and cannot look straight along its up.
    const lean = this.side === 'top' || this.side === 'bottom' ? -0.01 : 0;
    const way = vec3.normalize(vector(), vec3.scaleAndAdd(vector(), back, above, lean));
    return { target: far.target, eye: mapAxes((k) => far.target[k] + distance * way[k]) };
  }

  /** The camera that shows what `pose` does at its target, with all but no perspective. */
  lens(pose: Pose, { width, height }: Size): Pose & { near: number } {
    const { back, above, subject } = this;
    const { target } = pose;
    const [shown, level] = [heightShown(pose), vec3.dot(target, back)];
    const depth = Math.abs(vec3.dot(subject.centre, back) - level) + subject.radius;
    const wanted = (depth * Math.hypot(width, height)) / 2 / MOST_PARALLAX_PIXELS;
    const isAskew = !back.some((each) => Math.abs(each) > 1 - 1e-12);
    const distance = isAskew
      ? Math.max(Math.min(wanted, FARTHEST_ASKEW * shown), 10 * depth)
      : wanted;
    return {
      eye: mapAxes((k) => target[k] + distance * back[k]),
      target,
      up: above,
      fov: degrees(2 * Math.atan(shown / 2 / distance)),
      near: Math.max(distance + level - this.cutAt, distance / 2),
    };
  }
}

import { vec3 } from 'gl-matrix';
import { lookAt, type PerspectiveCamera, type Pose } from '../../core/camera.ts';
import { clamp, radians, turnAbout, vector, type Size, type Vec3 } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import { mapAxes } from '../../scene/positions.ts';
import type { ShotOptions } from '../../project/shot.ts';
import type { GridPlane } from '../../render/grid/grid.ts';
import {
  defaultNear,
  depthRangeOf,
  framePose,
  standingFrame,
  type Subject,
} from '../../scene/subject.ts';
import { between, EasedPose, unit } from './eased-pose.ts';
import type { Navigation } from './navigation.ts';
import { cutFor, SideView, type Side } from './side-view.ts';
import type { Surroundings } from './surroundings.ts';
import type { Pace } from './tween.ts';
import { Walker } from './walker.ts';

/** A drag of the picture's height turns by this much. */
const TURN_A_PICTURE = Math.PI;
const ZOOM_A_STEP = 0.87;
/** Straight along the up axis a camera has no right, so it stops just short. */
const LEAST_TILT = 0.01;

/** In eye heights: a brisk walk, and a notch of the wheel. */
const WALK_A_SECOND = 1.25;
const WALK_A_STEP = 0.35;

const LARGEST_CORRECTION = radians(60);

const AXES: readonly Vec3[] = [
  [0, 0, 1],
  [0, 0, -1],
  [0, 1, 0],
  [0, -1, 0],
  [1, 0, 0],
  [-1, 0, 0],
];

/** The camera of a three-dimensional scene. It orbits a target, walks, or shows one side flat on. */
export class Orbit extends EasedPose implements Navigation {
  isWalking: boolean;
  /** A factor on the speed that suits the scene. */
  speed = 1;
  showsGrid = false;
  private walker?: Walker;
  private flat?: { view: SideView; before: Pose; wasWalking: boolean };
  private readonly cameras: [PerspectiveCamera];

  constructor(
    public subject: Subject,
    goal: Pose,
    private readonly near?: number,
    private readonly surroundings?: Surroundings,
  ) {
    super(goal);
    this.isWalking = surroundings?.first?.kind === 'place';
    this.cameras = [lookAt(goal, { width: 1, height: 1 }, 1)];
  }

  /** Set while the view is orthographic. */
  get side(): Side | undefined {
    return this.flat?.view.side;
  }

  /** The plane of the grid: the ground, or in a view from the side, the one that faces the eye. */
  gridPlane(size: Size): GridPlane {
    const { up } = this.goal;
    const { right, front, top } = standingFrame(this.subject, up);
    const point = this.surroundings?.firstFor(up, size).ground.point ?? this.subject.centre;
    const { back, above } = this.flat?.view ?? { back: top, above: front };
    const isLevel = Math.abs(vec3.dot(back, top)) > 0.5;
    const across = isLevel ? right : (vec3.cross(vector(), above, back) as Vec3);
    return { point, axes: [across, above], focus: this.pose.target };
  }

  /** A new target alone is something to orbit about. */
  goTo(changes: Partial<Pose>, pace?: Pace): void {
    const { eye, target, up } = changes;
    if (this.flat && target && !eye) {
      const [by, { back }] = [between(this.goal.target, target), this.flat.view];
      return this.shift(vec3.scaleAndAdd(by, by, back, -vec3.dot(by, back)) as Vec3, pace);
    }
    if (eye ?? up) this.flat = this.walker = undefined;
    // A photograph's camera may be tilted, and its floor would then be a slope.
    if ((target && !eye) || (up && vec3.angle(up, this.goal.up) > 1e-3)) this.isWalking = false;
    this.move(changes, pace);
  }

  walk(isWalking: boolean, size: Size): void {
    if (isWalking === this.isWalking || !this.surroundings) return;
    this.showSide(undefined, size);
    this.isWalking = isWalking;
    if (!isWalking) return;
    const { point } = this.surroundings.firstFor(this.goal.up, size).ground;
    this.move(this.walkerFor(this.surroundings, size).standing(this.goal, point), 'travel');
  }

  /** With no side, it goes back to where it was before. */
  showSide(side: Side | undefined, size: Size): void {
    const { flat, goal } = this;
    const { before = goal, wasWalking = this.isWalking } = flat ?? {};
    this.flat = this.walker = undefined;
    this.isWalking = wasWalking && !side;
    if (!side) return flat && this.jumpTo(before);
    const first = this.surroundings?.survey({ up: goal.up }, size);
    const subject = first?.subject ?? this.subject;
    const cutAt = first && cutFor(side, first, wasWalking ? before : first.pose);
    this.flat = { view: new SideView(side, subject, goal.up, cutAt), before, wasWalking };
    this.jumpTo(this.flat.view.framing(size, goal.fov));
    this.framedFor = size;
  }

  drag(dx: number, dy: number, kind: 'orbit' | 'pan' | 'look', size: Size): void {
    const { eye, target, fov } = this.goal;
    const { right, down } = lookAt(this.lensFor(this.goal, size), size, 0);
    // On foot, a drag takes hold of the picture, as it does in a panorama.
    if (this.isWalking && kind === 'orbit') return this.drag(-dx, -dy, 'look', size);
    if (this.isWalking && kind === 'pan')
      return this.stroll((-3 * dx) / size.height, 0, (3 * dy) / size.height, size);
    if (kind === 'pan') {
      const unitsAPixel =
        (2 * vec3.distance(eye, target) * Math.tan(radians(fov) / 2)) / size.height;
      return this.shift(mapAxes((k) => -unitsAPixel * (dx * right[k] + dy * down[k])));
    }
    const up = unit(this.goal.up);
    const rate = (kind === 'look' ? radians(fov) : TURN_A_PICTURE) / size.height;
    const back = between(target, eye);
    const tilt = vec3.angle(back, up);
    turnAbout(back, right, clamp(tilt - dy * rate, LEAST_TILT, Math.PI - LEAST_TILT) - tilt, back);
    turnAbout(back, up, -dx * rate, back);
    this.flat = undefined;
    this.move(
      kind === 'look'
        ? { target: between(back, eye) }
        : { eye: mapAxes((k) => target[k] + back[k]) },
    );
  }

  zoom(steps: number, _x: number, _y: number, size: Size): void {
    if (this.isWalking) return this.stroll(0, 0, steps * WALK_A_STEP * this.speed, size);
    const { eye, target } = this.goal;
    const distance = vec3.distance(eye, target);
    const { radius } = this.subject;
    const factor =
      clamp(
        distance * ZOOM_A_STEP ** steps,
        Math.min(distance, radius / 1e4),
        Math.max(distance, radius * 1e3),
      ) / distance;
    this.move({ eye: vec3.lerp(vector(), target, eye, factor) as Vec3 });
  }

  fly(rightwards: number, upwards: number, forwards: number, size: Size): void {
    const pace = WALK_A_SECOND * this.speed;
    if (this.isWalking)
      return this.stroll(pace * rightwards, (pace * upwards) / 2, pace * forwards, size);
    const lens = this.lensFor(this.goal, size);
    const { right, forward } = lookAt(lens, size, 0);
    const up = unit(lens.up);
    const first = this.surroundings?.first;
    const least =
      first?.kind === 'place' ? first.ground.eyeHeight : (first ?? this).subject.radius / 20;
    const speed = this.speed * Math.max(0.6 * this.distance, least);
    // Flat on, going forwards would show nothing new.
    this.flat?.view.cutDeeper((speed * forwards) / 8);
    if (this.flat) forwards = 0;
    this.shift(
      mapAxes((k) => speed * (rightwards * right[k] + upwards * up[k] + forwards * forward[k])),
    );
  }

  /** What is seen from outside is framed from the side that it is seen from. */
  frame(size: Size): void {
    if (this.side) return this.showSide(this.side, size);
    const { up, fov } = this.goal;
    const first = this.surroundings?.survey({ up, fov }, size);
    this.isWalking = first?.kind === 'place';
    if (first && (this.isWalking || first.isPhotograph)) return this.goTo(first.pose, 'travel');
    this.fit(size);
  }

  refit(size: Size): void {
    const { flat, isWalking, surroundings } = this;
    if (flat) this.move(flat.view.framing(size, this.goal.fov), 'travel');
    else if (!isWalking && !surroundings?.first?.isPhotograph) this.fit(size);
    this.framedFor = size;
  }

  /** First upside down, which is the usual fault, and then each of the rest. */
  axisAfter(up: Vec3): Vec3 {
    const own = this.subject.up;
    const others = AXES.filter((axis) => Math.abs(vec3.dot(axis, own)) < 0.999);
    const order = [own, vec3.negate(vector(), own) as Vec3, ...others];
    const nearness = order.map((axis) => vec3.dot(axis, up));
    return order[(nearness.indexOf(Math.max(...nearness)) + 1) % order.length];
  }

  /** A small correction keeps the camera. A large one frames the subject afresh. */
  standOn(up: Vec3, size: Size): void {
    if (vec3.angle(up, this.goal.up) < LARGEST_CORRECTION) return this.goTo({ up }, 'travel');
    const given = { up, fov: this.goal.fov };
    const first = this.surroundings?.survey(given, size);
    this.isWalking = first?.kind === 'place';
    this.flat = this.walker = undefined;
    // No path between opposite ups is better than another.
    this.jumpTo(first?.pose ?? framePose(this.subject, size, given));
    this.framedFor = size;
  }

  aim(view: View, size: Size): void {
    const { pose, subject, cameras } = this;
    const lens = this.flat?.view.lens(pose, size);
    lookAt(lens ?? pose, size, lens?.near ?? this.near ?? defaultNear(subject, pose), cameras[0]);
    depthRangeOf(subject, cameras[0], view.depthRange);
    view.cameras = cameras;
  }

  options(size: Size): ShotOptions {
    return { near: this.near, ...this.lensFor(this.goal, size) };
  }

  private lensFor(pose: Pose, size: Size): Pose {
    return this.flat?.view.lens(pose, size) ?? pose;
  }

  private fit(size: Size): void {
    const { eye, target, up, fov } = this.goal;
    const { subject } = this.surroundings?.first ?? this;
    this.move(framePose(subject, size, { up, fov }, unit(between(target, eye))), 'travel');
    this.framedFor = size;
  }

  private walkerFor(surroundings: Surroundings, size: Size): Walker {
    const { eye, up } = this.goal;
    const ground = surroundings.groundFor(up, size);
    if (this.walker?.ground !== ground) this.walker = new Walker(ground, eye);
    return this.walker;
  }

  /** In eye heights. */
  private stroll(rightwards: number, upwards: number, forwards: number, size: Size): void {
    if (!this.surroundings) return;
    const { right } = lookAt(this.goal, size, 0);
    const walker = this.walkerFor(this.surroundings, size);
    this.shift(walker.step(this.goal.eye, right, [rightwards, upwards, forwards]));
  }
}

import { vec3 } from 'gl-matrix';
import { lookAt, type PerspectiveCamera, type Pose } from '../../core/camera.ts';
import { clamp, radians, turnAbout, vector, type Size, type Vec3 } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import { mapAxes } from '../../scene/positions.ts';
import type { ShotOptions } from '../../project/shot.ts';
import { defaultNear, depthRangeOf, framePose, type Subject } from '../../scene/subject.ts';
import type { Navigation } from './navigation.ts';
import { Tween, type Pace } from './tween.ts';

/** A drag of the picture's height turns by this much. */
const TURN_A_PICTURE = Math.PI;
const ZOOM_A_STEP = 0.87;
/** Straight along the up axis a camera has no right, so it stops just short. */
const LEAST_TILT = 0.01;

const LARGEST_CORRECTION = radians(60);

const AXES: readonly Vec3[] = [
  [0, 0, 1],
  [0, 0, -1],
  [0, 1, 0],
  [0, -1, 0],
  [1, 0, 0],
  [-1, 0, 0],
];

const unit = (way: Vec3): Vec3 => vec3.normalize(vector(), way) as Vec3;
const between = (from: Vec3, to: Vec3): Vec3 => vec3.subtract(vector(), to, from) as Vec3;

/** Direction and distance ease apart, so that the eye goes round the target and not through it. */
function packed({ eye, target, up, fov }: Pose): number[] {
  return [
    ...target,
    ...unit(between(target, eye)),
    ...unit(up),
    Math.log(vec3.distance(eye, target)),
    fov,
  ];
}

export class Orbit implements Navigation {
  /** Where the camera is now. */
  readonly pose: Pose;
  framedFor?: Size;
  private readonly tween: Tween;
  private readonly cameras: [PerspectiveCamera];

  constructor(
    public subject: Subject,
    /** Where it is going. */
    public goal: Pose,
    private readonly near?: number,
  ) {
    this.pose = structuredClone(goal);
    this.tween = new Tween(packed(goal));
    this.cameras = [lookAt(goal, { width: 1, height: 1 }, 1)];
  }

  get distance(): number {
    return vec3.distance(this.pose.eye, this.pose.target);
  }

  goTo(changes: Partial<Pose>, pace?: Pace): void {
    this.framedFor = undefined;
    this.goal = { ...this.goal, ...changes };
    this.tween.goTo(packed(this.goal), pace);
  }

  drag(dx: number, dy: number, kind: 'orbit' | 'pan' | 'look', size: Size): void {
    const { eye, target, fov } = this.goal;
    const { right, down } = lookAt(this.goal, size, 0);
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
    this.goTo(
      kind === 'look'
        ? { target: between(back, eye) }
        : { eye: mapAxes((k) => target[k] + back[k]) },
    );
  }

  zoom(steps: number): void {
    const { eye, target } = this.goal;
    const distance = vec3.distance(eye, target);
    const { radius } = this.subject;
    const factor =
      clamp(
        distance * ZOOM_A_STEP ** steps,
        Math.min(distance, radius / 1e4),
        Math.max(distance, radius * 1e3),
      ) / distance;
    this.goTo({ eye: vec3.lerp(vector(), target, eye, factor) as Vec3 });
  }

  fly(rightwards: number, upwards: number, forwards: number, size: Size): void {
    const { right, forward } = lookAt(this.goal, size, 0);
    const up = unit(this.goal.up);
    const speed = Math.max(0.6 * this.distance, this.subject.radius / 20);
    this.shift(
      mapAxes((k) => speed * (rightwards * right[k] + upwards * up[k] + forwards * forward[k])),
    );
  }

  frame(size: Size): void {
    const { eye, target, up, fov } = this.goal;
    this.goTo(framePose(this.subject, size, { up, fov }, unit(between(target, eye))), 'travel');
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
    this.goTo(framePose(this.subject, size, { up, fov: this.goal.fov }));
    // No path between opposite ups is better than another.
    this.tween.now.splice(0, Infinity, ...this.tween.goal);
    this.goTo({});
    this.framedFor = size;
  }

  advance(seconds: number): boolean {
    if (!this.tween.advance(seconds)) return false;
    const { pose, goal } = this;
    const { now, isMoving } = this.tween;
    const reach = Math.exp(now[9]) / Math.hypot(now[3], now[4], now[5]);
    for (let k = 0; k < 3; k++) {
      pose.target[k] = now[k];
      pose.eye[k] = isMoving ? now[k] + reach * now[3 + k] : goal.eye[k];
      pose.up[k] = now[6 + k];
    }
    pose.fov = now[10];
    return true;
  }

  aim(view: View, size: Size): void {
    const { pose, subject, cameras } = this;
    lookAt(pose, size, this.near ?? defaultNear(subject, pose), cameras[0]);
    depthRangeOf(subject, cameras[0], view.depthRange);
    view.cameras = cameras;
  }

  options(): ShotOptions {
    return { ...this.goal, near: this.near };
  }

  private shift(by: Vec3): void {
    const { eye, target } = this.goal;
    this.goTo({ eye: mapAxes((k) => eye[k] + by[k]), target: mapAxes((k) => target[k] + by[k]) });
  }
}

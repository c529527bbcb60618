import { vec3 } from 'gl-matrix';
import type { Pose } from '../../core/camera.ts';
import { vector, type Size, type Vec3 } from '../../core/geometry.ts';
import { mapAxes } from '../../scene/positions.ts';
import { Tween, type Pace } from './tween.ts';

export const unit = (way: Vec3): Vec3 => vec3.normalize(vector(), way) as Vec3;
export const between = (from: Vec3, to: Vec3): Vec3 => vec3.subtract(vector(), to, from) as Vec3;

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

/** A pose that eases to wherever it is sent. */
export class EasedPose {
  /** Where the camera is now. */
  readonly pose: Pose;
  framedFor?: Size;
  private readonly tween: Tween;

  constructor(
    /** Where it is going. */
    public goal: Pose,
  ) {
    this.pose = structuredClone(goal);
    this.tween = new Tween(packed(goal));
  }

  get distance(): number {
    return vec3.distance(this.pose.eye, this.pose.target);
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

  protected move(changes: Partial<Pose>, pace?: Pace): void {
    this.framedFor = undefined;
    this.goal = { ...this.goal, ...changes };
    this.tween.goTo(packed(this.goal), pace);
  }

  protected jumpTo(changes: Partial<Pose>): void {
    this.move(changes);
    this.tween.skip();
  }

  protected shift(by: Vec3, pace?: Pace): void {
    const { eye, target } = this.goal;
    this.move(
      { eye: mapAxes((k) => eye[k] + by[k]), target: mapAxes((k) => target[k] + by[k]) },
      pace,
    );
  }
}

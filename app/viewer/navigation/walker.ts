// Carries a camera over the ground, at one height above it.
import { vec3 } from 'gl-matrix';
import type { Pose } from '../../core/camera.ts';
import { clamp, vector, type Vec3 } from '../../core/geometry.ts';
import type { Ground } from '../../scene/first-view/ground.ts';

/** All in eye heights. A stair can be climbed, and a seat cannot. */
const HIGHEST_STEP = 0.17;
const LOWEST_STEP = 0.25;
const DEEPEST_DROP = 1.5;
const HIGHEST_BANK = 0.8;
/** Shorter than a stair's tread, so that none is missed however long a frame takes. */
const STRIDE = 0.06;
const MOST_STRIDES = 200;
const LEAST_HEIGHT = 0.15;
/** From higher than this, the ground is not what the eye is standing on. */
const MOST_HEIGHT = 2.5;

const moved = (from: Vec3, way: Vec3, times: number): Vec3 =>
  vec3.scaleAndAdd(vector(), from, way, times) as Vec3;

export class Walker {
  /** Of the eye above the feet. */
  private height: number;

  /** It keeps the height at which `eye` is. */
  constructor(
    readonly ground: Ground,
    eye: Vec3,
  ) {
    this.height = this.heightOf(eye) ?? ground.eyeHeight;
  }

  /** How the eye moves, for a step in eye heights. Where there is no ground, it keeps its level. */
  step(eye: Vec3, right: Vec3, [rightwards, upwards, forwards]: Vec3): Vec3 {
    const { up, eyeHeight } = this.ground;
    const ahead = vec3.cross(vector(), up, right) as Vec3;
    const by = moved(moved(vector(), right, rightwards * eyeHeight), ahead, forwards * eyeHeight);
    const strides = Math.min(Math.ceil(vec3.length(by) / (STRIDE * eyeHeight)), MOST_STRIDES);
    let feet = moved(eye, up, -this.height);
    for (let stride = 0; stride < strides; stride++) {
      feet = moved(feet, by, 1 / strides);
      feet = moved(feet, up, this.riseAt(feet));
    }
    this.height = Math.max(this.height + upwards * eyeHeight, LEAST_HEIGHT * eyeHeight);
    return moved(moved(feet, up, this.height), eye, -1);
  }

  /** Upright at eye height, facing as `pose` does: where that is, or else at `fallback`. */
  standing({ eye, target }: Pose, fallback: Vec3): Pick<Pose, 'eye' | 'target'> {
    const { up, eyeHeight } = this.ground;
    const sight = moved(target, eye, -1);
    const ahead = vec3.normalize(vector(), moved(sight, up, -vec3.dot(sight, up))) as Vec3;
    const height = this.heightOf(eye);
    const feet = height === undefined ? fallback : moved(eye, up, -height);
    const standing = moved(feet, up, (this.height = eyeHeight));
    const reach = clamp(vec3.length(sight), eyeHeight, 2.5 * eyeHeight);
    return { eye: standing, target: moved(standing, ahead, reach) };
  }

  /** A scan has a mirror world under a shiny floor, so a fall or a scramble is the last resort. */
  private riseAt(feet: Vec3): number {
    const { ground } = this;
    const within = (down: number, up: number) =>
      ground.riseAt(feet, down * ground.eyeHeight, up * ground.eyeHeight);
    return (
      within(LOWEST_STEP, HIGHEST_STEP) ?? within(0, HIGHEST_BANK) ?? within(DEEPEST_DROP, 0) ?? 0
    );
  }

  private heightOf(eye: Vec3): number | undefined {
    const { ground } = this;
    const { eyeHeight } = ground;
    // A table under the eye is not the floor, so look first where the feet would be.
    const rise =
      ground.riseAt(eye, MOST_HEIGHT * eyeHeight, (HIGHEST_STEP - 1) * eyeHeight) ??
      ground.riseAt(eye, eyeHeight, -LEAST_HEIGHT * eyeHeight);
    return rise && -rise;
  }
}

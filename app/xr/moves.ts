// How hands move the scene. It stays upright through all of them, since a tilted floor sickens.
import { vec3 } from 'gl-matrix';
import { clamp, IDENTITY, radians, vector, type Transform, type Vec3 } from '../core/geometry.ts';
import { followedBy, transformPoint } from '../scene/transform.ts';

/** In the room. */
export interface Hand {
  position: Vec3;
  isGrabbing: boolean;
  /** Right and forward are positive. */
  stick: { readonly x: number; readonly y: number };
  wantsReset: boolean;
}

export const idleHand = (): Hand => ({
  position: vector(),
  isGrabbing: false,
  stick: { x: 0, y: 0 },
  wantsReset: false,
});

export interface Head {
  readonly position: Vec3;
  /** Radians to the left of the room's -Z. */
  readonly heading: number;
}

const METRES_A_SECOND = 1.5;
/** A stick at rest reads up to this. */
const DEAD_ZONE = 0.2;
/** Turning in steps sickens fewer people than turning smoothly. */
const TURN = { by: radians(30), past: 0.7, againBelow: 0.3 };
/** Hands that are closer say too little of a size or a direction. */
const LEAST_SPAN = 0.05;
const MOST_ZOOM = 1e4;

/** Turns left about the vertical and scales, such that `from` lands on `to`. */
function carrying(from: Vec3, to: Vec3, angle = 0, scale = 1): Transform {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const linear = { turn: [cos, 0, -sin, 0, 1, 0, sin, 0, cos], scale, shift: vector() };
  return { ...linear, shift: vec3.subtract(vector(), to, transformPoint(linear, from)) as Vec3 };
}

const pushed = (axis: number): number =>
  (Math.sign(axis) * Math.max(0, Math.abs(axis) - DEAD_ZONE)) / (1 - DEAD_ZONE);

function spanOf([left, right]: readonly Vec3[]) {
  const [x, y, z] = vec3.subtract(vector(), right, left);
  return {
    middle: vec3.lerp(vector(), left, right, 0.5) as Vec3,
    length: Math.max(Math.hypot(x, y, z), LEAST_SPAN),
    heading: Math.hypot(x, z) > LEAST_SPAN ? Math.atan2(-z, x) : undefined,
  };
}

export class Moves {
  /** From the room to the scene. */
  toScene = IDENTITY;
  private home = IDENTITY;
  /** Where each hand was in the last frame, if it had hold then. */
  private held: (Vec3 | undefined)[] = [];
  private hasTurned = false;

  /** Brings the scene before the user, wherever in the room they are. */
  reset(home: Transform, { position: [x, , z], heading }: Head): void {
    this.home = home;
    this.held = [];
    this.toScene = followedBy(carrying([x, 0, z], vector(), -heading), home);
  }

  advance(hands: readonly Hand[], head: Head, seconds: number): void {
    if (hands.some(({ wantsReset }) => wantsReset)) return this.reset(this.home, head);
    this.grab(hands);
    this.steer(hands, head, seconds);
  }

  /** `move` takes a place in the room to the one whose part of the scene it is to have. */
  private apply(move: Transform): void {
    this.toScene = followedBy(move, this.toScene);
  }

  private grab(hands: readonly Hand[]): void {
    const before = this.held;
    this.held = hands.map(({ isGrabbing, position }) => (isGrabbing ? position : undefined));
    const holding = [0, 1].filter((side) => before[side] && this.held[side]);
    const [then, now] = [before, this.held].map((all) => holding.map((side) => all[side]!));
    if (holding.length === 1) this.apply(carrying(now[0], then[0]));
    if (holding.length < 2) return;
    const [from, to] = [spanOf(now), spanOf(then)];
    const angle = from.heading === undefined ? 0 : (to.heading ?? from.heading) - from.heading;
    const zoom = this.toScene.scale / this.home.scale;
    const scale = clamp((zoom * to.length) / from.length, 1 / MOST_ZOOM, MOST_ZOOM) / zoom;
    this.apply(carrying(from.middle, to.middle, angle, scale));
  }

  private steer(
    [left, right]: readonly Hand[],
    { position, heading }: Head,
    seconds: number,
  ): void {
    const { x, y } = right.stick;
    // A thumb that means to turn is seldom quite level.
    const rise = Math.abs(y) > Math.abs(x) ? pushed(y) : 0;
    const [across, ahead] = [pushed(left.stick.x), pushed(left.stick.y)];
    if (across || ahead || rise) {
      const facing = carrying(vector(), vector(), heading, METRES_A_SECOND * seconds);
      this.apply({ ...IDENTITY, shift: transformPoint(facing, [across, rise, -ahead]) });
    }
    if (Math.abs(x) > TURN.past && !this.hasTurned)
      this.apply(carrying(position, position, -Math.sign(x) * TURN.by));
    this.hasTurned = Math.abs(x) > (this.hasTurned ? TURN.againBelow : TURN.past);
  }
}

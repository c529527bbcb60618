import { CAMERA_FOLLOW, CAMERA_TRAVEL } from '../../core/easing.ts';

const PACES = {
  follow: { seconds: 0.14, easing: CAMERA_FOLLOW },
  travel: { seconds: 0.5, easing: CAMERA_TRAVEL },
};

export type Pace = keyof typeof PACES;

/** A list of numbers that eases from where it is to its goal, and then is exactly there. */
export class Tween {
  readonly now: number[];
  private from: readonly number[];
  private elapsed = Infinity;
  private pace = PACES.follow;

  constructor(public goal: readonly number[]) {
    this.now = [...goal];
    this.from = goal;
  }

  get isMoving(): boolean {
    return this.elapsed < this.pace.seconds;
  }

  goTo(goal: readonly number[], pace: Pace = 'follow'): void {
    this.from = [...this.now];
    this.goal = goal;
    this.elapsed = 0;
    this.pace = PACES[pace];
  }

  /** Is at the goal from the next step on. */
  skip(): void {
    this.from = this.goal;
    this.elapsed = this.pace.seconds * (1 - 1e-9);
  }

  /** Returns whether it moved. */
  advance(seconds: number): boolean {
    if (!this.isMoving) return false;
    const { now, from, goal, pace } = this;
    this.elapsed += seconds;
    const left = this.isMoving ? 1 - pace.easing(this.elapsed / pace.seconds) : 0;
    for (let i = 0; i < now.length; i++) now[i] = goal[i] + (from[i] - goal[i]) * left;
    return true;
  }
}

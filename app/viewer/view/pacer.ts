// Keeps a slow device responsive: while the camera moves, it draws fewer pixels.
import type { Size } from '../../core/geometry.ts';
import { Slot } from '../../core/slot.ts';
import type { Renderer } from '../../gpu/renderer.ts';
import { createTarget, type Target } from '../../gpu/target.ts';

/** Around the 67 ms of 15 frames a second. They are far enough apart that a level settles. */
const TOO_SLOW_MS = 75;
const AMPLY_FAST_MS = 35;
/** Each level halves the pixels. */
const MOST_LEVELS = 3;

/** The level for the next moving frame, after one at `drawnAt` that took this long. */
export function nextLevel(level: number, drawnAt: number, milliseconds: number): number {
  if (milliseconds > TOO_SLOW_MS) return Math.min(Math.max(level, drawnAt + 1), MOST_LEVELS);
  if (milliseconds < AMPLY_FAST_MS) return Math.min(level, Math.max(drawnAt - 1, 0));
  return drawnAt;
}

export class Pacer {
  isEnabled = true;
  /** Of the last picture drawn. 0 is exact. */
  drawnAt = 0;
  private level = 0;
  private readonly draft: Slot<Target>;

  constructor(private readonly renderer: Renderer) {
    this.draft = new Slot(renderer.scope, 'draft');
  }

  targetFor(isMoving: boolean): Target {
    const { gpu, target } = this.renderer;
    this.drawnAt = isMoving && this.isEnabled ? this.level : 0;
    if (this.drawnAt === 0) return target;
    const shrink = (side: number): number => Math.ceil(side / Math.SQRT2 ** this.drawnAt);
    const size: Size = { width: shrink(target.size.width), height: shrink(target.size.height) };
    return this.draft.sized(size, (scope) => createTarget(gpu, scope, size, 1));
  }

  took(milliseconds: number): void {
    this.level = nextLevel(this.level, this.drawnAt, milliseconds);
  }
}

// Keeps a slow device responsive. While the camera moves, a renderer may draw merged splats, and
// this gives it as few pixels as suit those.
import type { Size } from '../core/geometry.ts';
import { Slot } from '../core/slot.ts';
import { defaultView, type View } from '../core/view.ts';
import { recordScene, type Drawable } from '../gpu/drawable.ts';
import type { Frame } from '../gpu/frame.ts';
import type { Renderer } from '../gpu/renderer.ts';
import { createTarget, type Target } from '../gpu/target.ts';

/** A device that has time to spare keeps up with a display of 60 Hz. */
const DRAFT_MS = 14;
/** One that has not may take this long. */
const PATIENCE_MS = 55;
/** They are far enough apart that a level settles. */
const TOO_SLOW_MS = 62;
const AMPLY_FAST_MS = 28;
/** The same, in splats a pixel. More pixels would only show how coarse the splats are. */
const TOO_SPARSE = 0.55;
const AMPLY_DENSE = 2.6 * TOO_SPARSE;
/** Each level halves the pixels, down to about these. */
const LEAST_PIXELS = 50_000;

/** The level for the next moving frame, after one at `level` that took this long. */
export function nextLevel(level: number, milliseconds: number, splatsAPixel = NaN): number {
  // Merged splats make up the time that pixels take, so time alone says nothing of the balance.
  const isStarved = splatsAPixel < TOO_SPARSE && milliseconds > 0.8 * PATIENCE_MS;
  if (isStarved || (Number.isNaN(splatsAPixel) && milliseconds > TOO_SLOW_MS)) return level + 1;
  const hasRoom = splatsAPixel > AMPLY_DENSE || milliseconds < AMPLY_FAST_MS;
  return hasRoom ? Math.max(level - 1, 0) : level;
}

export class Pacer {
  private level = 0;
  private readonly draft: Slot<Target>;
  private readonly view = defaultView([]);
  private readonly size = { width: 0, height: 0 };
  private target?: Target;

  constructor(private readonly renderer: Renderer) {
    this.draft = new Slot(renderer.scope, 'draft');
  }

  /** `sparesTarget` leaves the renderer's own free for an exact picture to be drawn in steps. */
  draw(
    frame: Frame,
    drawable: Drawable,
    given: View,
    mayMerge = true,
    sparesTarget = false,
  ): Target {
    const { view, size } = this;
    const { target } = this.renderer;
    const { width, height } = target.size;
    const most = Math.floor(Math.log2((width * height) / LEAST_PIXELS));
    this.level = Math.max(Math.min(this.level, most), 0);
    const scale = Math.SQRT1_2 ** this.level;
    size.width = Math.ceil(width * scale - 1e-6);
    size.height = Math.ceil(height * scale - 1e-6);
    this.target = this.level > 0 || sparesTarget ? this.draft.sized(size, this.create) : target;
    Object.assign(view, given);
    view.draftMs = mayMerge ? DRAFT_MS : undefined;
    view.patienceMs = PATIENCE_MS;
    view.draftScale = scale;
    recordScene(frame, drawable, view, this.target);
    this.target.isDraft ||= this.level > 0;
    return this.target;
  }

  /** With every pixel and no hurry, to be looked at while an exact picture waits for the disk. */
  drawFine(frame: Frame, drawable: Drawable, given: View): Target {
    const target = this.draft.sized(this.renderer.target.size, this.create);
    recordScene(frame, drawable, { ...given, draftMs: Infinity }, target);
    return target;
  }

  /** Of the last that `draw` recorded. */
  took(milliseconds: number): void {
    const { size, drawn, isCoarse } = this.target!;
    const density = isCoarse ? drawn / (size.width * size.height) : undefined;
    this.level = nextLevel(this.level, milliseconds, density);
  }

  private readonly create = (scope: Renderer['scope'], size: Size): Target =>
    createTarget(this.renderer.gpu, scope, size, 1);
}

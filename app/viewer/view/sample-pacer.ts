// Before the Pacer gives up pixels: while the picture moves, a slow device gives up samples.
import { defaultView, type View } from '../../core/view.ts';

/** About 30 frames a second. */
const TOO_SLOW_MS = 35;

export class SamplePacer {
  /** What the last picture was. Neither, if it wanted no samples. */
  isSmooth = false;
  isDraft = false;
  /** Of the last two smooth frames, since the first also compiles its shaders. */
  private readonly times = [0, 0];
  private readonly draft = defaultView([]);
  private timed?: View;

  /** A document's view is the same object every time. */
  viewFor(view: View, canMultisample: boolean, mayDraft: boolean): View {
    if (view !== this.timed) this.times.fill(0);
    this.timed = view;
    const wantsSamples = canMultisample && view.samples > 1 && view.mode === 'colour';
    this.isDraft = wantsSamples && mayDraft && Math.min(this.times[0], this.times[1]) > TOO_SLOW_MS;
    this.isSmooth = wantsSamples && !this.isDraft;
    if (!this.isDraft) return view;
    Object.assign(this.draft, view).samples = 1;
    return this.draft;
  }

  took(milliseconds: number): void {
    this.times[0] = this.times[1];
    this.times[1] = milliseconds;
  }
}

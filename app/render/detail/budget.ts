// How many clusters a draft may draw. It follows how long the device took over the last ones.
import { clamp } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import { FRAMES_IN_FLIGHT, type Frame, type TimeListener } from '../../gpu/frame.ts';
import type { Gpu } from '../../gpu/gpu.ts';

/** Fewer show nothing that can be told apart, and save little. */
const LEAST_CLUSTERS = 200;
const FIRST_ON_A_GPU = 10_000;
/** One slow frame, such as one that compiled a shader, must not throw the picture away. */
const MOST_CUT = 0.75;
const MOST_GAIN = 1.2;

export class Budget implements TimeListener {
  clusters: number;
  private readonly drafts = Array.from({ length: FRAMES_IN_FLIGHT }, () => ({
    drawn: 0,
    draftMs: 0,
    patienceMs: 0,
  }));

  constructor(
    { facts }: Gpu,
    /** Enough for a good picture. Only up to here is it worth being late. */
    private readonly ample: number,
    private readonly most: number,
  ) {
    this.clusters = Math.min(facts.isCpu ? ample : FIRST_ON_A_GPU, most);
  }

  /** Once a draft of this many clusters has been recorded. */
  spend(frame: Frame, { draftMs = 0, patienceMs = draftMs }: View, drawn: number): void {
    const draft = this.drafts[frame.slot];
    draft.drawn = drawn;
    draft.draftMs = draftMs;
    draft.patienceMs = patienceMs;
    // One that had little to draw says little of what more would cost.
    if (drawn > 0.7 * this.clusters) frame.whenTimed(this);
  }

  took(milliseconds: number, slot: number): void {
    const { drawn, draftMs, patienceMs } = this.drafts[slot];
    const rate = drawn / milliseconds;
    const wanted = Math.max(rate * draftMs, Math.min(rate * patienceMs, this.ample));
    const change = clamp((wanted / this.clusters) ** 0.7, MOST_CUT, MOST_GAIN);
    this.clusters = Math.min(Math.max(this.clusters * change, LEAST_CLUSTERS), this.most);
  }
}

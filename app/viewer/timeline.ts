import type { View } from '../core/view.ts';
import type { OpenedFiles } from '../formats/open-together.ts';
import { animationOf } from '../project/kinds/kinds.ts';
import { DEFAULT_FPS } from '../scene/sequence.ts';

/** The clock of a scene that changes with time. */
export class Timeline {
  /** In seconds. 0 for a still scene. */
  duration: number;
  /** It runs on past the duration, since a map's tiles each loop at their own length. */
  seconds: number;
  isPlaying: boolean;
  loops = true;
  speed = 1;

  /** Given a time, it starts paused there. */
  constructor(
    { scene, sequence }: OpenedFiles,
    seconds: number | undefined,
    view: Partial<View>,
    readonly fps = DEFAULT_FPS,
  ) {
    this.duration = sequence ? sequence.frames / fps : animationOf(scene, view).duration;
    this.seconds = seconds ?? 0;
    this.isPlaying = this.duration > 0 && seconds === undefined;
  }

  /** Just short of the duration, which is the start of the next loop. */
  get end(): number {
    return Math.max(0, this.duration - 1e-3);
  }

  /** For another animation, from its start. */
  restart(duration: number): void {
    this.duration = duration;
    this.seconds = 0;
    this.isPlaying = duration > 0;
  }

  /** After an object that has a clock of its own has come or gone. */
  fit({ sequence }: OpenedFiles, animationSeconds: number): void {
    this.duration = sequence ? sequence.frames / this.fps : animationSeconds;
    this.isPlaying &&= this.duration > 0;
  }

  togglePlaying(): void {
    this.isPlaying = !this.isPlaying && this.duration > 0;
    if (this.isPlaying && !this.loops && this.seconds >= this.end) this.seconds = 0;
  }

  advance(elapsed: number): void {
    if (!this.isPlaying) return;
    const step = elapsed * this.speed;
    if (this.loops) this.seconds += step;
    else this.seconds = Math.min((this.seconds % this.duration) + step, this.end);
    this.isPlaying = this.loops || this.seconds < this.end;
  }
}

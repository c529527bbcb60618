import type { OpenedFiles } from '../formats/open-together.ts';
import type { Scene } from '../scene/scene.ts';
import { DEFAULT_FPS } from '../scene/sequence.ts';

function durationOf(scene: Scene): number {
  if (scene.kind === 'group') return Math.max(...scene.parts.map(durationOf));
  if (scene.kind !== 'tiles') return scene.kind === 'mesh' ? scene.duration : 0;
  let longest = 0;
  for (const { frames } of scene.tiles) {
    if (frames.length > 1)
      longest = Math.max(
        longest,
        frames.reduce((sum, each) => sum + each.milliseconds, 0),
      );
  }
  return longest / 1000;
}

/** The clock of a scene that changes with time. */
export class Timeline {
  /** In seconds. 0 for a still scene. */
  readonly duration: number;
  /** It runs on past the duration, since a map's tiles each loop at their own length. */
  seconds: number;
  isPlaying: boolean;
  loops = true;
  speed = 1;

  /** Given a time, it starts paused there. */
  constructor(
    { scene, sequence }: OpenedFiles,
    seconds: number | undefined,
    readonly fps = DEFAULT_FPS,
  ) {
    this.duration = sequence ? sequence.frames / fps : durationOf(scene);
    this.seconds = seconds ?? 0;
    this.isPlaying = this.duration > 0 && seconds === undefined;
  }

  /** Just short of the duration, which is the start of the next loop. */
  get end(): number {
    return Math.max(0, this.duration - 1e-3);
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

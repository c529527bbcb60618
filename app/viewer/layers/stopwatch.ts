// Times multiview against multipass in the window, a frame of each to a turn of the loop.
import type { Size } from '../../core/geometry.ts';
import { capitalised, counted } from '../../core/text.ts';
import type { Benchmark, Timings } from '../../headless/benchmark.ts';
import type { LayerBench, Sight } from '../../headless/layer-bench.ts';
import { passBenchmark } from '../../headless/layer-check.ts';
import { PASS_MODES } from '../../render/layers/comparison.ts';
import type { Rig } from '../../scene/eyes.ts';
import type { Shot } from '../../project/shot.ts';
import { buttons, hint, meter, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';

/** By itself it stops after a short while, since it keeps the window busy. */
const UNASKED = { frames: 30, milliseconds: 1500 };
const ASKED = { frames: 100, milliseconds: Infinity };
const LEAST_FRAMES = 3;
const BUDGET_MS = 1000 / 90;

function timeWidgets(timings: readonly Timings[], frames: number): Widgets {
  const longest = Math.max(BUDGET_MS, ...timings.map(({ frameMs }) => frameMs.p99));
  return [
    timings.map(({ frameMs: { median, p99 } }, i) =>
      meter({
        label: capitalised(PASS_MODES[i]),
        text: `${median.toFixed(1)} ms, 99th ${p99.toFixed(1)}`,
        share: median / longest,
        mark: BUDGET_MS / longest,
        tone: p99 <= BUDGET_MS ? 'right' : 'caution',
      }),
    ),
    hint(
      `Over ${counted(frames, 'frame')}. The tick is the ${BUDGET_MS.toFixed(1)} ms that a frame has at 90 Hz.`,
    ),
  ];
}

export class Stopwatch {
  private benchmark?: Benchmark;
  private allowed = { frames: 0, milliseconds: 0 };
  private subject?: { document: Document; settings: string };

  get isRunning(): boolean {
    const done = this.benchmark?.frames ?? 0;
    return done < this.allowed.frames && (this.allowed.milliseconds > 0 || done < LEAST_FRAMES);
  }

  /** Starts again if the times so far are of another scene, size or set of eyes. */
  follow(document: Document, size: Size, rig: Rig): void {
    const settings = JSON.stringify([size, rig]);
    if (this.subject?.document === document && this.subject.settings === settings) return;
    this.subject = { document, settings };
    this.start(UNASKED);
  }

  step(bench: LayerBench, shot: Shot, sight: Sight): void {
    const start = performance.now();
    (this.benchmark ??= passBenchmark(bench, shot, sight)).step();
    this.allowed.milliseconds -= performance.now() - start;
  }

  stop(): void {
    this.allowed.frames = 0;
  }

  forget(): void {
    this.subject = this.benchmark = undefined;
  }

  widgets(isPlaying: boolean): Widgets {
    const { benchmark, isRunning } = this;
    return [
      !!benchmark && benchmark.frames > 0 && timeWidgets(benchmark.run(0), benchmark.frames),
      isPlaying
        ? hint('Pause the scene to measure.')
        : buttons({
            label: isRunning ? 'Stop measuring' : `Measure ${ASKED.frames} frames`,
            onPress: () => (isRunning ? this.stop() : this.start(ASKED)),
          }),
    ];
  }

  private start(allowed: typeof ASKED): void {
    this.benchmark = undefined;
    this.allowed = { ...allowed };
  }
}

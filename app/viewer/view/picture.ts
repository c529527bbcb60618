// The View tab's picture: a draft while the camera moves, if the device is slow, and exact at rest.
import { sizeText } from '../../core/geometry.ts';
import { capitalised } from '../../core/text.ts';
import { recordScene } from '../../gpu/drawable.ts';
import type { Frame } from '../../gpu/frame.ts';
import { WINDOW_PASS } from '../../gpu/presenter.ts';
import type { Target } from '../../gpu/target.ts';
import { facts, meter, toggle, type Widgets } from '../../ui/widgets.ts';
import type { SceneFollower } from '../scene-follower.ts';
import type { Workspace } from '../workspace.ts';
import { Pacer } from './pacer.ts';
import { SamplePacer } from './sample-pacer.ts';

/** The camera is at rest once it has been still for this long. */
const REST_MS = 120;
/** Reading a GPU's times waits for the frame, so it is done only now and then. */
const TIMING_MS = 300;

export class Picture {
  private readonly pacer: Pacer;
  private readonly samples = new SamplePacer();
  private target?: Target;
  private timings = { at: -Infinity, size: '', passes: {} as Record<string, number> };

  constructor(
    private readonly workspace: Workspace,
    private readonly follower: SceneFollower,
  ) {
    this.pacer = new Pacer(workspace.renderer);
  }

  get isBusy(): boolean {
    return this.isMoving || !!this.workspace.document?.timeline.isPlaying;
  }

  /** Whether it must be drawn again, although nothing has changed. */
  get isUnfinished(): boolean {
    return (this.pacer.drawnAt > 0 || this.samples.isDraft) && !this.isMoving;
  }

  private get isMoving(): boolean {
    return performance.now() - this.follower.movedAt < REST_MS;
  }

  draw(frame: Frame, isStale: boolean): Target | undefined {
    const { renderer, viewport } = this.workspace;
    const document = this.follower.ready;
    if (!document || !isStale) return document && this.target;
    const { pacer, samples } = this;
    const mayDraft = this.isBusy && pacer.isEnabled;
    const view = samples.viewFor(document.viewAt(viewport), document.canMultisample, mayDraft);
    this.target = pacer.targetFor(this.isMoving && !samples.isSmooth);
    recordScene(frame, renderer.drawable, view, this.target);
    return this.target;
  }

  drawn(frame: Frame): void {
    const { workspace, pacer, target } = this;
    const now = performance.now();
    const isDue = now - this.timings.at > TIMING_MS || !this.isBusy;
    if (!this.follower.ready || !target || !(isDue || workspace.renderer.gpu.facts.isCpu)) return;
    const passes = frame.times();
    delete passes[WINDOW_PASS];
    (this.samples.isSmooth ? this.samples : pacer).took(
      Object.values(passes).reduce((sum, each) => sum + each, 0),
    );
    if (!isDue) return;
    this.timings = { at: now, size: sizeText(target.size), passes };
    workspace.refresh();
  }

  widgets(): Widgets {
    const { pacer, timings } = this;
    const passes = Object.entries(timings.passes);
    const total = passes.reduce((sum, [, ms]) => sum + ms, 0);
    return [
      facts([['Last frame', `${total.toFixed(1)} ms at ${timings.size}`]]),
      passes.map(([name, ms]) =>
        meter({ label: capitalised(name), text: `${ms.toFixed(1)} ms`, share: ms / total }),
      ),
      toggle(
        'Fewer pixels while moving, if slow',
        pacer.isEnabled,
        (isOn) => (pacer.isEnabled = isOn),
      ),
    ];
  }
}

// The View tab's picture: a draft while the camera moves, and at rest exact, in steps that input
// can interrupt.
import { sizeText } from '../../core/geometry.ts';
import { capitalised, grouped } from '../../core/text.ts';
import { defaultView } from '../../core/view.ts';
import { continueScene, recordScene, type Drawable } from '../../gpu/drawable.ts';
import type { Frame } from '../../gpu/frame.ts';
import { WINDOW_PASS } from '../../gpu/presenter.ts';
import type { Target } from '../../gpu/target.ts';
import { Pacer } from '../../headless/pacer.ts';
import { countOf, hasDrafts } from '../../project/kinds/kinds.ts';
import { STREAMS_ABOVE } from '../../scene/stream.ts';
import { facts, meter, toggle, type Widgets } from '../../ui/widgets.ts';
import type { Document } from '../document.ts';
import { griddedScene } from '../navigation/camera-tools.ts';
import type { SceneFollower } from '../scene-follower.ts';
import type { Workspace } from '../workspace.ts';
import { SamplePacer } from './sample-pacer.ts';

/** The camera is at rest once it has been still for this long. */
const REST_MS = 120;
/** Reading a GPU's times waits for the frame, so it is done only now and then. */
const TIMING_MS = 300;
/** An exact picture that takes longer is drawn in steps, behind a draft. */
const MOST_MS_AT_ONCE = 250;
const STEP_MS = 50;
/** Until an exact picture has been timed: how many splats or points take that long. */
const MOST_AT_ONCE = { cpu: 1_000_000, gpu: STREAMS_ABOVE.moving };

export class Picture {
  private readonly pacer: Pacer;
  private readonly samples = new SamplePacer();
  private readonly stepView = defaultView([]);
  private mayDraft = true;
  private shown?: Target;
  private last: 'draft' | 'fine draft' | 'step' | 'exact' = 'exact';
  /** What `shown` is a picture of. */
  private of: { drawable?: Drawable; target?: Target; version?: number } = {};
  private isSlow = false;
  private exactMs = 0;
  private toldState = '';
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
    return !!this.follower.ready && !this.isExact && !this.isMoving;
  }

  /** For the panel. */
  get state(): string {
    if (this.isExact) return 'Exact';
    return this.last === 'draft' || this.last === 'exact' ? 'Draft' : 'Refining';
  }

  private get isExact(): boolean {
    return !this.shown?.isDraft && !this.samples.isDraft && this.last !== 'step';
  }

  private get isMoving(): boolean {
    return performance.now() - this.follower.movedAt < REST_MS;
  }

  draw(frame: Frame, isStale: boolean): Target | undefined {
    const { workspace, samples, stepView, last } = this;
    const { renderer, viewport } = workspace;
    const document = this.follower.ready;
    if (!document || !isStale) return document && this.shown;
    const { target } = renderer;
    const drawable = griddedScene(workspace);
    const isNew = this.noteChange(document);
    const view = samples.viewFor(
      document.viewAt(viewport),
      document.canMultisample,
      this.isBusy && this.mayDraft,
    );
    // Each frame of a sequence would be gone before its splats were merged.
    const mayMerge = !(document.opened.sequence && document.timeline.isPlaying);
    const inSteps = this.isSlow && mayMerge && this.mayDraft;
    const isMoving = this.isMoving && this.mayDraft && !samples.isSmooth;

    if (isMoving || (inSteps && isNew)) {
      this.shown = this.pacer.draw(frame, drawable, view, mayMerge, inSteps);
      this.last = 'draft';
      return this.shown;
    }
    if (last === 'draft' && inSteps && document.isStreamed) {
      this.last = 'fine draft';
      return (this.shown = this.pacer.drawFine(frame, drawable, view));
    }
    if (last !== 'step' || isNew) this.exactMs = 0;
    Object.assign(stepView, view).stepMs = inSteps && this.shown !== target ? STEP_MS : undefined;
    const goOn = last === 'step' && !isNew ? continueScene : recordScene;
    this.last = goOn(frame, drawable, stepView, target) ? 'exact' : 'step';
    if (this.last === 'exact') this.shown = target;
    return this.shown;
  }

  drawn(frame: Frame): void {
    const { workspace, shown, last, samples } = this;
    const { gpu, drawable } = workspace.renderer;
    const document = this.follower.ready;
    const now = performance.now();
    const isDue = now - this.timings.at > TIMING_MS || !this.isBusy;
    if (!document || !shown || !(isDue || gpu.facts.isCpu)) return;
    const passes = frame.times();
    delete passes[WINDOW_PASS];
    const total = Object.values(passes).reduce((sum, each) => sum + each, 0);
    if (samples.isSmooth) samples.took(total);
    else if (last === 'draft') this.pacer.took(total);
    if (last !== 'draft') this.exactMs += total;
    // A large scene's next exact picture may have far more in view, however quick this one was.
    if (last === 'exact' && countOf(document.scene) <= STREAMS_ABOVE.moving)
      this.isSlow = this.exactMs > MOST_MS_AT_ONCE && hasDrafts(document.scene);
    if (last === 'exact' && !document.timeline.isPlaying) void drawable.prepareDrafts?.();
    // A step changes nothing in the panel, and painting that again would slow the next.
    if (isDue && last !== 'step') this.timings = { at: now, size: sizeText(shown.size), passes };
    if ((isDue && last !== 'step') || this.state !== this.toldState) workspace.refresh();
    this.toldState = this.state;
  }

  widgets(): Widgets {
    const { timings, shown } = this;
    const passes = Object.entries(timings.passes);
    const total = passes.reduce((sum, [, ms]) => sum + ms, 0);
    return [
      facts([
        ['Last frame', `${total.toFixed(1)} ms at ${timings.size}`],
        ...(shown?.drawn ? [['Drawn', grouped(shown.drawn)] as const] : []),
      ]),
      passes.map(([name, ms]) =>
        meter({ label: capitalised(name), text: `${ms.toFixed(1)} ms`, share: ms / total }),
      ),
      toggle('Drafts while moving, if slow', this.mayDraft, (isOn) => (this.mayDraft = isOn)),
    ];
  }

  /** Returns whether the last picture was of something else. */
  private noteChange({ version, scene }: Document): boolean {
    const { of } = this;
    const { drawable, target, gpu } = this.workspace.renderer;
    if (of.drawable !== drawable)
      this.isSlow =
        hasDrafts(scene) && countOf(scene) > MOST_AT_ONCE[gpu.facts.isCpu ? 'cpu' : 'gpu'];
    const isNew = of.drawable !== drawable || of.target !== target || of.version !== version;
    of.drawable = drawable;
    of.target = target;
    of.version = version;
    return isNew;
  }
}

// Takes input, lets the tab move on, and shows a frame, but only if something has changed.
import { setImmediate, setTimeout } from 'node:timers/promises';
import { isEmpty, sameSize } from '../core/geometry.ts';
import type { Drawable } from '../gpu/drawable.ts';
import type { Frame } from '../gpu/frame.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Output } from '../gpu/output.ts';
import type { Target } from '../gpu/target.ts';
import type { Display, Window } from '../native/window.ts';
import type { Screen } from '../gpu/presenter.ts';
import type { Viewer } from './viewer.ts';

/** The longest that Node's own events, such as a saved file, wait on the window system's. */
const IDLE_SECONDS = 0.05;
const BUSY_MS = 4;
/** Events that were merely waiting together are delivered in less. */
const HELD_MS = 10;
const MOST_TASK_MS = 200;
/** How often a progress bar, or a clock in the panel, is brought up to date. */
const TICK_MS = 100;
/** After a stall, held keys and eased moves go on from where they were. */
const LONGEST_STEP_SECONDS = 0.5;
const PAGE_COLOUR = [0.078, 0.086, 0.102, 1] as const;

export class FrameLoop implements Screen {
  private isPictureStale = true;
  private isWindowStale = true;
  private lastTime = performance.now();
  private lastTick = 0;
  /** When the window was first exposed since the last turn. */
  private exposedAt?: number;
  /** What the tab was brought up to date with. A load may replace either between turns. */
  private drawable?: Drawable;
  private target?: Target;

  constructor(
    private readonly display: Display,
    private readonly viewer: Viewer,
  ) {}

  async run(): Promise<void> {
    const { window, gpu } = this.viewer.workspace.screen;
    window.onExposed = () => this.drawIfHeld();
    try {
      await this.loop(window, gpu);
    } finally {
      window.onExposed = undefined;
    }
  }

  private async loop(window: Window, gpu: Gpu): Promise<void> {
    const { workspace } = this.viewer;
    while (!this.viewer.hasQuit) {
      const start = performance.now();
      const hasShown = await this.turn();
      if (workspace.fatal) throw workspace.fatal;
      ({ drawable: this.drawable, target: this.target } = workspace.renderer);
      this.exposedAt = undefined;
      const { task, gestures } = workspace;
      const isBusy = task ?? (gestures.isPending || this.viewer.tab.isBusy);
      // A task runs in short steps between turns. After a slow turn, one step would be too little.
      const share = Math.min(2 * (performance.now() - start), MOST_TASK_MS);
      if (task) await Promise.race([task.settled, setTimeout(share)]);
      // Yielding also lets the canvas free its memory.
      await (isBusy && !hasShown ? setTimeout(BUSY_MS) : setImmediate());
      const isIdle = !isBusy && !hasShown && !workspace.isUiStale;
      const canWait = (isIdle || window.minimised) && !workspace.headset.headset;
      this.display.pumpEvents(canWait ? IDLE_SECONDS : 0);
      if (isIdle) this.lastTime = performance.now() - BUSY_MS;
      // With no frame to come, nothing else would free what the last one was using.
      if (isIdle) gpu.queue.collect();
    }
  }

  /**
   * On Windows and macOS, pumpEvents does not return while the user drags the window's edge. It
   * only calls back, so the frame is drawn from there, at the picture's last resolution.
   */
  private drawIfHeld(): void {
    const { workspace } = this.viewer;
    const { screen, renderer } = workspace;
    const now = performance.now();
    if (now - (this.exposedAt ??= now) < HELD_MS || screen.fits || workspace.fatal) return;
    if (renderer.drawable !== this.drawable || renderer.target !== this.target) return;
    try {
      if (!this.fit()) return;
      this.layOut();
      screen.present(this, PAGE_COLOUR);
    } catch (error) {
      workspace.fatal = error as Error;
    }
  }

  /** Returns whether a frame was shown. */
  private async turn(): Promise<boolean> {
    const { viewer } = this;
    const { workspace } = viewer;
    const { screen } = workspace;
    const { window } = screen;
    for (let event = window.events.shift(); event; event = window.events.shift()) {
      this.isWindowStale ||= event.type === 'exposed';
      viewer.handle(event);
      // A click or a key may change the widgets that the next event is meant for.
      if (event.type !== 'pointer' && window.events.length > 0) this.layOut();
    }
    viewer.reviewQuestion();
    if (viewer.wantedTab !== viewer.tabName) await this.changeTab();
    if (!this.fit()) return false;

    const now = performance.now();
    const elapsed = Math.min((now - this.lastTime) / 1000, LONGEST_STEP_SECONDS);
    this.lastTime = now;
    if (await viewer.tab.update(elapsed)) this.isPictureStale = true;
    this.tick(now);
    if (workspace.isUiStale) this.layOut();
    else if (this.isPictureStale) this.decorate();
    const isWanted = this.isWindowStale || this.isPictureStale || viewer.wantsScreenshot;
    const frame = isWanted && screen.present(this, PAGE_COLOUR);
    if (!frame) return false;
    if (this.isPictureStale) viewer.tab.drawn?.(frame);
    if (viewer.wantsScreenshot) viewer.saveScreenshot();
    this.isWindowStale = this.isPictureStale = false;
    return true;
  }

  private async changeTab(): Promise<void> {
    const { viewer } = this;
    await viewer.tab.leave?.();
    viewer.tabName = viewer.wantedTab;
    viewer.card = undefined;
    viewer.workspace.refresh();
    this.isPictureStale = true;
  }

  /** Follows the window's size. Returns false if there is nothing to draw in. */
  private fit(): boolean {
    const { viewer } = this;
    const { workspace } = viewer;
    const { screen } = workspace;
    if (screen.window.minimised || isEmpty(screen.window.framebufferSize)) return false;
    const hasChanged = !screen.fits;
    if (hasChanged && !screen.refit()) return false;
    const scale = screen.window.contentScale;
    const viewport = viewer.hud.viewportIn(screen.swapchain.extent, scale);
    if (hasChanged || scale !== workspace.scale || !sameSize(viewport, workspace.viewport)) {
      Object.assign(workspace, { viewport, scale, isUiStale: true });
      this.isPictureStale = true;
    }
    return true;
  }

  private tick(now: number): void {
    const { workspace } = this.viewer;
    const { notice, task, document } = workspace;
    if (now - this.lastTick < TICK_MS) return;
    this.lastTick = now;
    const hasExpired = notice && now > notice.until;
    if (hasExpired) workspace.notice = undefined;
    if (hasExpired || task || document?.timeline.isPlaying) workspace.refresh();
  }

  private layOut(): void {
    const { workspace, hud } = this.viewer;
    workspace.isUiStale = false;
    if (hud.layOut(this.viewer.contents(), workspace.viewport, workspace.scale))
      this.isWindowStale = true;
    this.decorate();
  }

  private decorate(): void {
    const { workspace, hud, tab } = this.viewer;
    if (
      hud.decorate(tab.decorations?.() ?? [], tab.corner?.(), workspace.viewport, workspace.scale)
    )
      this.isWindowStale = true;
  }

  prepare(frame: Frame): void {
    const { viewer } = this;
    viewer.shown = viewer.tab.draw(frame, this.isPictureStale);
    // The panel says whether this very picture is a draft, and the next frame may be seconds away.
    if (viewer.workspace.isUiStale) this.layOut();
    viewer.hud.prepare(frame);
  }

  draw(frame: Frame, output: Output): void {
    const { shown, tab, hud, workspace } = this.viewer;
    if (shown) output.show(frame, shown, 0, tab.place?.(shown) ?? workspace.viewport);
    hud.draw(frame);
  }
}

// The window as somewhere to draw: a swapchain from the tutorial's own stage, and frames into it.
import { BLACK, type Rgba } from '../core/colour.ts';
import { sameSize } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import { framesOf, type Frame } from '../gpu/frame.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Output } from '../gpu/output.ts';
import { Presenter } from '../gpu/presenter.ts';
import type { Window } from '../native/window.ts';
import type { HasSurface } from '../stages/03-surface.ts';
import type { HasDevice } from '../stages/05-device.ts';
import { NoPixelsError, swapchainStage, type HasSwapchain } from '../stages/06-swapchain.ts';

/** What a window shows. */
export interface Screen {
  /** Draws into targets, and uploads. */
  prepare(frame: Frame): void;
  /** Inside the rendering of the window's image. */
  draw(frame: Frame, output: Output): void;
}

/** The interface and the window's image. Its time includes the wait for the screen. */
export const WINDOW_PASS = 'window';

export class WindowOutput {
  readonly window: Window;
  private current: HasSwapchain & { presenter: Presenter; scope: Scope };

  constructor(
    readonly gpu: Gpu,
    private readonly scope: Scope,
    private readonly made: HasSurface & HasDevice,
  ) {
    this.window = made.window;
    this.current = this.createSwapchain();
  }

  get swapchain(): HasSwapchain['swapchain'] {
    return this.current.swapchain;
  }

  /** Not every window system says when a swapchain is out of date, so sizes are compared too. */
  get fits(): boolean {
    const { presenter, swapchain } = this.current;
    return !presenter.stale && sameSize(this.window.framebufferSize, swapchain.framebuffer);
  }

  /** Makes the swapchain again. False if the window has no pixels. */
  refit(): boolean {
    const before = this.current;
    try {
      this.current = this.createSwapchain(before.swapchain);
    } catch (error) {
      if (error instanceof NoPixelsError) return false;
      throw error;
    }
    before.scope.close();
    return true;
  }

  /** `surround` shows where `screen` draws nothing. Returns nothing if it must be tried again. */
  present(screen: Screen, surround: Rgba = BLACK): Frame | undefined {
    const { presenter } = this.current;
    const frame = framesOf(this.gpu).begin();
    screen.prepare(frame);
    // Work that was split by a wait is finished apart from the swapchain's. Otherwise the 1.3.239
    // layer holds it against an earlier frame's uses, and reports a hazard that is not there.
    if (frame.waits > 0) frame.waitForPasses();
    // As late as can be. Preparing may wait for the device, and the 1.3.239 layer crashes if that
    // happens while an image is borrowed.
    const image = presenter.acquire(frame);
    if (image === undefined) return void frame.submit();
    const { output } = presenter;
    frame.pass(WINDOW_PASS);
    output.begin(frame, image, 0, surround);
    screen.draw(frame, output);
    output.end(frame, image);
    presenter.present(frame, image);
    return frame;
  }

  private createSwapchain(previous?: HasSwapchain['swapchain']): typeof this.current {
    const { gpu, made } = this;
    return this.scope.buildNow('swapchain', (scope) => {
      const { swapchain } = swapchainStage.run(
        { ...made, objects: gpu, swapchain: previous },
        scope,
      );
      return { swapchain, presenter: new Presenter(gpu, scope, swapchain), scope };
    });
  }
}

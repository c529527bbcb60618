// The window as somewhere to draw: a swapchain from the tutorial's own stage, and frames into it.
import type { Rgba } from '../core/colour.ts';
import { sameSize } from '../core/geometry.ts';
import type { Scope } from '../core/scope.ts';
import type { Frame } from '../gpu/frame.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { Presenter, type Screen } from '../gpu/presenter.ts';
import type { Window } from '../native/window.ts';
import type { HasSurface } from '../stages/03-surface.ts';
import type { HasDevice } from '../stages/05-device.ts';
import { NoPixelsError, swapchainStage, type HasSwapchain } from '../stages/06-swapchain.ts';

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

  present(screen: Screen, surround?: Rgba): Frame | undefined {
    return this.current.presenter.show(screen, surround);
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

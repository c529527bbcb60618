import type { Bitmap } from '../core/colour.ts';
import { sameSize } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import type { Scope } from '../core/scope.ts';
import type { View } from '../core/view.ts';
import { capture } from '../gpu/encoder.ts';
import { FRAMES_IN_FLIGHT, type Frame } from '../gpu/frame.ts';
import { recordScene, type Renderer } from '../gpu/renderer.ts';
import { NoPixelsError } from './06-swapchain.ts';
import type { Request } from './stage.ts';
import { SCENE_STAGES, SIZE_STAGES, STAGES, StartUp, type Context } from './start-up.ts';

/** Something drawn over the scene, in the window only. */
export interface Overlay {
  prepare(frame: Frame): void;
  draw(frame: Frame): void;
}

/** Draws frames with what the stages made. */
export class Engine {
  /** Whether the target holds a picture of the present scene, at the present size. */
  hasPicture = false;
  private frameCount = 0;

  constructor(
    private readonly scope: Scope,
    private readonly startUp: StartUp,
  ) {}

  static async start(scope: Scope, request: Request): Promise<Engine> {
    const startUp = new StartUp(scope, request);
    await startUp.run(STAGES);
    return new Engine(scope, startUp);
  }

  get context(): Context {
    return this.startUp.context;
  }

  async load(renderer: Renderer, job: Job): Promise<void> {
    await this.startUp.run(SCENE_STAGES, { renderer, job });
    this.hasPicture = false;
  }

  /** Draws into the target alone, and does not wait for the device. */
  render(view: View): Frame {
    const frame = this.nextFrame();
    frame.begin();
    this.recordScene(frame, view);
    frame.submit();
    return frame;
  }

  /** Every layer of the last picture drawn. */
  capture(): Promise<Bitmap[]> {
    const { gpu, target, drawable } = this.context;
    return this.scope.during('capture', (scope) =>
      capture(gpu, scope, target, drawable.blendSpace),
    );
  }

  /** Not every window system says when a swapchain is out of date, so sizes are compared too. */
  get fitsWindow(): boolean {
    const { window, swapchain, presenter } = this.context;
    return !presenter.stale && sameSize(window.framebufferSize, swapchain.framebuffer);
  }

  /** Makes the swapchain again, and all that has its size. False if the window has no pixels. */
  async refitWindow(): Promise<boolean> {
    try {
      this.context.gpu.waitIdle();
      await this.startUp.run(SIZE_STAGES);
    } catch (error) {
      if (error instanceof NoPixelsError) return false;
      throw error;
    }
    this.hasPicture = false;
    return true;
  }

  /**
   * Shows the target in the window, drawing the scene first only if it has to.
   * Returns false if the frame was skipped, and should be tried again.
   */
  present(view: View, viewChanged: boolean, overlay?: Overlay): boolean {
    const { presenter, encoder, drawable } = this.context;
    const frame = this.nextFrame();
    const image = presenter.acquire(frame);
    if (!image) return false;

    frame.begin();
    if (viewChanged || !this.hasPicture) this.recordScene(frame, view);
    overlay?.prepare(frame);
    image.pass.begin(frame.commands);
    encoder.draw(frame.commands, 0, drawable.blendSpace);
    overlay?.draw(frame);
    image.pass.end(frame.commands);
    presenter.present(frame, image);
    return true;
  }

  private nextFrame(): Frame {
    return this.context.frames[this.frameCount++ % FRAMES_IN_FLIGHT];
  }

  private recordScene(frame: Frame, view: View): void {
    recordScene(frame, this.context.drawable, view, this.context.target);
    this.hasPicture = true;
  }
}

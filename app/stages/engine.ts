import { BLACK, srgbToLinear, type Bitmap, type Rgba } from '../core/colour.ts';
import { sameSize, type Size } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import { Kept } from '../core/kept.ts';
import type { Scope } from '../core/scope.ts';
import type { View } from '../core/view.ts';
import { isSrgb } from '../gpu/encoder.ts';
import { FRAMES_IN_FLIGHT, type Frame } from '../gpu/frame.ts';
import { Capturer, readTexel } from '../gpu/read-back.ts';
import { recordScene, type Renderer } from '../gpu/renderer.ts';
import type { Target } from '../gpu/target.ts';
import { NoPixelsError } from './06-swapchain.ts';
import { attachmentsStage } from './08-attachments.ts';
import type { Request } from './stage.ts';
import {
  DATA_STAGES,
  SCENE_STAGES,
  SIZE_STAGES,
  STAGES,
  StartUp,
  type Context,
} from './start-up.ts';

/** What a window shows. */
export interface Screen {
  /** Outside any pass: draws into targets, and uploads. */
  prepare(frame: Frame): void;
  /** Inside the pass over the window's image. */
  draw(frame: Frame): void;
}

/** Less coverage than this is a haze, not a surface. */
const LEAST_COVERAGE = 0.3;

/** Draws frames with what the stages made. */
export class Engine {
  private frameCount = 0;
  private readonly capturer: Kept<Capturer>;

  constructor(
    readonly scope: Scope,
    private readonly startUp: StartUp,
  ) {
    this.capturer = new Kept(scope, 'capturer');
  }

  static async start(scope: Scope, request: Request): Promise<Engine> {
    const startUp = new StartUp(scope, request);
    await startUp.run(STAGES);
    return new Engine(scope, startUp);
  }

  get context(): Context {
    return this.startUp.context;
  }

  /** Replaces the scene. If that fails, the last one stays. A pipeline is made for one view mask. */
  async load(renderer: Renderer, job: Job, layers = this.context.layers): Promise<void> {
    const { pipelineKey } = this.context.renderer;
    let stages = pipelineKey && pipelineKey === renderer.pipelineKey ? DATA_STAGES : SCENE_STAGES;
    if (layers !== this.context.layers) stages = [attachmentsStage, ...SCENE_STAGES];
    await this.startUp.run(stages, { renderer, job, layers });
  }

  async resizeTarget(pictureSize: Size): Promise<void> {
    if (sameSize(pictureSize, this.context.target.size)) return;
    await this.startUp.run([attachmentsStage], { pictureSize });
  }

  /** Records and submits a frame that no window shows, and does not wait for the device. */
  submit(record: (frame: Frame) => void): Frame {
    const frame = this.nextFrame();
    frame.begin();
    record(frame);
    frame.submit();
    return frame;
  }

  render(view: View, target = this.context.target, drawable = this.context.drawable): Frame {
    return this.submit((frame) => recordScene(frame, drawable, view, target));
  }

  /** Every layer of the last picture drawn. */
  capture(target = this.context.target): Bitmap[] {
    let capturer = this.capturer.value;
    if (!capturer || !sameSize(capturer.size, target.size)) {
      capturer = this.capturer.replace(
        (scope) => new Capturer(this.context.gpu, scope, target.size),
      );
    }
    return Array.from({ length: target.layers }, (_, layer) =>
      capturer.capture(this.nextFrame(), target, layer),
    );
  }

  /** From a target drawn in the `depth` mode: 1 / z at a pixel, unless nothing is there. */
  async inverseDepthAt(
    target: Target,
    x: number,
    y: number,
    layer = 0,
  ): Promise<number | undefined> {
    const [sum, , , coverage] = await this.scope.during('depth', (scope) =>
      readTexel(this.context.gpu, scope, target, { x, y, layer }),
    );
    return coverage >= LEAST_COVERAGE ? sum / coverage : undefined;
  }

  /** Not every window system says when a swapchain is out of date, so sizes are compared too. */
  get fitsWindow(): boolean {
    const { window, swapchain, presenter } = this.context;
    return !presenter?.stale && sameSize(window.framebufferSize, swapchain.framebuffer);
  }

  /** Makes the swapchain again, and all that has its size. False if the window has no pixels. */
  async refitWindow(): Promise<boolean> {
    try {
      this.context.gpu.waitIdle();
      await this.startUp.run(SIZE_STAGES);
      return true;
    } catch (error) {
      if (error instanceof NoPixelsError) return false;
      throw error;
    }
  }

  /** `surround` shows where `screen` draws nothing. False means: skipped, so try again. */
  present(screen: Screen, surround: Rgba = BLACK): boolean {
    const { presenter } = this.context;
    if (!presenter) throw new Error('there is no window to present to');
    const frame = this.nextFrame();
    frame.begin();
    const { flushes } = frame;
    screen.prepare(frame);
    // Work that was split by a wait is finished apart from the swapchain's. Otherwise the 1.3.239
    // layer holds it against an earlier frame's uses, and reports a hazard that is not there.
    if (frame.flushes !== flushes) frame.flush();
    // As late as can be. Preparing may wait for the device, and the 1.3.239 layer crashes if that
    // happens while an image is borrowed.
    const image = presenter.acquire(frame);
    if (!image) {
      frame.submit();
      return false;
    }
    const isEncoded = isSrgb(this.context.swapchain.format);
    for (let k = 0; k < 4; k++)
      image.pass.clearColour[k] = isEncoded ? srgbToLinear(surround[k]) : surround[k];
    image.pass.begin(frame.commands);
    screen.draw(frame);
    image.pass.end(frame.commands);
    presenter.present(frame, image);
    return true;
  }

  private nextFrame(): Frame {
    return this.context.frames[this.frameCount++ % FRAMES_IN_FLIGHT];
  }
}

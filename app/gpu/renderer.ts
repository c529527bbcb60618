import type { Bitmap } from '../core/colour.ts';
import { sameSize, type Size } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import { Slot } from '../core/slot.ts';
import type { Scope } from '../core/scope.ts';
import type { View } from '../core/view.ts';
import type { VkFormat } from '../native/vulkan.ts';
import { recordScene, type Drawable, type Loader, type SceneChoices } from './drawable.ts';
import { framesOf, type Frame, type Frames } from './frame.ts';
import type { Gpu } from './gpu.ts';
import { Capturer, readTexel } from './read-back.ts';
import { createTarget, viewMaskFor, type Target } from './target.ts';

export interface RendererChoices extends SceneChoices {
  readonly targetFormat?: VkFormat;
}

/** Less coverage than this is a haze, not a surface. */
const LEAST_COVERAGE = 0.3;

const NOTHING: Drawable = { blendSpace: 'encoded', draw() {} };

/** One scene on a device, and the target that it is drawn into. Either can be replaced. */
export class Renderer {
  readonly frames: Frames;
  target!: Target;
  drawable = NOTHING;
  loader: Loader = () => Promise.resolve(NOTHING);
  private targetScope?: Scope;
  private sceneScope?: Scope;
  private readonly capturer: Slot<Capturer>;

  constructor(
    readonly gpu: Gpu,
    readonly scope: Scope,
    size: Size,
    layers = 1,
    private readonly choices: RendererChoices = {},
  ) {
    this.frames = framesOf(gpu);
    this.capturer = new Slot(scope, 'capturer');
    this.resize(size, layers);
  }

  /** If that fails, the last target stays. */
  resize(size: Size, layers = this.target.layers): void {
    if (this.targetScope && sameSize(size, this.target.size) && layers === this.target.layers)
      return;
    const { gpu, choices, targetScope: before } = this;
    this.scope.buildNow('target', (scope) => {
      this.target = createTarget(gpu, scope, size, layers, choices.targetFormat);
      this.targetScope = scope;
    });
    before?.close();
  }

  /** Replaces the scene. If that fails, the last one stays. A pipeline is made for one view mask. */
  async load(loader: Loader, job: Job = {}, layers = this.target.layers): Promise<void> {
    await this.scope.build('scene', async (scope) => {
      const drawable = await this.loadBeside(loader, scope, job, layers);
      this.resize(this.target.size, layers);
      this.sceneScope?.close();
      Object.assign(this, { loader, drawable, sceneScope: scope });
    });
  }

  /** Another scene, for targets of this one's formats. */
  loadBeside(loader: Loader, scope: Scope, job: Job, layers: number): Promise<Drawable> {
    const { gpu, choices, target } = this;
    const pass = { ...target.format, viewMask: viewMaskFor(gpu, layers) };
    return loader({ gpu, scope, job, pass, layers, choices });
  }

  /** Records and submits a frame that no window shows, and does not wait for it. */
  submit(record: (frame: Frame) => void): Frame {
    const frame = this.frames.begin();
    record(frame);
    frame.submit();
    return frame;
  }

  render(view: View, target = this.target, drawable = this.drawable): Frame {
    const frame = this.frames.begin();
    recordScene(frame, drawable, view, target);
    frame.submit();
    return frame;
  }

  /** Every layer of the last picture drawn. */
  capture(target = this.target): Bitmap[] {
    const capturer = this.capturer.sized(
      target.size,
      (scope) => new Capturer(this.gpu, scope, target.size),
    );
    return Array.from({ length: target.layers }, (_, layer) =>
      capturer.capture(this.frames.begin(), target, layer),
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
      readTexel(this.gpu, scope, target, { x, y, layer }),
    );
    return coverage >= LEAST_COVERAGE ? sum / coverage : undefined;
  }
}

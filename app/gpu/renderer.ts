import type { Camera } from '../core/camera.ts';
import { srgbToLinear, type BlendSpace, type Rgba } from '../core/colour.ts';
import type { Job } from '../core/job.ts';
import type { Scope } from '../core/scope.ts';
import type { Frame } from './frame.ts';
import type { Gpu } from './gpu.ts';
import type { PassFormat } from './pipeline.ts';
import type { Shaders } from './shaders.ts';
import type { Target } from './target.ts';

/** Everything that may change from one frame to the next. */
export interface View {
  /** One for each layer of the target. */
  cameras: readonly Camera[];
  /** sRGB-encoded. */
  background: Rgba;
  seconds: number;
  /** Splats: obey the file, use the classic filter, or the compensated one of this variance. */
  antialias: 'auto' | 'off' | number;
  /** Maps: the names of layers and groups to leave out. */
  hiddenLayers: ReadonlySet<string>;
}

/** A scene that is on the device. */
export interface Drawable {
  readonly blendSpace: BlendSpace;
  /** Records what must come before the pass: uniforms and compute. */
  prepare(frame: Frame, view: View, target: Target): void;
  /** Records draws, inside the target's pass. */
  draw(frame: Frame, view: View): void;
}

export interface StepContext {
  readonly gpu: Gpu;
  /** Owns what the step makes. */
  readonly scope: Scope;
  readonly job: Job;
  readonly pass: PassFormat;
  readonly layers: number;
}

/**
 * Puts one scene on a device, in the five steps that the stages `shaders` to `descriptors` run.
 * A step with nothing to do returns undefined.
 */
export interface Renderer<Pipelines = unknown, Buffers = unknown, Textures = unknown> {
  /** Paths under native-shaders/. */
  shaders(gpu: Gpu): readonly string[];
  pipeline(context: StepContext, shaders: Shaders): Pipelines;
  buffers(context: StepContext): Buffers | Promise<Buffers>;
  texture(context: StepContext): Textures | Promise<Textures>;
  descriptors(
    context: StepContext,
    made: { pipelines: Pipelines; buffers: Buffers; textures: Textures },
  ): Drawable;
}

/** Lets TypeScript infer what each step hands to the last. */
export const defineRenderer = <P, B, T>(renderer: Renderer<P, B, T>): Renderer => renderer;

/** Draws only the background: what a window shows until its first scene has loaded. */
export const EMPTY_RENDERER: Renderer = {
  shaders: () => [],
  pipeline: () => undefined,
  buffers: () => undefined,
  texture: () => undefined,
  descriptors: () => ({ blendSpace: 'encoded', prepare() {}, draw() {} }),
};

/** Records one picture of a scene into every layer of the target. */
export function recordScene(frame: Frame, drawable: Drawable, view: View, target: Target): void {
  const { commands, timer } = frame;
  const { pass } = target;
  const alpha = view.background[3];
  for (let channel = 0; channel < 3; channel++) {
    const value = view.background[channel];
    pass.clearColour[channel] = alpha * (drawable.blendSpace === 'linear' ? srgbToLinear(value) : value);
  }
  pass.clearColour[3] = alpha;

  timer.start();
  drawable.prepare(frame, view, target);
  pass.begin(commands);
  drawable.draw(frame, view);
  pass.end(commands);
  timer.mark('draw');
}

import { TRANSPARENT, type BlendSpace } from '../core/colour.ts';
import type { Job } from '../core/job.ts';
import type { Scope } from '../core/scope.ts';
import type { View } from '../core/view.ts';
import type { VkFilter, VkSamplerAddressMode } from '../native/vulkan.ts';
import type { Frame } from './frame.ts';
import type { Gpu } from './gpu.ts';
import type { Blend, PassFormat } from './pipeline.ts';
import { loadShaders, type Shaders } from './shaders.ts';
import type { Target } from './target.ts';

/** A scene that is on the device. */
export interface Drawable {
  readonly blendSpace: BlendSpace;
  /** Records all of its work: uniforms, compute, and passes over the target. */
  draw(frame: Frame, view: View, target: Target): void;
}

/** What the stepper lets a reader change. Left out, each renderer does what is right for it. */
export interface SceneChoices {
  readonly blend?: Blend;
  readonly filter?: VkFilter;
  readonly addressing?: VkSamplerAddressMode;
}

export interface StepContext {
  readonly gpu: Gpu;
  /** Owns what the step makes. */
  readonly scope: Scope;
  readonly job: Job;
  readonly pass: PassFormat;
  readonly layers: number;
  readonly choices: SceneChoices;
}

/**
 * Puts one scene on a device, in the five steps that the stages `shaders` to `descriptors` run.
 * A step with nothing to do returns undefined.
 */
export interface Renderer<Pipelines = unknown, Buffers = unknown, Textures = unknown> {
  /** Renderers with the same key can share shaders and pipelines, as a sequence's frames do. */
  readonly pipelineKey?: string;
  /** The choices that change what it draws. */
  readonly obeys?: readonly (keyof SceneChoices)[];
  /** Paths under native-shaders/. */
  shaders(gpu: Gpu, pass: PassFormat): readonly string[];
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
  descriptors: () => ({ blendSpace: 'encoded', draw() {} }),
};

/** Runs a renderer's steps at once, for a second copy of a scene beside the one that stages made. */
export async function loadDrawable(renderer: Renderer, context: StepContext): Promise<Drawable> {
  const { gpu, scope, pass } = context;
  const pipelines = renderer.pipeline(
    context,
    loadShaders(gpu, scope, renderer.shaders(gpu, pass)),
  );
  const buffers = await renderer.buffers(context);
  return renderer.descriptors(context, {
    pipelines,
    buffers,
    textures: await renderer.texture(context),
  });
}

export const holdsColour = ({ contents }: Target): boolean =>
  contents === 'encoded' || contents === 'linear';

/** Records one picture of a scene into every layer of the target. */
export function recordScene(frame: Frame, drawable: Drawable, view: View, target: Target): void {
  const { mode, background, depthRange } = view;
  frame.timer.start();
  if (mode === 'depth' || mode === 'overdraw') target.start(TRANSPARENT, mode);
  else target.start(background, drawable.blendSpace);
  target.depthRange[0] = depthRange[0];
  target.depthRange[1] = depthRange[1];
  drawable.draw(frame, view, target);
  target.finish(frame.commands);
  frame.timer.mark('draw');
}

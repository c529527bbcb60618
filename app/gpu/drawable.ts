import { TRANSPARENT, type BlendSpace } from '../core/colour.ts';
import type { Job } from '../core/job.ts';
import type { Scope } from '../core/scope.ts';
import type { View } from '../core/view.ts';
import type { VkFilter, VkSamplerAddressMode } from '../native/vulkan.ts';
import type { Frame } from './frame.ts';
import type { Gpu } from './gpu.ts';
import type { Blend, PassFormat } from './pipeline.ts';
import type { Target } from './target.ts';

/** A scene that is on the device. */
export interface Drawable {
  readonly blendSpace: BlendSpace;
  /** Records all of its work, as named passes and steps. */
  draw(frame: Frame, view: View, target: Target): void;
}

/** What the stepper lets a reader change. Left out, each scene does what is right for it. */
export interface SceneChoices {
  readonly blend?: Blend;
  readonly filter?: VkFilter;
  readonly addressing?: VkSamplerAddressMode;
}

export interface LoadContext {
  readonly gpu: Gpu;
  /** Owns what is made. */
  readonly scope: Scope;
  readonly job: Job;
  readonly pass: PassFormat;
  readonly layers: number;
  readonly choices: SceneChoices;
}

/** Puts one scene on a device. */
export type Loader = (context: LoadContext) => Promise<Drawable>;

/** Records one picture of a scene into every layer of the target. */
export function recordScene(frame: Frame, drawable: Drawable, view: View, target: Target): void {
  const { mode, background, depthRange } = view;
  if (mode === 'depth' || mode === 'overdraw') target.start(TRANSPARENT, mode);
  else target.start(background, drawable.blendSpace);
  target.depthRange[0] = depthRange[0];
  target.depthRange[1] = depthRange[1];
  drawable.draw(frame, view, target);
  if (target.colour.isBlank) frame.pass('clear');
  target.finish(frame.commands);
}

import { TRANSPARENT, type BlendSpace } from '../core/colour.ts';
import type { Job } from '../core/job.ts';
import type { Scope } from '../core/scope.ts';
import type { View } from '../core/view.ts';
import type { VkFilter, VkSamplerAddressMode } from '../native/vulkan.ts';
import type { Frame } from './frame.ts';
import type { Gpu } from './gpu.ts';
import type { Blend, PassFormat } from './pipeline.ts';
import type { Target } from './target.ts';

/** Goes on with a picture in a later frame, and returns what is then left. */
export type Rest = (frame: Frame) => Rest | void;

/** What is left of a picture, if `second` must follow what `first` leaves. */
export const followedBy =
  (first: Rest, second: Rest): Rest =>
  (frame) => {
    const left = first(frame);
    return left ? followedBy(left, second) : second(frame);
  };

/** A scene that is on the device. */
export interface Drawable {
  readonly blendSpace: BlendSpace;
  /** Records its work, as named passes and steps. Only `View.stepMs` lets it leave some. */
  draw(frame: Frame, view: View, target: Target): Rest | void;
  /** Starts building what drafts are made of, as the first draft does. Never rejects. */
  prepareDrafts?(): Promise<unknown>;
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

/** A drawable keeps one picture's state, so starting another drops what was left of the last. */
const unfinished = new WeakMap<Gpu, Rest | void>();

function leave(frame: Frame, target: Target, rest: Rest | void): boolean {
  unfinished.set(frame.gpu, rest);
  if (rest) return false;
  if (target.colour.isBlank) frame.pass('clear');
  target.finish(frame.commands);
  return true;
}

/** Records one picture of a scene into every layer of the target. Returns whether it is finished. */
export function recordScene(frame: Frame, drawable: Drawable, view: View, target: Target): boolean {
  const { mode, background, depthRange } = view;
  if (mode === 'depth' || mode === 'overdraw') target.start(TRANSPARENT, mode);
  else target.start(background, drawable.blendSpace);
  target.depthRange[0] = depthRange[0];
  target.depthRange[1] = depthRange[1];
  return leave(frame, target, drawable.draw(frame, view, target));
}

/** Takes the next step of an unfinished picture, of the same view, or starts it again if it must. */
export function continueScene(frame: Frame, drawable: Drawable, view: View, target: Target) {
  const rest = unfinished.get(frame.gpu);
  if (!rest) return recordScene(frame, drawable, view, target);
  return leave(frame, target, rest(frame));
}

import type { Scope } from '../core/scope.ts';
import type { StepContext } from '../gpu/renderer.ts';
import type { HasDevice } from './05-device.ts';
import type { HasTarget } from './08-attachments.ts';
import type { Request } from './stage.ts';

export type SceneNeeds = HasDevice & HasTarget;

/** The stages from `pipeline` to `descriptors` hand this to the scene's own Renderer. */
export const stepContext = (
  { gpu, job, target, choices = {} }: Request & SceneNeeds,
  scope: Scope,
): StepContext => ({
  gpu,
  scope,
  job,
  choices,
  pass: target.format,
  layers: target.layers,
});

// The viewer and the commands start with the tutorial's own first five stages.
import type { Scope } from '../core/scope.ts';
import { Gpu } from '../gpu/gpu.ts';
import { instanceStage, type HasInstance } from './01-instance.ts';
import { validationStage } from './02-validation.ts';
import type { HasSurface } from './03-surface.ts';
import { physicalDeviceStage } from './04-physical-device.ts';
import { deviceStage } from './05-device.ts';
import type { Request } from './stage.ts';

export function startInstance(scope: Scope, request: Request): HasInstance {
  const made = instanceStage.run(request, scope);
  validationStage.run({ ...request, ...made }, scope);
  return made;
}

/** For a window, `before` has its surface too. */
export function startDevice(
  scope: Scope,
  request: Request,
  before: HasInstance & Partial<HasSurface> = startInstance(scope, request),
) {
  const physical = physicalDeviceStage.run({ ...request, ...before }, scope);
  const handles = deviceStage.run({ ...request, ...before, ...physical }, scope);
  return { ...physical, ...handles, gpu: new Gpu(scope, handles) };
}

import { Exit, Failure } from '../core/errors.ts';
import type { Size } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import { withScope, type Scope } from '../core/scope.ts';
import type { Loader } from '../gpu/drawable.ts';
import { Renderer, type RendererChoices } from '../gpu/renderer.ts';
import type { DebugMessage } from '../native/debug-callback.ts';
import type { Request } from '../stages/stage.ts';
import { startDevice } from '../stages/start-device.ts';

export interface DeviceOptions {
  /** An index in the list of devices, or part of a name. */
  readonly device?: string;
  readonly validate?: boolean;
}

export type DeviceRequest = Pick<Request, 'wantedDevice' | 'onMessage'>;

/** Older layers put the id in the text, and newer ones do not. */
export const inOneLine = ({ id, text }: DebugMessage): string =>
  (text.includes(id) ? text : `${id}: ${text}`).replace(/\s+/g, ' ');

export class ValidationFailure extends Failure {
  constructor(readonly messages: readonly DebugMessage[]) {
    const more = messages.length > 1 ? ` (and ${messages.length - 1} more)` : '';
    super(Exit.validation, `${inOneLine(messages[0])}${more}`);
  }
}

/**
 * Runs `work` in a scope for its Vulkan objects. Under validation it fails on any message, which
 * is known only once that scope has closed: leaks are reported as the device is destroyed.
 */
export async function withVulkan<T>(
  { device, validate }: DeviceOptions,
  work: (scope: Scope, request: DeviceRequest) => Promise<T>,
): Promise<T> {
  const messages: DebugMessage[] = [];
  const onMessage = validate ? (message: DebugMessage) => void messages.push(message) : undefined;
  const result = withScope('vitrail', (scope) => work(scope, { wantedDevice: device, onMessage }));
  await Promise.allSettled([result]);
  if (messages.length > 0) throw new ValidationFailure(messages);
  return result;
}

export interface LoadOptions extends DeviceOptions {
  readonly job?: Job;
  readonly choices?: RendererChoices;
}

export interface TargetShape {
  readonly size: Size;
  readonly layers?: number;
}

/** Starts a device with no window, and loads something on it for `work` to draw. */
export function withLoaded<T>(
  loader: Loader,
  { size, layers }: TargetShape,
  options: LoadOptions,
  work: (renderer: Renderer) => T | Promise<T>,
): Promise<T> {
  return withVulkan(options, async (scope, request) => {
    const { gpu } = startDevice(scope, request);
    const renderer = new Renderer(gpu, scope, size, layers, options.choices);
    await renderer.load(loader, options.job);
    return work(renderer);
  });
}

import { Exit, Failure } from '../core/errors.ts';
import { withScope, type Scope } from '../core/scope.ts';
import type { DebugMessage } from '../native/debug-callback.ts';
import type { Request } from '../stages/stage.ts';

export interface DeviceOptions {
  /** An index in the list of devices, or part of a name. */
  readonly device?: string;
  readonly validate?: boolean;
}

export type DeviceRequest = Pick<Request, 'device' | 'onMessage'>;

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
  const result = withScope('vitrail', (scope) => work(scope, { device, onMessage }));
  await Promise.allSettled([result]);
  if (messages.length > 0) throw new ValidationFailure(messages);
  return result;
}

import { UnavailableError } from '../../core/errors.ts';
import { noteResult } from '../calls.ts';
import { SUCCESS } from '../generated/openxr/constants.ts';
import { ENUM_NAMES } from '../generated/openxr/names.ts';
import type { XrResult } from '../generated/openxr/types.ts';

/** OpenXR's name for a value, such as XR_SESSION_STATE_READY. */
export function xrEnumName(type: keyof typeof ENUM_NAMES, value: number): string {
  return (ENUM_NAMES[type] as Partial<Record<number, string>>)[value] ?? `${type}(${value})`;
}

export class OpenXrError extends UnavailableError {
  constructor(
    readonly call: string,
    readonly result: XrResult,
  ) {
    super(`${call} failed with ${xrEnumName('XrResult', result)}`);
  }
}

/** Negative results are errors. Positive ones, such as XR_TIMEOUT_EXPIRED, are the caller's to read. */
export function check(name: string, code: unknown): XrResult {
  const result = code as XrResult;
  noteResult(result);
  if (result < SUCCESS) throw new OpenXrError(name, result);
  return result;
}

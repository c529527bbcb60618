// What every generated command has in common: result checks, count-then-fill, and the trace hook.
import { UnavailableError } from '../core/errors.ts';
import {
  copyBack,
  load,
  loadArray,
  reserve,
  size,
  store,
  uint32,
  type Codec,
  type Filled,
} from './codecs.ts';
import { addressOf } from './ffi.ts';
import { INCOMPLETE, SUCCESS } from './generated/constants.ts';
import { ENUM_NAMES } from './generated/names.ts';
import type { VkResult } from './generated/types.ts';

/** Vulkan's name for a value, such as VK_FORMAT_R8G8B8A8_UNORM. */
export function enumName(type: keyof typeof ENUM_NAMES, value: number): string {
  return (ENUM_NAMES[type] as Partial<Record<number, string>>)[value] ?? `${type}(${value})`;
}

export class VulkanError extends UnavailableError {
  constructor(
    readonly call: string,
    readonly result: VkResult,
  ) {
    super(`${call} failed with ${enumName('VkResult', result)}`);
  }
}

export interface Call {
  readonly name: string;
  /** By the parameter names of the specification. A hook may replace one before it proceeds. */
  readonly args: Record<string, unknown>;
  /** Set once the call has been made, if the command has a result. */
  result?: VkResult;
}

/** Wraps every call. `proceed` makes it and returns its output, which the hook must return. */
export type CallHook = (call: Call, proceed: () => unknown) => unknown;

let hooks: readonly CallHook[] = [];
let callInProgress: Call | undefined;

/** Shows every Vulkan and OpenXR call to `hook`, until the function that this returns is called. */
export function traceCalls(hook: CallHook): () => void {
  hooks = [...hooks, hook];
  return () => {
    hooks = hooks.filter((each) => each !== hook);
  };
}

export const isTraced = (): boolean => hooks.length > 0 && !callInProgress;

/** Runs `command` again, inside the hooks. With no hook, a call pays for none of this. */
export function trace<Args extends unknown[], Output>(
  command: (...args: Args) => Output,
  args: Record<string, unknown>,
): Output {
  const call: Call = { name: command.name, args };
  const invoke = (): unknown => {
    callInProgress = call;
    try {
      return command(...(Object.values(args) as Args));
    } finally {
      callInProgress = undefined;
    }
  };
  return hooks.reduce<() => unknown>(
    (proceed, hook) => () => hook(call, proceed),
    invoke,
  )() as Output;
}

/** Tells the hooks, and brings back what the call wrote through its structs' pointers. */
export function noteResult(code: number): void {
  if (callInProgress) callInProgress.result = code as VkResult;
  copyBack();
}

/** Negative results are errors. Positive ones, such as VK_TIMEOUT, are the caller's to read. */
export function check(name: string, code: unknown): VkResult {
  const result = code as VkResult;
  noteResult(result);
  if (result < SUCCESS) throw new VulkanError(name, result);
  return result;
}

/** Asks how many there are, then for that many. A list that grew in between is asked for again. */
export function enumerate<T>(
  type: Codec<T>,
  call: (pCount: number, pValues: number) => unknown,
): Filled<T>[] {
  for (;;) {
    const pCount = store(uint32, 0);
    call(pCount, 0);
    const pValues = reserve(type, load(uint32, pCount));
    if (call(pCount, pValues) !== INCOMPLETE) return loadArray(type, pValues, load(uint32, pCount));
  }
}

/** The same for a run of bytes, which may be far larger than the arena. */
export function enumerateBytes(call: (pSize: number, pData: number) => unknown): Uint8Array {
  for (;;) {
    const pSize = store(size, 0);
    call(pSize, 0);
    const memory = new ArrayBuffer(load(size, pSize));
    if (call(pSize, addressOf(memory)) !== INCOMPLETE)
      return new Uint8Array(memory, 0, load(size, pSize));
  }
}

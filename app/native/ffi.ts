// The edge of the type system: the one module that touches koffi.
import koffi, { type TypeObject } from 'koffi';
import { UnavailableError } from '../core/errors.ts';
import type { Scope } from '../core/scope.ts';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- C decides these types
export type NativeFunction = (...args: any[]) => any;

/** A C function's prototype, in koffi's type names. */
export interface Signature {
  readonly name: string;
  readonly returns: string;
  readonly parameters: string[];
}

// A driver compiles shaders on the calling stack, and koffi's own is too small for that. The size
// is fixed by the first load, and koffi outlives this module when a test runner reloads it.
const STACK_BYTES = 16 * 2 ** 20;
if (koffi.config().sync_stack_size !== STACK_BYTES) koffi.config({ sync_stack_size: STACK_BYTES });

// For the same reason, names of koffi's types must differ from those of an earlier load.
const loadToken = Math.random().toString(36).slice(2);
const prototypes = new Map<string, TypeObject>();

function prototypeOf({ name, returns, parameters }: Signature): TypeObject {
  const known = prototypes.get(name) ?? koffi.proto(`${name}_${loadToken}`, returns, parameters);
  prototypes.set(name, known);
  return known;
}

export type Library = (signature: Signature) => NativeFunction;

/** Opens a system library at `path`, or else by the name that it has on this platform. */
export function openLibrary(
  title: string,
  files: Partial<Record<string, string>>,
  path?: string,
): Library {
  const file = path || (files[process.platform] ?? files.linux ?? '');
  try {
    const library = koffi.load(file);
    return ({ name, returns, parameters }) => library.func(name, returns, parameters);
  } catch {
    throw new UnavailableError(`${title} (${file}) is not installed; run "vitrail doctor"`);
  }
}

export const functionAt = (address: bigint, signature: Signature): NativeFunction =>
  koffi.decode(address, prototypeOf(signature)) as NativeFunction;

/** Gives C a pointer to `handler`. Only the thread that runs JavaScript may call it. */
export function exportCallback(
  scope: Scope,
  signature: Signature,
  handler: NativeFunction,
): bigint {
  const address = koffi.register(handler, koffi.pointer(prototypeOf(signature)));
  scope.defer(`callback ${signature.name}`, () => koffi.unregister(address));
  return address;
}

/** The address does not keep `memory` alive. */
export const addressOf = (memory: ArrayBuffer): number => Number(koffi.address(memory));

/** A window on native memory, with no copy. Touching it after that memory is freed is a crash. */
export const memoryAt = (address: bigint, bytes: number): ArrayBuffer => koffi.view(address, bytes);

export const stringAt = (address: bigint): string => (address ? koffi.decode.string(address) : '');

export const stringsAt = (address: bigint, count: number): string[] =>
  count ? (koffi.decode(address, 'const char *', count) as string[]) : [];

// The edge of the type system: the one module that touches koffi.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import koffi, { type TypeObject } from 'koffi';
import { LibraryError, messageOf, UnavailableError } from '../core/errors.ts';
import type { Scope } from '../core/scope.ts';
import { architecturesOf } from './architecture.ts';
import { macPrefixes, usersLibraryFolders } from './folders.ts';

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

/** A system library's file name on each platform. Other Unixes follow Linux. */
export type LibraryNames = Record<'linux' | 'darwin' | 'win32', string>;

/** macOS does not look for a bare name in Homebrew's folders, or not for every program. */
export function libraryPaths(names: LibraryNames, platform = process.platform): string[] {
  if (platform !== 'darwin') return [platform === 'win32' ? names.win32 : names.linux];
  return [names.darwin, ...macPrefixes().map((prefix) => `${prefix}/lib/${names.darwin}`)];
}

/** The file that a path stands for, if the user can be expected to know of it. */
const fileFor = (path: string): string | undefined =>
  (basename(path) === path ? usersLibraryFolders().map((each) => join(each, path)) : [path]).find(
    existsSync,
  );

function whyNotLoaded(file: string | undefined, error: unknown): string {
  const builtFor = file ? architecturesOf(file) : [];
  if (builtFor.length === 0 || builtFor.includes(process.arch)) return messageOf(error);
  return `it is for the wrong architecture: ${builtFor.join(' and ')}, and this Node is ${process.arch}`;
}

function load(title: string, path: string): Library {
  const library = koffi.load(path);
  return ({ name, returns, parameters }) => {
    try {
      return library.func(name, returns, parameters);
    } catch {
      throw new UnavailableError(
        `${title} (${path}) has no ${name}; it is too old, or another library`,
      );
    }
  };
}

/** Opens the library that the environment variable `setting` names, or else the first of `paths`. */
export function openLibrary(title: string, paths: readonly string[], setting?: string): Library {
  const named = setting && process.env[setting];
  let unusable: string | undefined;
  for (const path of named ? [named] : paths) {
    try {
      return load(title, path);
    } catch (error) {
      const file = fileFor(path);
      const failure = `did not load: ${whyNotLoaded(file, error)}`;
      if (named) throw new UnavailableError(`${title} (${named}, from ${setting}) ${failure}`);
      if (file) unusable ??= `${title} (${file}) ${failure}`;
    }
  }
  const absent = `${title} (${basename(paths[0])}) is not installed`;
  throw new LibraryError(title, !unusable, `${unusable ?? absent}; run "vitrail doctor"`);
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

import { closeSync, openSync } from 'node:fs';
import { openLibrary, type Library } from './ffi.ts';

const STANDARD_ERROR = 2;

let libc: Library | undefined;

const call = (name: string, ...descriptors: number[]): number => {
  libc ??= openLibrary('the C library', ['libc.so.6', 'libSystem.dylib', 'libc.so']);
  const parameters = descriptors.map(() => 'int');
  return libc({ name, returns: 'int', parameters })(...descriptors) as number;
};

/**
 * Drops what native code prints during `work`, for a library that says in twenty lines what its
 * result says in one. VITRAIL_DEBUG lets it through. Windows' libraries each have their own stream.
 */
export function quietly<T>(work: () => T): T {
  if (process.platform === 'win32' || process.env.VITRAIL_DEBUG) return work();
  const [kept, nowhere] = [call('dup', STANDARD_ERROR), openSync('/dev/null', 'w')];
  call('dup2', nowhere, STANDARD_ERROR);
  try {
    return work();
  } finally {
    call('dup2', kept, STANDARD_ERROR);
    call('close', kept);
    closeSync(nowhere);
  }
}

// Finds the runtime that the user has chosen, by the rules of Khronos' loader.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir, machine } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { messageOf, UnavailableError } from '../../core/errors.ts';
import { openLibrary } from '../ffi.ts';

/** C widens this constant's sign. */
const HKEY_LOCAL_MACHINE = BigInt.asUintN(64, BigInt(0x80000002 | 0));
/** RRF_RT_REG_SZ, which takes a string with variables in it too, and expands them. */
const ONLY_STRINGS = 2;
const LONGEST_PATH = 32_768;

function inRegistry(): string | undefined {
  const read = openLibrary('Windows', ['advapi32.dll'])({
    name: 'RegGetValueW',
    returns: 'int32_t',
    parameters: ['uint64_t', 'str16', 'str16', 'uint32_t', 'void *', 'void *', 'void *'],
  });
  const text = Buffer.alloc(2 * LONGEST_PATH);
  const place = [HKEY_LOCAL_MACHINE, 'SOFTWARE\\Khronos\\OpenXR\\1', 'ActiveRuntime'];
  const error = read(...place, ONLY_STRINGS, null, text, Uint32Array.of(text.length)) as number;
  return error ? undefined : text.toString('utf16le').split('\0')[0];
}

function inConfigFolders(): string | undefined {
  const { XDG_CONFIG_HOME, XDG_CONFIG_DIRS } = process.env;
  const folders = [
    XDG_CONFIG_HOME || join(homedir(), '.config'),
    ...(XDG_CONFIG_DIRS || '/etc/xdg').split(':'),
    process.platform === 'darwin' ? '/usr/local/share' : '/etc',
  ];
  const names = [`active_runtime.${machine()}.json`, 'active_runtime.json'];
  return folders
    .flatMap((folder) => names.map((name) => join(folder, 'openxr', '1', name)))
    .find(existsSync);
}

/** The path of its manifest, if one has been chosen. */
export const activeManifest = (): string | undefined =>
  process.env.XR_RUNTIME_JSON || (process.platform === 'win32' ? inRegistry() : inConfigFolders());

const NEGOTIATE = 'xrNegotiateLoaderRuntimeInterface';

/** The runtime's library, and the name of the one function that it exports. */
export function readManifest(path: string): { library: string; entry: string } {
  try {
    const { runtime } = JSON.parse(new TextDecoder().decode(readFileSync(path))) as {
      runtime?: { library_path?: unknown; functions?: Partial<Record<string, string>> };
    };
    const library = runtime?.library_path;
    if (typeof library !== 'string') throw new Error('it has no runtime.library_path');
    // A bare name is for the system's own search. The manifest is often a link to the real one.
    const isBare = basename(library) === library;
    return {
      library: isBare ? library : resolve(dirname(realpathSync(path)), library),
      entry: runtime?.functions?.[NEGOTIATE] ?? NEGOTIATE,
    };
  } catch (error) {
    throw new UnavailableError(
      `the OpenXR runtime's manifest (${path}) cannot be used: ${messageOf(error)}`,
    );
  }
}

// Where each system keeps libraries and a user's cache.
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

/** Only Windows and macOS need anything kept. */
export const inUsersCache = (...names: string[]): string =>
  process.platform === 'win32'
    ? join(process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'vitrail', ...names)
    : join(homedir(), 'Library', 'Caches', 'vitrail', ...names);

/** Homebrew's on Apple silicon, and the one that Homebrew on Intel and the Vulkan SDK share. */
export const macPrefixes = (): string[] => [
  ...new Set([process.env.HOMEBREW_PREFIX || '/opt/homebrew', '/usr/local']),
];

/** Those that the user has added to the system's search for a bare name. */
export function usersLibraryFolders(): string[] {
  const variables: Partial<Record<string, string>> = { win32: 'PATH', darwin: 'DYLD_LIBRARY_PATH' };
  const folders = process.env[variables[process.platform] ?? 'LD_LIBRARY_PATH'] ?? '';
  return folders.split(delimiter).filter(Boolean);
}

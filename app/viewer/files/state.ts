// What the window keeps from one run to the next.
import { existsSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { writeWhole } from '../../formats/output-file.ts';
import { inUsersCache } from '../../native/folders.ts';

/** Not in a cache, except on Windows: that may be emptied at any time. */
function usualFolder(): string {
  if (process.platform === 'win32') return inUsersCache();
  if (process.platform === 'darwin')
    return join(homedir(), 'Library', 'Application Support', 'vitrail');
  return join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'vitrail');
}

export const inState = (...names: string[]): string =>
  join(process.env.VITRAIL_STATE || usualFolder(), ...names);

/** Undefined if it is missing or damaged. */
export function readState(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

export async function writeState(path: string, value: unknown): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeWhole(path, (write) => write(Buffer.from(JSON.stringify(value))));
}

/** On Windows, whatever the case of their letters. */
export const isSamePath = (a: string, b: string): boolean => relative(a, b) === '';

const MOST_REMEMBERED = 20;

function remembered(): string[] {
  const list = readState(inState('recent.json'));
  return Array.isArray(list) ? list.filter((each) => typeof each === 'string') : [];
}

/** Newest first. One on a disk that is unplugged comes back with it. */
export const recentFiles = (): string[] => remembered().filter((path) => existsSync(path));

export async function addRecent(path: string): Promise<void> {
  const others = remembered().filter((other) => !isSamePath(other, path));
  const list = [resolve(path), ...others].slice(0, MOST_REMEMBERED);
  // A home folder that cannot be written to is no reason to trouble someone who only looks.
  await writeState(inState('recent.json'), list).catch(() => undefined);
}

import { statSync, watch, type FSWatcher } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { setTimeout as wait } from 'node:timers/promises';

/** A save is several writes and a rename, and may touch several files. */
const SETTLE_MS = 150;
const CHECK_MS = 500;

/** A new folder often gets the number of one that was just deleted. */
const identityOf = ({ dev, ino, birthtimeMs }: { dev: number; ino: number; birthtimeMs: number }) =>
  `${dev}:${ino}:${birthtimeMs}`;

/**
 * A watch stays with a folder that is moved, and dies with one that is deleted or unplugged, in
 * silence or, on Windows, with an error. So the path is checked, and whatever comes there watched.
 * `onChange` has no name when any file may have changed.
 */
async function watchFolder(
  folder: string,
  onChange: (name?: string) => void,
  signal: AbortSignal,
): Promise<void> {
  let watched: { watcher: FSWatcher; identity: string } | undefined;
  const stop = (): void => {
    watched?.watcher.close();
    watched = undefined;
  };
  const start = (): boolean => {
    try {
      const identity = identityOf(statSync(folder));
      const watcher = watch(folder, (_, name) => onChange(name ?? undefined)).on('error', stop);
      watched = { watcher, identity };
      return true;
    } catch {
      return false;
    }
  };
  signal.addEventListener('abort', stop);
  if (!signal.aborted) start();
  while (!signal.aborted) {
    await wait(CHECK_MS, undefined, { ref: false });
    const identity = await stat(folder).then(identityOf, () => undefined);
    if (signal.aborted || identity === watched?.identity) continue;
    stop();
    if (start()) onChange();
  }
}

/**
 * Calls `onSaved` after any of the files changes, or, with `takesAnyFile`, any file beside them.
 * Editors save by replacing a file, which ends a watch on it, so their folders are watched.
 */
export function watchFiles(
  paths: readonly string[],
  onSaved: () => void,
  signal: AbortSignal,
): { takesAnyFile: boolean } {
  const settings = { takesAnyFile: false };
  // On Windows and macOS a map may spell a file's name in another case than the disk does.
  const names = new Map<string, Set<string>>();
  for (const path of paths.map((each) => resolve(each))) {
    const wanted = names.get(dirname(path)) ?? new Set<string>();
    names.set(dirname(path), wanted.add(basename(path).toLowerCase()));
  }
  let timer: NodeJS.Timeout | undefined;
  signal.addEventListener('abort', () => clearTimeout(timer));
  for (const [folder, wanted] of names) {
    const onChange = (name?: string): void => {
      if (name && !settings.takesAnyFile && !wanted.has(name.toLowerCase())) return;
      clearTimeout(timer);
      timer = setTimeout(onSaved, SETTLE_MS);
    };
    void watchFolder(folder, onChange, signal);
  }
  return settings;
}

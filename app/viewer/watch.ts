import { existsSync, watch } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

/** A save is several writes and a rename, and may touch several files. */
const SETTLE_MS = 150;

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
  const names = new Map<string, Set<string>>();
  for (let path of paths.map((each) => resolve(each))) {
    // A missing file's folder may be missing too, and its coming is then the news.
    while (!existsSync(dirname(path))) path = dirname(path);
    names.set(dirname(path), (names.get(dirname(path)) ?? new Set<string>()).add(basename(path)));
  }
  let timer: NodeJS.Timeout | undefined;
  signal.addEventListener('abort', () => clearTimeout(timer));
  for (const [folder, wanted] of names) {
    watch(folder, { signal }, (_, name) => {
      if (!settings.takesAnyFile && !wanted.has(name ?? '')) return;
      clearTimeout(timer);
      timer = setTimeout(onSaved, SETTLE_MS);
    });
  }
  return settings;
}

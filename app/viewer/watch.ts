import { watch } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

/** A save is several writes and a rename, and may touch several files. */
const SETTLE_MS = 150;

/**
 * Calls `onSaved` after any of the files changes, until the function that this returns is called.
 * Editors save by replacing a file, which ends a watch on it, so their folders are watched.
 */
export function watchFiles(paths: readonly string[], onSaved: () => void): () => void {
  const names = new Map<string, Set<string>>();
  for (const path of paths.map((each) => resolve(each))) {
    names.set(dirname(path), (names.get(dirname(path)) ?? new Set<string>()).add(basename(path)));
  }
  let timer: NodeJS.Timeout | undefined;
  const watchers = [...names].map(([folder, wanted]) =>
    watch(folder, (_, name) => {
      if (!wanted.has(name ?? '')) return;
      clearTimeout(timer);
      timer = setTimeout(onSaved, SETTLE_MS);
    }),
  );
  return () => {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
  };
}

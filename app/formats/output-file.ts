// Writes a file of any size so that it appears whole or not at all.
import { randomBytes } from 'node:crypto';
import { closeSync, fdatasync, openSync, rmSync, writeFile } from 'node:fs';
import { realpath, rename, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { FileError } from '../core/errors.ts';

/** Appends to the file. The bytes may be reused once it has resolved. */
export type Write = (bytes: Uint8Array) => Promise<void>;

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs `cleanUp` if the process ends before the returned function is called. */
function beforeEnding(cleanUp: () => void): () => void {
  const onSignal = (signal: NodeJS.Signals): void => {
    cleanUp();
    stopWatching();
    // Listening took away the signal's usual effect, unless the program has a use for it too.
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  const stopWatching = (): void => {
    process.off('exit', cleanUp);
    for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
  };
  process.on('exit', cleanUp);
  for (const signal of ENDING_SIGNALS) process.on(signal, onSignal);
  return stopWatching;
}

/** The file is written under another name in the same folder, and renamed once it is complete. */
export async function writeWhole<T>(
  path: string,
  produce: (write: Write) => Promise<T>,
): Promise<T> {
  // A link is written through, not replaced.
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => undefined);
  if (existing && !existing.isFile()) throw new FileError('it exists, and is not a regular file');

  const draft = join(dirname(target), `.vitrail-${randomBytes(6).toString('hex')}.part`);
  const removeDraft = (): void => rmSync(draft, { force: true });
  const stopWatching = beforeEnding(removeDraft);
  try {
    // Synchronously, so that no signal can be handled while the draft is about to exist.
    const file = openSync(draft, 'wx', existing?.mode);
    try {
      const result = await produce((bytes) => promisify(writeFile)(file, bytes));
      await promisify(fdatasync)(file);
      await rename(draft, target);
      return result;
    } finally {
      closeSync(file);
      removeDraft();
    }
  } finally {
    stopWatching();
  }
}

/** By identity, not by name, so that a link or another spelling of an input is refused too. */
export async function refuseToReplace(output: string, inputs: readonly string[]): Promise<void> {
  const identity = (path: string): Promise<string | undefined> =>
    stat(path, { bigint: true }).then(
      ({ dev, ino }) => `${dev}:${ino}`,
      () => undefined,
    );
  const existing = await identity(output);
  if (existing && (await Promise.all(inputs.map(identity))).includes(existing)) {
    throw new FileError(`${output}: it is one of the inputs, and would be overwritten`);
  }
}

// Writes a file of any size so that it appears whole or not at all.
import { randomBytes } from 'node:crypto';
import {
  closeSync,
  constants,
  fdatasync,
  openSync,
  rmSync,
  writeFile,
  type BigIntStats,
} from 'node:fs';
import { access, realpath, rename, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { blame, FileError } from '../core/errors.ts';

/** Appends to the file. The bytes may be reused once it has resolved. */
export type Write = (bytes: Uint8Array) => Promise<void>;

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The files that are being written. One set of listeners serves them all. */
const drafts = new Set<string>();

function removeDraft(draft: string): void {
  rmSync(draft, { force: true });
  drafts.delete(draft);
  if (drafts.size === 0) watchForEnding('off');
}

const removeDrafts = (): void => drafts.forEach(removeDraft);

function onSignal(signal: NodeJS.Signals): void {
  removeDrafts();
  // Listening took away the signal's usual effect, unless the program has a use for it too.
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

function watchForEnding(change: 'on' | 'off'): void {
  const emitter: NodeJS.EventEmitter = process;
  emitter[change]('exit', removeDrafts);
  for (const signal of ENDING_SIGNALS) emitter[change](signal, onSignal);
}

const ANY_WRITE_BIT = 0o222;

/** What is there now, if anything. A rename would replace even a file that may not be written. */
async function replaceable(path: string): Promise<BigIntStats | undefined> {
  const existing = await stat(path, { bigint: true }).catch(() => undefined);
  if (!existing) return undefined;
  if (!existing.isFile()) throw new FileError('it exists, and is not a regular file');
  // By its mode first, since root has access to everything.
  if (!(Number(existing.mode) & ANY_WRITE_BIT)) throw new FileError('it is read-only');
  await access(path, constants.W_OK);
  return existing;
}

/** The file is written under another name in the same folder, and renamed once it is complete. */
export async function writeWhole<T>(
  path: string,
  produce: (write: Write) => Promise<T>,
): Promise<T> {
  // A link is written through, not replaced.
  const target = await realpath(path).catch(() => path);
  const existing = await replaceable(target);

  const draft = join(dirname(target), `.vitrail-${randomBytes(6).toString('hex')}.part`);
  if (drafts.size === 0) watchForEnding('on');
  drafts.add(draft);
  try {
    // Synchronously, so that no signal can be handled while the draft is about to exist.
    const file = openSync(draft, 'wx', existing && Number(existing.mode));
    try {
      const result = await produce((bytes) => promisify(writeFile)(file, bytes));
      await promisify(fdatasync)(file);
      await rename(draft, target);
      return result;
    } finally {
      closeSync(file);
    }
  } finally {
    removeDraft(draft);
  }
}

const identityOf = (stats?: BigIntStats): string | undefined =>
  stats && `${stats.dev}:${stats.ino}`;

/**
 * Refuses, before any work is done, an output that is read-only or is one of the inputs. That goes
 * by identity, not by name, so that a link or another spelling of an input is refused too.
 */
export async function refuseToReplace(
  outputs: string | readonly string[],
  inputs: readonly string[],
): Promise<void> {
  const find = (path: string) => stat(path, { bigint: true }).then(identityOf, () => undefined);
  const read = new Set(await Promise.all(inputs.map(find)));
  for (const output of [outputs].flat()) {
    await blame(output, async () => {
      const identity = await find(output);
      if (identity && read.has(identity))
        throw new FileError('it is one of the inputs, and would be overwritten');
      await replaceable(output);
    });
  }
}

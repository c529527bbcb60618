// Writes a file of any size, or a scene of many files, so that it appears whole or not at all.
import { randomBytes } from 'node:crypto';
import {
  closeSync,
  constants,
  existsSync,
  fdatasync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFile,
  type BigIntStats,
} from 'node:fs';
import { access, realpath, rename, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { blame, FileError } from '../core/errors.ts';
import { quoted } from '../core/text.ts';
import { chunkFilesOf, isStreamedIndex } from './sog/write-over.ts';

/**
 * Appends to the file, or for a streamed scene to the one at `beside`, from the file's own folder.
 * The bytes may be reused once it has resolved.
 */
export type Write = (bytes: Uint8Array, beside?: string) => Promise<void>;

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The files and folders that are being written. One set of listeners serves them all. */
const drafts = new Set<string>();

function removeDraft(draft: string): void {
  rmSync(draft, { force: true, recursive: true, maxRetries: 3 });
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

/** Gives `use` a free name in `folder`. Whatever has that name in the end, or at a signal, is removed. */
export async function withDraft<T>(folder: string, use: (draft: string) => Promise<T>): Promise<T> {
  const draft = join(folder, `.vitrail-${randomBytes(6).toString('hex')}.part`);
  if (drafts.size === 0) watchForEnding('on');
  drafts.add(draft);
  try {
    return await use(draft);
  } finally {
    removeDraft(draft);
  }
}

type Produce<T> = (write: Write) => Promise<T>;

async function writeOneFile<T>(path: string, produce: Produce<T>): Promise<T> {
  // A link is written through, not replaced.
  const target = await realpath(path).catch(() => path);
  const existing = await replaceable(target);

  return withDraft(dirname(target), async (draft) => {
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
  });
}

function moveInto(folder: string, draft: string, names: Iterable<string>, earlier: Set<string>) {
  for (const file of earlier) rmSync(file, { force: true });
  for (const name of names) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    renameSync(join(draft, name), join(folder, name));
  }
  for (const chunk of new Set([...earlier].map((file) => dirname(file))))
    if (readdirSync(chunk).length === 0) rmdirSync(chunk);
}

/** The folder may be new. If it is not, all in it stays but the scene that is replaced. */
async function writeManyFiles<T>(index: string, produce: Produce<T>): Promise<T> {
  const folder = dirname(index);
  const earlier = new Set(await chunkFilesOf(index));
  const isNew = !existsSync(folder);
  await replaceable(index);

  return withDraft(isNew ? dirname(folder) : folder, async (draft) => {
    mkdirSync(draft);
    const names = new Set<string>();
    const result = await produce(async (bytes, name = basename(index)) => {
      const path = join(folder, name);
      if (path !== index && !earlier.has(path) && existsSync(path))
        throw new FileError(`${quoted(name)} beside it is in the way; write to a new folder`);
      names.add(name);
      mkdirSync(dirname(join(draft, name)), { recursive: true });
      const file = openSync(join(draft, name), 'a');
      try {
        await promisify(writeFile)(file, bytes);
        await promisify(fdatasync)(file);
      } finally {
        closeSync(file);
      }
    });
    // Synchronously, so that no signal can be handled with only some of the files in place.
    if (isNew) renameSync(draft, folder);
    else moveInto(folder, draft, names, earlier);
    return result;
  });
}

/** It is written under another name, and renamed once it is complete. */
export const writeWhole = <T>(path: string, produce: Produce<T>): Promise<T> =>
  isStreamedIndex(path) ? writeManyFiles(resolve(path), produce) : writeOneFile(path, produce);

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
  const refuse = async (path: string): Promise<void> => {
    const identity = await find(path);
    if (identity && read.has(identity))
      throw new FileError('it is one of the inputs, and would be overwritten');
    await replaceable(path);
  };
  for (const output of [outputs].flat()) {
    await blame(output, async () => {
      await refuse(output);
      for (const file of await chunkFilesOf(output)) await blame(file, () => refuse(file));
    });
  }
}

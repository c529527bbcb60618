// Tells one scan from another by all of its bytes, since a mask fits only the data it was made on.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Job } from '../../core/job.ts';
import type { Opened } from '../open.ts';
import { areCurrent, type Stamps } from '../stamps.ts';

export interface Fingerprint {
  readonly bytes?: number;
  readonly sha256: string;
}

/** Undefined for a folder, or if there is nothing there. */
export async function sizeOf(path: string): Promise<number | undefined> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() ? stats.size : undefined;
}

async function digestOf(path: string, size: number, { signal, onProgress }: Job): Promise<string> {
  const hash = createHash('sha256');
  const stream = createReadStream(path, { highWaterMark: 2 ** 21 });
  for await (const chunk of stream) {
    signal?.throwIfAborted();
    hash.update(chunk as Buffer);
    onProgress?.('Fingerprinting', stream.bytesRead / size);
  }
  return hash.digest('hex');
}

/** One file's is what sha256sum prints. A sequence is known by its first file, and may grow. */
async function measure({ path, stamps, sequence }: Opened, job: Job): Promise<Fingerprint> {
  const digests = [];
  for (const each of stamps.keys()) {
    const size = await sizeOf(each);
    if (size === undefined) continue;
    digests.push(await digestOf(each, size, job));
    if (sequence) break;
  }
  const sha256 =
    digests.length === 1
      ? digests[0]
      : createHash('sha256').update(digests.sort().join('')).digest('hex');
  return { bytes: await sizeOf(path), sha256 };
}

const known = new WeakMap<Stamps, Fingerprint>();

/** That of what was read. Undefined if the disk no longer held it when this was first asked. */
export async function fingerprintOf(opened: Opened, job: Job): Promise<Fingerprint | undefined> {
  const { stamps } = opened;
  if (!known.has(stamps) && (await areCurrent(stamps))) {
    const fingerprint = await measure(opened, job);
    if (await areCurrent(stamps)) known.set(stamps, fingerprint);
  }
  return known.get(stamps);
}

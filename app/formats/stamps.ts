// Tells whether files are still the ones that were read. A trainer saves over its last checkpoint.
import { stat } from 'node:fs/promises';

/** For each path, its file's identity, size and times. Undefined if there was no such file. */
export type Stamps = ReadonlyMap<string, string | undefined>;

const stampOf = (path: string): Promise<string | undefined> =>
  stat(path, { bigint: true }).then(
    ({ dev, ino, size, mtimeNs, ctimeNs }) => [dev, ino, size, mtimeNs, ctimeNs].join(),
    () => undefined,
  );

export const stampsOf = async (paths: Iterable<string>): Promise<Stamps> =>
  new Map(await Promise.all([...paths].map(async (path) => [path, await stampOf(path)] as const)));

export const areAlike = (a: Stamps, b: Stamps): boolean =>
  a.size === b.size && [...a].every(([path, stamp]) => b.has(path) && b.get(path) === stamp);

export const areCurrent = async (stamps: Stamps): Promise<boolean> =>
  areAlike(stamps, await stampsOf(stamps.keys()));

// For tests of readers and writers.
import { join } from 'node:path';
import { convert } from '../../app/formats/convert/convert.ts';
import { openScene } from '../../app/formats/open.ts';
import { writeWhole } from '../../app/formats/output-file.ts';
import { writeSplatPly } from '../../app/formats/ply/write.ts';
import { fileWith, folderWith } from './files.ts';

export const openBytes = (name, bytes, options = {}) =>
  openScene(fileWith(name, bytes), {}, options);

/** Little-endian bytes of typed arrays, Buffers and strings, one after another. */
export const bytesOf = (...parts) =>
  Buffer.concat(
    parts.map((part) =>
      typeof part === 'string'
        ? Buffer.from(part, 'latin1')
        : Buffer.from(part.buffer, part.byteOffset, part.byteLength),
    ),
  );

export const uint64 = (...values) => BigUint64Array.from(values, BigInt);

/** The path of a PLY that holds `scene`. */
export async function savedAsPly(scene) {
  const path = join(folderWith(), 'in.ply');
  await writeWhole(path, (write) => writeSplatPly(scene, { write, job: {}, comments: [] }));
  return path;
}

/** Converts into a new folder. */
export async function converted(input, name, edits = {}) {
  const path = join(folderWith(), name);
  const notes = await convert(input, path, edits);
  return { path, notes: notes.join('\n') };
}

/** NaN if either has one, or if their lengths differ. */
export function largestGap(actual, expected) {
  let gap = actual.length === expected.length ? 0 : NaN;
  for (let i = 0; i < actual.length; i++) gap = Math.max(gap, Math.abs(actual[i] - expected[i]));
  return gap;
}

export function expectClose(actual, expected, tolerance = 1e-6) {
  if (!(largestGap(actual, expected) <= tolerance)) expect([...actual]).toEqual([...expected]);
}

/** The largest angle between two scenes' rotations, in degrees. */
export function largestTurn(a, b) {
  let least = 1;
  for (let at = 0; at < a.length; at += 4) {
    const dot =
      a[at] * b[at] + a[at + 1] * b[at + 1] + a[at + 2] * b[at + 2] + a[at + 3] * b[at + 3];
    least = Math.min(least, Math.abs(dot));
  }
  return (2 * Math.acos(least) * 180) / Math.PI;
}

export const worldPositions = ({ positions, origin }) =>
  Array.from(positions, (offset, i) => origin[i % 3] + offset);

/** The same text as editors on other systems save it. */
export const SAVED_AS = {
  'a byte-order mark': (text) => `\ufeff${text}`,
  'CRLF line ends': (text) => text.replaceAll('\n', '\r\n'),
  'CR line ends': (text) => text.replaceAll('\n', '\r'),
  'no last line end': (text) => text.trimEnd(),
  'trailing spaces and blank lines': (text) => `${text.replaceAll('\n', '  \n')}\n\n`,
};

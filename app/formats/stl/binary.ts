// An 80-byte heading, a count, and for each triangle a normal, three corners and a spare word.
import { FileError } from '../../core/errors.ts';
import { checkpoint, type Job } from '../../core/job.ts';
import { counted, grouped } from '../../core/text.ts';
import { readExactly, textOf, viewOf } from '../bytes.ts';
import type { InputFile } from '../input-file.ts';
import type { MeshReading } from '../mesh/reading.ts';
import { NO_COLOUR, type Corners } from './corners.ts';

const [COUNT_AT, HEADER_BYTES] = [80, 84];
const [CORNERS_AT, WORD_AT, RECORD_BYTES] = [12, 48, 50];
const RECORDS_AT_A_TIME = 2 ** 16;

export const fitsBinary = (start: Uint8Array, size: number): boolean =>
  start.length >= HEADER_BYTES &&
  size === HEADER_BYTES + RECORD_BYTES * viewOf(start).getUint32(COUNT_AT, true);

const TOP_BIT = 0x8000;

const field = (word: number, shift: number): number =>
  Math.round((((word >> shift) & 31) * 255) / 31);

/**
 * The spare word may hold five bits a channel. Materialise puts red lowest, names a default in the
 * heading, and sets the top bit to use that. VisCAM puts blue lowest, and sets it to use the word.
 */
function colourReader(header: Uint8Array): (word: number) => number {
  const named = textOf(header.subarray(0, COUNT_AT - 4)).indexOf('COLOR=');
  const packed = (word: number, red: number, blue: number): number =>
    (field(word, red) << 16) | (field(word, 5) << 8) | field(word, blue);
  if (named < 0) return (word) => (word & TOP_BIT ? packed(word, 10, 0) : NO_COLOUR);
  const whole = viewOf(header).getUint32(named + 'COLOR='.length) >>> 8;
  // Exporters that colour only the whole object leave the word at zero, and do not mean black.
  return (word) => (word & TOP_BIT || word === 0 ? whole : packed(word, 0, 10));
}

function countOf(header: Uint8Array, size: number, notes: Set<string>): number {
  const stated = viewOf(header).getUint32(COUNT_AT, true);
  const room = (size - HEADER_BYTES) / RECORD_BYTES;
  // Exporters that write to a pipe cannot go back to fill the count in.
  if (stated === 0 && Number.isInteger(room)) return room;
  if (stated > room) {
    const has = grouped(Math.floor(room));
    throw new FileError(
      `it claims ${counted(stated, 'triangle')} and has room for ${has}: it is cut off, or not an STL file`,
    );
  }
  if (room - stated >= 1) notes.add('skipped what follows the triangles that it counts');
  return stated;
}

export async function readBinary(
  file: InputFile,
  corners: Corners,
  reading: MeshReading,
  job: Job,
) {
  const header = await readExactly(file, 0, HEADER_BYTES);
  const count = countOf(header, file.size, reading.notes);
  reading.claim('triangles', count);
  const colourOf = colourReader(header);
  for (let first = 0; first < count; first += RECORDS_AT_A_TIME) {
    const bytes = RECORD_BYTES * Math.min(RECORDS_AT_A_TIME, count - first);
    const view = viewOf(await readExactly(file, HEADER_BYTES + RECORD_BYTES * first, bytes));
    const float = (at: number): number => view.getFloat32(at, true);
    for (let record = 0; record < bytes; record += RECORD_BYTES) {
      const colour = colourOf(view.getUint16(record + WORD_AT, true));
      for (let at = record + CORNERS_AT; at < record + WORD_AT; at += 12)
        corners.add(float(at), float(at + 4), float(at + 8), colour);
    }
    await checkpoint(job, 'Reading', first / count);
  }
}

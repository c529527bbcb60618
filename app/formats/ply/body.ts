// Streams a PLY's rows as numbers, whatever their encoding, a few megabytes at a time.
import { FileError } from '../../core/errors.ts';
import { checkpoint, type Job } from '../../core/job.ts';
import { grouped, quoted } from '../../core/text.ts';
import type { InputFile } from '../input-file.ts';
import type { Element, Header } from './header.ts';

const CHUNK_BYTES = 2 ** 20;

/** Rows of one element, with a number for each property. For a list, that is its length. */
export type Rows = Float32Array | Float64Array | Uint32Array | Uint8Array;

export interface RowSink {
  /** `stored` is the same rows as the file has them. Both are valid only during the call. */
  rows(rows: Rows, count: number, stored: Uint8Array): void | Promise<void>;
  /** Takes each list's items, in the order of the file. */
  listItem?(property: number, value: number): void;
}

/** Decodes whole rows from the start of `bytes`, and says how far it got. */
type Decoder = (
  bytes: Uint8Array,
  mostRows: number,
  isLast: boolean,
) => { rows: Rows; count: number; used: number };

const leastRowBytes = ({ encoding }: Header, { properties }: Element): number =>
  properties.reduce(
    (sum, each) => sum + (encoding === 'ascii' ? 2 : (each.lengthType ?? each.type).bytes),
    0,
  );

export const hasLists = ({ properties }: Element): boolean =>
  properties.some((each) => each.lengthType);

/** Holds the header's counts against the file's size, before anything is allocated for them. */
export function checkBodySize(header: Header, fileSize: number): void {
  const isText = header.encoding === 'ascii';
  // The last line of text need not end.
  let left = fileSize - header.bytes + Number(isText);
  for (const element of header.elements) {
    const rowBytes = leastRowBytes(header, element);
    if (element.count * rowBytes > left) {
      throw new FileError(
        `the file is cut off: its header claims ${grouped(element.count)} ${quoted(element.name)} ` +
          `rows, and there is room for ${isText ? 'at most ' : ''}${grouped(Math.floor(left / rowBytes))}`,
      );
    }
    left -= element.count * rowBytes;
  }
  if (!isText && header.hasCarriageReturns && left > 0 && !header.elements.some(hasLists)) {
    throw new FileError(
      'its binary data is longer than the header says, as if its line endings had been converted',
    );
  }
}

const ARRAYS = { float: Float32Array, uint: Uint32Array, uchar: Uint8Array };

/** Nearly every splat file is little-endian rows of one type, which need no decoding at all. */
function plainDecoder({ encoding }: Header, element: Element): Decoder | undefined {
  const { properties } = element;
  const { type } = properties[0];
  const isUniform = !hasLists(element) && properties.every((each) => each.type === type);
  if (encoding !== 'binary_little_endian' || !isUniform || !(type.name in ARRAYS)) return undefined;
  const Values = ARRAYS[type.name as keyof typeof ARRAYS];
  const rowBytes = type.bytes * properties.length;
  return (bytes, mostRows) => {
    const count = Math.min(mostRows, Math.floor(bytes.length / rowBytes));
    const rows = new Values(bytes.buffer as ArrayBuffer, 0, count * properties.length);
    return { rows, count, used: count * rowBytes };
  };
}

function binaryDecoder(
  { properties }: Element,
  little: boolean,
  rows: Float64Array,
  sink: RowSink,
): Decoder {
  const width = properties.length;

  /** Where the row at `at` ends, or Infinity if it is not all there. */
  const endOfRow = (view: DataView, at: number): number => {
    for (const { type, lengthType } of properties) {
      if (!lengthType) at += type.bytes;
      else if (at + lengthType.bytes > view.byteLength) return Infinity;
      else {
        const length = lengthType.read(view, at, little);
        if (!Number.isInteger(length) || length < 0)
          throw new FileError(`a list has the length ${length}`);
        at += lengthType.bytes + length * type.bytes;
      }
    }
    return at;
  };

  return (bytes, mostRows) => {
    const view = new DataView(bytes.buffer, 0, bytes.length);
    let [count, at] = [0, 0];
    for (; count < mostRows && endOfRow(view, at) <= bytes.length; count++) {
      for (let column = 0; column < width; column++) {
        const { type, lengthType } = properties[column];
        const value = (lengthType ?? type).read(view, at, little);
        rows[count * width + column] = value;
        at += (lengthType ?? type).bytes;
        for (let item = 0; lengthType && item < value; item++, at += type.bytes) {
          sink.listItem?.(column, type.read(view, at, little));
        }
      }
    }
    return { rows, count, used: at };
  };
}

/** Some exporters put blank lines and comments among the rows of a text PLY. */
export const isRowLine = (trimmed: string): boolean => /^(?!comment|#)./.test(trimmed);

export function parseNumber(word: string): number {
  const value = Number(word);
  if (!Number.isNaN(value) || /^[+-]?nan(\(.*\))?$/i.test(word)) return value;
  if (/^[+-]?inf(inity)?$/i.test(word)) return word.startsWith('-') ? -Infinity : Infinity;
  throw new FileError(`${quoted(word)} is not a number`);
}

function textDecoder({ name, properties }: Element, rows: Float64Array, sink: RowSink): Decoder {
  const width = properties.length;
  let rowsBefore = 0;

  const decodeLine = (words: readonly string[], row: number): void => {
    let next = 0;
    const wrongLength = (): FileError =>
      new FileError(
        `${quoted(name)} row ${grouped(rowsBefore + row + 1)} has ${words.length} values, ` +
          `${next < words.length ? 'more' : 'fewer'} than the header describes`,
      );
    for (let column = 0; column < width; column++) {
      if (next >= words.length) throw wrongLength();
      const value = (rows[row * width + column] = parseNumber(words[next++]));
      for (let item = 0; properties[column].lengthType && item < value; item++) {
        if (next >= words.length) throw wrongLength();
        const listItem = parseNumber(words[next++]);
        sink.listItem?.(column, listItem);
      }
    }
    if (next < words.length) throw wrongLength();
  };

  return (bytes, mostRows, isLast) => {
    const text = Buffer.from(bytes.buffer, 0, bytes.length).toString('latin1');
    const lineEnd = /[\r\n]/g;
    let [count, used] = [0, 0];
    while (count < mostRows && used < text.length) {
      const end = lineEnd.exec(text)?.index ?? (isLast ? text.length : -1);
      if (end < 0) break;
      const line = text.slice(used, end).trim();
      used = Math.min(end + 1, text.length);
      if (isRowLine(line)) decodeLine(line.split(/\s+/), count++);
    }
    rowsBefore += count;
    return { rows, count, used };
  };
}

/** Reads the elements in order, as far as the last one that has a sink. */
export async function readBody(
  file: InputFile,
  header: Header,
  sinks: ReadonlyMap<Element, RowSink>,
  job: Job,
): Promise<void> {
  const chunk = new Uint8Array(Math.min(CHUNK_BYTES, file.size));
  const needed = header.elements.slice(
    0,
    header.elements.findLastIndex((each) => sinks.has(each)) + 1,
  );
  let position = header.bytes;

  for (const element of needed.filter(({ properties }) => properties.length > 0)) {
    const sink = sinks.get(element) ?? { rows() {} };
    const width = element.properties.length;
    const plain = plainDecoder(header, element);
    const rowBytes = plain ? leastRowBytes(header, element) : 4 * width;
    const mostRows = Math.min(element.count, Math.ceil(chunk.length / rowBytes));
    const scratch = new Float64Array(plain ? 0 : mostRows * width);
    const decode =
      header.encoding === 'ascii'
        ? textDecoder(element, scratch, sink)
        : (plain ??
          binaryDecoder(element, header.encoding === 'binary_little_endian', scratch, sink));

    for (let done = 0; done < element.count;) {
      const bytes = await file.readInto(chunk, position);
      const isLast = position + bytes.length >= file.size || bytes.length < chunk.length;
      const { rows, count, used } = decode(bytes, Math.min(mostRows, element.count - done), isLast);
      if (used === 0) {
        throw new FileError(
          isLast
            ? `the file is cut off after ${grouped(done)} of its ${grouped(element.count)} ${quoted(element.name)} rows`
            : `${quoted(element.name)} row ${grouped(done + 1)} is longer than ${grouped(CHUNK_BYTES)} bytes`,
        );
      }
      await sink.rows(rows, count, bytes.subarray(0, used));
      done += count;
      position += used;
      await checkpoint(job, 'Reading', position / file.size);
    }
  }
}

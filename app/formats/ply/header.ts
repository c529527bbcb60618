import { FileError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { quoted } from '../../core/text.ts';

export interface ScalarType {
  readonly name: string;
  readonly bytes: number;
  read(view: DataView, at: number, littleEndian: boolean): number;
  /** Little-endian. */
  write(view: DataView, at: number, value: number): void;
}

const scalar = (
  name: string,
  bytes: number,
  read: ScalarType['read'],
  write: ScalarType['write'],
): ScalarType => ({ name, bytes, read, write });

/** Each type has two spellings. */
const SCALARS: readonly [string, ScalarType][] = [
  [
    'int8',
    scalar(
      'char',
      1,
      (view, at) => view.getInt8(at),
      (view, at, value) => view.setInt8(at, value),
    ),
  ],
  [
    'uint8',
    scalar(
      'uchar',
      1,
      (view, at) => view.getUint8(at),
      (view, at, value) => view.setUint8(at, value),
    ),
  ],
  [
    'int16',
    scalar(
      'short',
      2,
      (view, at, little) => view.getInt16(at, little),
      (view, at, value) => view.setInt16(at, value, true),
    ),
  ],
  [
    'uint16',
    scalar(
      'ushort',
      2,
      (view, at, little) => view.getUint16(at, little),
      (view, at, value) => view.setUint16(at, value, true),
    ),
  ],
  [
    'int32',
    scalar(
      'int',
      4,
      (view, at, little) => view.getInt32(at, little),
      (view, at, value) => view.setInt32(at, value, true),
    ),
  ],
  [
    'uint32',
    scalar(
      'uint',
      4,
      (view, at, little) => view.getUint32(at, little),
      (view, at, value) => view.setUint32(at, value, true),
    ),
  ],
  [
    'float32',
    scalar(
      'float',
      4,
      (view, at, little) => view.getFloat32(at, little),
      (view, at, value) => view.setFloat32(at, value, true),
    ),
  ],
  [
    'float64',
    scalar(
      'double',
      8,
      (view, at, little) => view.getFloat64(at, little),
      (view, at, value) => view.setFloat64(at, value, true),
    ),
  ],
];

export interface Property {
  readonly name: string;
  readonly type: ScalarType;
  /** Set for a list: the type of the length that comes before its items. */
  readonly lengthType?: ScalarType;
}

export interface Element {
  readonly name: string;
  readonly count: number;
  readonly properties: Property[];
}

const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;

export interface Header {
  readonly encoding: (typeof ENCODINGS)[number];
  readonly comments: readonly string[];
  readonly elements: readonly Element[];
  /** Where the data starts. */
  readonly bytes: number;
  readonly hasCarriageReturns: boolean;
}

export function scalarType(name: string): ScalarType {
  const match = SCALARS.find(([alias, type]) => name === alias || name === type.name);
  if (!match) throw new FileError(`the header has an unknown property type, ${quoted(name)}`);
  return match[1];
}

function parseProperty(words: readonly string[]): Property | undefined {
  if (words.length === 2) return { type: scalarType(words[0]), name: words[1] };
  if (words.length !== 4 || words[0] !== 'list') return undefined;
  return { lengthType: scalarType(words[1]), type: scalarType(words[2]), name: words[3] };
}

/** `start` is the file's first LIMITS.plyHeaderBytes, or all of a shorter file. */
export function parseHeader(start: Uint8Array): Header {
  // Latin-1 keeps one character to a byte, whatever the comments are written in.
  const end = /^[ \t]*end_header[ \t]*(\r\n|\n|\r|$)/m.exec(Buffer.from(start).toString('latin1'));
  if (!end) {
    const isCutOff = start.length < LIMITS.plyHeaderBytes;
    throw new FileError(
      isCutOff ? 'the file is cut off inside its header' : 'the header has no end_header',
    );
  }
  const lines = new TextDecoder().decode(start.subarray(0, end.index)).split(/\r\n|\n|\r/);

  let encoding: Header['encoding'] | undefined;
  const comments: string[] = [];
  const elements: Element[] = [];
  for (const line of lines.slice(1).map((each) => each.trim())) {
    const [keyword, ...words] = line.split(/\s+/);
    const badLine = (): FileError => new FileError(`the header has a bad line, ${quoted(line)}`);
    if (keyword === 'format') {
      encoding = ENCODINGS.find((name) => name === words[0]);
      if (!encoding) throw badLine();
    } else if (keyword === 'element') {
      if (words.length !== 2 || !/^\d+$/.test(words[1])) throw badLine();
      elements.push({ name: words[0], count: Number(words[1]), properties: [] });
    } else if (keyword === 'property') {
      const property = parseProperty(words);
      if (!property || elements.length === 0) throw badLine();
      elements[elements.length - 1].properties.push(property);
    } else if (keyword === 'comment' || keyword === 'obj_info') {
      comments.push(line.slice(keyword.length).trim());
    } else if (line) {
      // Some exporters leave out the word "comment".
      comments.push(line);
    }
  }

  if (!encoding) throw new FileError('the header has no format line');
  for (const { properties } of elements) {
    const seen = new Set<string>();
    for (const { name } of properties) {
      if (seen.has(name))
        throw new FileError(`the header names the property ${quoted(name)} twice`);
      seen.add(name);
    }
  }
  const bytes = end.index + end[0].length;
  return { encoding, comments, elements, bytes, hasCarriageReturns: end[1] === '\r\n' };
}

/** Where a property that is not a list lies in a row, or -1. */
export const columnOf = ({ properties }: Element, name: string): number =>
  properties.findIndex((each) => each.name === name && !each.lengthType);

export function requiredColumn(element: Element, name: string, things: string): number {
  const column = columnOf(element, name);
  if (column < 0) throw new FileError(`its ${things} have no "${name}" property`);
  return column;
}

// Cuts a PLY by copying the rows that survive, without decoding them. Every value keeps its bits,
// and so do the properties and elements that vitrail knows nothing about.
import { quoted } from '../../core/text.ts';
import { textOf } from '../bytes.ts';
import { withInputFile } from '../input-file.ts';
import type { Destination } from '../writer.ts';
import { isRowLine, readBody, type RowSink } from './body.ts';
import type { Element, Header, Property } from './header.ts';
import { degreeOf, harmonicNames } from './splats.ts';
import { headerBytes } from './write.ts';

export interface Selection {
  /** 1 for each `vertex` row to copy. */
  readonly rows: Uint8Array;
  readonly count: number;
  /** Set to leave out the harmonics above this degree. */
  readonly degree?: number;
}

/** Each property's name in the copy, or undefined for one that is left out. */
function namesInCopy(vertex: Element, degree?: number): (string | undefined)[] {
  if (degree === undefined) return vertex.properties.map(({ name }) => name);
  // The numbers of f_rest run through one channel after another, so fewer bands renumber them.
  const [before, after] = [harmonicNames(degreeOf(vertex)), harmonicNames(degree)];
  return vertex.properties.map(({ name }) =>
    before.includes(name) ? after[before.indexOf(name)] : name,
  );
}

/** The runs of bytes to copy from each binary row, as start and end. */
function spansToCopy({ properties }: Element, isKept: readonly boolean[]): [number, number][] {
  const spans: [number, number][] = [];
  let at = 0;
  for (const [column, { type }] of properties.entries()) {
    if (isKept[column] && isKept[column - 1]) spans[spans.length - 1][1] += type.bytes;
    else if (isKept[column]) spans.push([at, at + type.bytes]);
    at += type.bytes;
  }
  return spans;
}

/** Picks from rows as the file stores them. `wanted` has a 1 or a 0 for each. */
type Picker = (stored: Uint8Array, wanted: Uint8Array) => Uint8Array;

function binaryPicker(vertex: Element, isKept: readonly boolean[]): Picker {
  const spans = spansToCopy(vertex, isKept);
  return (stored, wanted) => {
    const stride = stored.length / wanted.length;
    // The rows are moved down within their own buffer.
    let filled = 0;
    for (let row = 0; row < wanted.length; row++) {
      for (let i = 0; wanted[row] && i < spans.length; i++) {
        stored.copyWithin(filled, row * stride + spans[i][0], row * stride + spans[i][1]);
        filled += spans[i][1] - spans[i][0];
      }
    }
    return stored.subarray(0, filled);
  };
}

const rowLines = (stored: Uint8Array): string[] =>
  textOf(stored)
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter(isRowLine);

const joinLines = (lines: readonly string[]): Uint8Array =>
  Buffer.from(lines.map((line) => `${line}\n`).join(''), 'latin1');

function textPicker(isKept: readonly boolean[]): Picker {
  const narrow = (line: string): string =>
    line
      .split(/\s+/)
      .filter((_, column) => isKept[column])
      .join(' ');
  return (stored, wanted) =>
    joinLines(
      rowLines(stored)
        .filter((_, row) => wanted[row])
        .map(narrow),
    );
}

const propertyLine = ({ name, type, lengthType }: Property): string =>
  `property ${lengthType ? `list ${lengthType.name} ` : ''}${type.name} ${name}`;

/** Such as `edge`, whose rows would name other vertices after a cut. */
const namesVertices = ({ count, properties }: Element): boolean =>
  count > 0 && properties.some(({ name }) => /^vertex(_ind|\d)/.test(name));

/** `vertex` must have no list properties. */
export async function copyPly(
  path: string,
  header: Header,
  vertex: Element,
  { rows, count, degree }: Selection,
  { write, job }: Pick<Destination, 'write' | 'job'>,
): Promise<string[]> {
  const names = namesInCopy(vertex, degree);
  const properties = vertex.properties.flatMap((each, column) =>
    names[column] === undefined ? [] : { ...each, name: names[column] },
  );
  const isStale = (each: Element) => each !== vertex && count < vertex.count && namesVertices(each);
  const copied = header.elements.filter((each) => !isStale(each));
  const lines = copied
    .map((each) => (each === vertex ? { ...each, count, properties } : each))
    .flatMap((each) => [
      `element ${each.name} ${each.count}`,
      ...each.properties.map(propertyLine),
    ]);
  await write(headerBytes(header.comments, lines, header.encoding));

  const isText = header.encoding === 'ascii';
  const isKept = names.map((name) => name !== undefined);
  const pick = isText ? textPicker(isKept) : binaryPicker(vertex, isKept);
  let done = 0;
  const someRows: RowSink = {
    rows: (_, length, stored) => write(pick(stored, rows.subarray(done, (done += length)))),
  };
  const allRows: RowSink = {
    rows: (_, __, stored) => write(isText ? joinLines(rowLines(stored)) : stored),
  };
  const sinks = new Map(copied.map((each) => [each, each === vertex ? someRows : allRows]));
  await withInputFile(path, (file) => readBody(file, header, sinks, job));

  return header.elements
    .filter(isStale)
    .map(({ name }) => `dropped the element ${quoted(name)}, which refers to vertices by number`);
}

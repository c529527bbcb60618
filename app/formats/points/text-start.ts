// Finds, among the titles and comments at the start of a list of points, its heading and first row.
import { FileError } from '../../core/errors.ts';
import { cellsOf, DELIMITERS, lineError, type Delimiter } from './cells.ts';
import { isNumber, isText } from './numbers.ts';
import { BRACKETED, namesCoordinate, rolesNamed } from './roles.ts';

export const MOST_TITLE_LINES = 200;
export const MOST_COLUMNS = 1024;
const LINES_TO_COMPARE = 20;

export const OFFER = 'name the columns with --columns, such as --columns id,y,x,z';

export interface Heading {
  readonly line: number;
  readonly names: readonly string[];
  /** Parted as the rows are, by a mark that no name can hold. */
  readonly isExact: boolean;
}

export interface Start {
  readonly delimiter: Delimiter;
  /** How many lines come before the first row. */
  readonly skipped: number;
  readonly heading?: Heading;
}

/** A spreadsheet's "#N/A" or "#REF!" is no comment, but a value that it lacks. */
export const isComment = (start: string): boolean =>
  /^\s*(#(?!N\/A|[A-Z/0]+[!?](\W|$))|\/\/)/.test(start);

function delimiterOf(line: string): Delimiter | undefined {
  const cellsBy = (delimiter: Delimiter): string[] => cellsOf(line, delimiter);
  const found = DELIMITERS.find((each) => cellsBy(each).filter(isNumber).length >= 3);
  const hasSpacesToo = found === '\t' && cellsBy('\t').some(isText) && cellsBy(' ').every(isNumber);
  return hasSpacesToo ? ' ' : found;
}

function namesIn(line: string, delimiter: Delimiter): string[] {
  const text = line.replace(/^[#/% ]+/, '');
  return cellsOf(delimiter === ' ' ? text.replace(BRACKETED, '') : text, delimiter);
}

/** A heading in a comment may be parted otherwise than the rows. */
function headingAt(lines: readonly string[], line: number, ofRows: Delimiter): Heading | undefined {
  for (const delimiter of [ofRows, ...DELIMITERS]) {
    const names = namesIn(lines[line], delimiter);
    if (names.length > MOST_COLUMNS || !rolesNamed(names)) continue;
    return { line, names, isExact: delimiter === ofRows && delimiter !== ' ' };
  }
  return undefined;
}

/** pandas numbers the columns that have no names, and leaves its index without one. */
function isNumbering(cells: readonly string[], next: readonly string[]): boolean {
  const numbers = cells.slice(Number(cells[0] === ''));
  if (numbers.length < 3 || numbers.some((cell, i) => cell !== String(i))) return false;
  return cells[0] === '' || next.slice(0, 3).every((cell) => /[.e]/.test(cell));
}

/** The first line of numbers that is parted as most are. A title may have numbers too. */
function firstRow(lines: readonly string[]): { delimiter: Delimiter; line: number } {
  for (const mayBeNamed of [false, true]) {
    const found: { delimiter: Delimiter; line: number }[] = [];
    for (const [line, text] of lines.slice(0, MOST_TITLE_LINES).entries()) {
      const isAside = isComment(text) && !(mayBeNamed && /^#\S/.test(text));
      const delimiter = isAside ? undefined : delimiterOf(text);
      if (delimiter && found.push({ delimiter, line }) === LINES_TO_COMPARE) break;
    }
    const votes = ({ delimiter }: (typeof found)[number]): number =>
      found.filter((each) => each.delimiter === delimiter).length;
    const likeliest = found.toSorted((a, b) => votes(b) - votes(a)).at(0);
    if (likeliest) return likeliest;
  }
  const line = lines.findIndex((text) => text.trim() && !isComment(text));
  if (line < 0) throw new FileError('it has no rows of x, y and z');
  throw lineError(line, lines[line], 'neither this nor what follows is a row of x, y and z');
}

/** Past any line of units, or rule. */
function afterHeading(lines: readonly string[], { line }: Heading): number {
  const isAside = (text: string): boolean =>
    !/\d|nan/i.test(text) && text.split('"').length % 2 > 0;
  let skipped = line + 1;
  while (skipped < lines.length && isAside(lines[skipped])) skipped++;
  return skipped;
}

/** A spreadsheet's heading shows how its rows are parted, whatever their cells hold. */
function tableStart(lines: readonly string[]): Start | undefined {
  for (const [line, text] of lines.slice(0, MOST_TITLE_LINES).entries()) {
    const heading = isComment(text) ? undefined : headingAt(lines, line, ' ');
    if (!heading && delimiterOf(text)) return undefined;
    if (!heading) continue;
    const skipped = afterHeading(lines, heading);
    const next = lines.slice(skipped, skipped + LINES_TO_COMPARE).join('');
    const delimiter = DELIMITERS.find(
      (each) => each !== ' ' && headingAt(lines, line, each)?.isExact,
    );
    if (!delimiter || (next && !next.includes(delimiter))) return undefined;
    return { delimiter, skipped, heading: headingAt(lines, line, delimiter) };
  }
  return undefined;
}

/** `lines` are the file's first. */
export const findStart = (lines: readonly string[]): Start => tableStart(lines) ?? listStart(lines);

function listStart(lines: readonly string[]): Start {
  const { delimiter, line: first } = firstRow(lines);
  const cellsAt = (line: number): string[] => cellsOf(lines[line] ?? '', delimiter);
  if (delimiter !== ' ' && isNumbering(cellsAt(first), cellsAt(first + 1))) {
    const heading = { line: first, names: cellsAt(first), isExact: true };
    return { delimiter, skipped: first + 1, heading };
  }

  // The nearest heading wins. One may follow a title that passed for a row.
  const nearby = Array.from({ length: first + LINES_TO_COMPARE }, (_, line) => line);
  const isTitleRow = cellsAt(first).some(isText);
  const candidates = [
    ...nearby.slice(0, first).reverse(),
    ...(isTitleRow ? nearby.slice(first, lines.length) : []),
  ];
  for (const line of candidates) {
    const heading = headingAt(lines, line, delimiter);
    if (heading) return { delimiter, skipped: afterHeading(lines, heading), heading };
  }

  // A line above that is as wide as the rows is a row with a fault, or a heading that says too little.
  const width = cellsAt(first).length;
  let skipped = first;
  for (let line = first - 1; line >= 0; line--) {
    const names = namesIn(lines[line], delimiter);
    if (names.length <= 1) continue;
    const isWide = names.length >= width || (names.length > 2 && delimiter !== ' ');
    if (isComment(lines[line])) {
      if (isWide && /^#\S/.test(lines[line]) && delimiterOf(lines[line])) skipped = line;
      else if (names.length === width && names.filter(namesCoordinate).length > 1) {
        return { delimiter, skipped, heading: { line, names, isExact: false } };
      }
      continue;
    }
    const isSentence = delimiter === ' ' && (names.length !== width || width === 3);
    if (names.length === width && 2 * names.filter(isNumber).length >= width) skipped = line;
    else if (!isWide || (isSentence && !names.some(namesCoordinate))) break;
    else return { delimiter, skipped, heading: { line, names, isExact: delimiter !== ' ' } };
  }
  return { delimiter, skipped };
}

// Points as text, a row each. There is no standard: columns go by a heading, or by their values.
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { grouped, quoted } from '../../core/text.ts';
import { partOf } from '../../scene/batches.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { linesOf } from '../lines.ts';
import { parseNumber } from '../ply/body.ts';
import { CloudBuilder, columnsNamed, type PointColumns } from './cloud.ts';

const MOST_TITLE_LINES = 100;
const MOST_COLUMNS = 256;
const ROWS_TO_JUDGE_BY = 200;

type Splitter = (line: string) => string[];

/** Where something else parts the values, a comma is a decimal point. */
function splitterFor(line: string): Splitter {
  const withPoints = (text: string): string => text.replaceAll(',', '.');
  if (line.includes(';')) return (text) => withPoints(text).split(';');
  if (line.includes('|')) return (text) => withPoints(text).split('|');
  const hasDecimalCommas = /^[^\s,]+(,\d[^\s,]*)?(\s+[^\s,]+(,\d[^\s,]*)?){2,}$/.test(line);
  if (line.includes(',') && !hasDecimalCommas) return (text) => text.split(',');
  return (text) => withPoints(text).split(/\s+/);
}

/** Spreadsheets quote cells, and pad rows with empty ones. */
const tidy = (line: string): string =>
  line
    .replaceAll('"', '')
    .replaceAll('−', '-')
    .replace(/(?<![\s,;])[\s,;]+$/, '')
    .trimStart();

const isNumber = (word: string): boolean => /^\s*[+-]?(\.?\d[\d.e+-]*|nan|inf)\s*$/i.test(word);

/**
 * A comment, a blank line, or the count that comes before each scan in a .pts file. A spreadsheet's
 * "#N/A" or "#REF!" is no comment, but a row that lacks its x.
 */
const isAside = (line: string): boolean => /^(#(?!N\/A|[A-Z/0]+[!?][\s,;])|\/\/|\d*$)/.test(line);

/** Without a heading: x, y, z, then perhaps an intensity, colours or a normal, in any order. */
function guessColumns(rows: readonly number[][]): PointColumns {
  const width = rows[0].length;
  const triples = (first: number) => rows.map((row) => row.slice(first, first + 3));
  const isNormal = (first: number): boolean =>
    triples(first).every((triple) => Math.abs(Math.hypot(...triple) - 1) < 0.02);
  const fitsColour = (first: number, fits: (value: number) => boolean): boolean =>
    first + 3 <= width && !isNormal(first) && triples(first).flat().every(fits);
  const isColour = (first: number): boolean =>
    fitsColour(first, (value) => value >= 0 && value <= 1) ||
    fitsColour(first, (value) => Number.isInteger(value) && value >= 0 && value <= 65535);
  const endsInAlpha = rows.every((row) => row[6] === 255 || row[6] === 1);
  const startsWithNormal = width >= 6 && isNormal(3);

  const usualStarts = width === 7 && !endsInAlpha ? [4, 3] : [3, 4];
  const start = (startsWithNormal ? [6] : usualStarts).find(isColour);
  return {
    width,
    position: [0, 1, 2],
    colour: start === undefined ? undefined : [start, start + 1, start + 2],
    intensity: width > 3 && start !== 3 && !startsWithNormal ? 3 : undefined,
  };
}

interface Layout {
  readonly titleLines: number;
  readonly split: Splitter;
  readonly columns: PointColumns;
  readonly notes: readonly string[];
}

function headedLayout(line: string, titleLines: number, next = ''): Layout | undefined {
  const heading = line.replace(/^[#/\s]+/, '').replace(/\s*[([][^()[\]]*[)\]]/g, '');
  const names = heading.split(/[,;|\t]/.test(heading) ? /[,;|\t]/ : /\s+/);
  const columns = columnsNamed(names.slice(0, MOST_COLUMNS).map((name) => name.trim()));
  if (columns.position.includes(-1)) return undefined;
  return { titleLines, split: splitterFor(next), columns, notes: [] };
}

function findLayout(lines: readonly string[]): Layout {
  for (const [index, line] of lines.slice(0, MOST_TITLE_LINES).entries()) {
    // A heading may have a second line, of units.
    const next = index + (/^\D+$/.test(lines[index + 1] ?? '') ? 2 : 1);
    const rest = lines.slice(next).filter((each) => !isAside(each));
    const headed = headedLayout(line, next, rest[0]);
    if (headed) return headed;

    const split = splitterFor(line);
    const words = split(line);
    if (words.length < 3 || words.length > MOST_COLUMNS || !words.every(isNumber)) continue;
    const rows = [line, ...rest.slice(0, ROWS_TO_JUDGE_BY)].map((each) => split(each).map(Number));
    const columns = guessColumns(rows);
    const { colour, intensity } = columns;
    const guesses = [
      ...(intensity ? [`column ${intensity + 1} is taken as intensity`] : []),
      ...(colour ? [`columns ${colour[0] + 1} to ${colour[2] + 1} are taken as RGB`] : []),
    ];
    const notes = guesses.length ? [`it has no heading, so ${guesses.join(', and ')}`] : [];
    return { titleLines: index, split, columns, notes };
  }
  throw new FileError('it has no rows of x, y and z');
}

/** Only the `used` columns are parsed, so the others may hold labels. */
function parseRow(
  words: string[],
  { columns }: Layout,
  used: number[],
  rows: Float64Array,
  row: number,
) {
  if (words.length > columns.width) throw new FileError(`it has more than ${columns.width} values`);
  for (const column of used) {
    const word = words[column]?.trim();
    if (!word) throw new FileError(`its value ${column + 1} is missing`);
    rows[row * columns.width + column] = parseNumber(word);
  }
}

export async function readXyz(file: InputFile, job: Job): Promise<Contents> {
  // Counting the lines first lets the cloud be allocated once, at its true size.
  const start: string[] = [];
  let lineCount = 0;
  for await (const lines of linesOf(file, partOf(job, 0, 2))) {
    const wanted = Math.max(MOST_TITLE_LINES + ROWS_TO_JUDGE_BY - lineCount, 0);
    start.push(...lines.slice(0, wanted).map(tidy));
    lineCount += lines.length;
  }
  const layout = findLayout(start);
  const { columns } = layout;
  const used = [columns.position, columns.colour ?? [], columns.intensity ?? []].flat();
  const cloud = new CloudBuilder(lineCount, columns, 1);

  let lineNumber = 0;
  for await (const lines of linesOf(file, partOf(job, 1, 2))) {
    const rows = new Float64Array(lines.length * columns.width);
    let count = 0;
    for (const line of lines.map(tidy)) {
      if (++lineNumber <= layout.titleLines || isAside(line)) continue;
      try {
        parseRow(layout.split(line), layout, used, rows, count++);
      } catch (error) {
        const { message } = error as FileError;
        throw new FileError(`line ${grouped(lineNumber)}, ${quoted(line)}: ${message}`);
      }
    }
    cloud.rows(rows, count);
  }
  const contents = cloud.finish('RFU');
  return { ...contents, notes: [...contents.notes, ...layout.notes] };
}

// Text as rows of cells.
import Papa from 'papaparse';
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { grouped, quoted } from '../../core/text.ts';
import type { Source } from '../bytes.ts';
import { blocksOf, countLines } from '../lines.ts';

/** A space stands for any run of spaces and tabs. The likelier to be meant comes first. */
export const DELIMITERS = [';', '\t', '|', ',', ' '] as const;
export type Delimiter = (typeof DELIMITERS)[number];

/** Kept, because `Papa.parse` leaves garbage at each call that doubles the time of a large file. */
const PARSERS = DELIMITERS.map(
  (delimiter) => new Papa.Parser({ delimiter, newline: '\n', fastMode: false }),
);

/** A quote that is still open after this many characters is a stray one. */
const MOST_QUOTED_LENGTH = 2 ** 20;

/** A comment of words is no place for a quote to open, and CSV allows no space before one. */
const tidyQuotes = (text: string, delimiter: Delimiter): string =>
  delimiter === ' '
    ? text.replace(/^(# |\/\/).*/gm, (line) => line.replaceAll('"', ''))
    : text.replace(new RegExp(`([${delimiter}]|^) +"`, 'gm'), '$1"');

function parse(text: string, delimiter: Delimiter) {
  if (delimiter === ' ' && /\t| {2}|^ | $/m.test(text)) {
    text = text.replace(/[ \t]{2,}|\t/g, ' ').replace(/^ | $/gm, '');
  }
  if (text.includes('"')) text = tidyQuotes(text, delimiter);
  // The line feed makes a row even of no text.
  const parser = PARSERS[DELIMITERS.indexOf(delimiter)];
  const { data, errors } = parser.parse(`${text}\n`, 0, false) as Papa.ParseResult<string[]>;
  const error = errors.at(0);
  if (errors.at(-1)?.code !== 'MissingQuotes') data.pop();
  return { rows: data, error };
}

/** Spreadsheets pad rows with empty cells. */
export const filledLength = (cells: readonly string[]): number =>
  cells.findLastIndex((cell) => cell.trim()) + 1;

export function cellsOf(line: string, delimiter: Delimiter): string[] {
  const [cells = []] = parse(line, delimiter).rows;
  return cells.slice(0, filledLength(cells)).map((cell) => cell.trim());
}

export const lineError = (index: number, line: string, cause: string): FileError =>
  new FileError(`line ${grouped(index + 1)}, ${quoted(line.trim())}: ${cause}`);

export interface Run {
  readonly rows: readonly (readonly string[])[];
  /** Quotes the line that a row starts on. */
  errorAt(row: number, cause: string): FileError;
}

/** Streams the rows that follow the first `skipped` lines. A quoted cell may hold line breaks. */
export async function* runsOf(
  source: Source,
  { delimiter, skipped }: { delimiter: Delimiter; skipped: number },
  job: Job,
): AsyncGenerator<Run, void> {
  let linesBefore = 0;
  let open: { text: string; error: FileError } | undefined;
  for await (const block of blocksOf(source, job)) {
    let text = open ? `${open.text}\n${block}` : block;
    if (linesBefore < skipped) {
      const lines = text.split('\n');
      const rest = lines.slice(skipped - linesBefore);
      linesBefore += lines.length - rest.length;
      if (rest.length === 0) continue;
      text = rest.join('\n');
    }
    const [{ rows, error }, firstLine] = [parse(text, delimiter), linesBefore];
    const lineOf = (row: number): number =>
      rows.slice(0, row).reduce((sum, cells) => sum + countLines(cells.join()), 0);
    const errorAt = (row: number, cause: string): FileError =>
      lineError(firstLine + lineOf(row), text.split('\n')[lineOf(row)] ?? '', cause);

    open = undefined;
    if (error) {
      const row = error.row ?? 0;
      const rest = text.split('\n').slice(lineOf(row)).join('\n');
      open = { text: rest, error: errorAt(row, 'a quote is not closed where its cell ends') };
      if (error.code !== 'MissingQuotes' || rest.length > MOST_QUOTED_LENGTH) throw open.error;
      rows.length = row;
    }
    linesBefore += countLines(text) - (open ? countLines(open.text) : 0);
    yield { rows, errorAt };
  }
  if (open) throw open.error;
}

// What the columns of a list of points hold: by `--columns`, by its heading, or by its values.
import { FileError, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/text.ts';
import { boundsOf } from '../../scene/positions.ts';
import type { Source } from '../bytes.ts';
import type { OpenOptions } from '../format.ts';
import { linesOf } from '../lines.ts';
import { filledLength, lineError, runsOf } from './cells.ts';
import { looksLikeDegrees } from './geographic.ts';
import { doubtAbout, guessNotes, guessRoles } from './guess.ts';
import {
  isAmbiguous,
  isInThousands,
  isNumber,
  isText,
  numberIn,
  provenMark,
  type DecimalMark,
} from './numbers.ts';
import { drawnColumns, namesLongitude, rolesNamed, type Roles } from './roles.ts';
import {
  findStart,
  isComment,
  MOST_COLUMNS,
  MOST_TITLE_LINES,
  OFFER,
  type Start,
} from './text-start.ts';

const ROWS_TO_JUDGE_BY = 500;
/** A line of the most columns, each a long number, is shorter. */
const MOST_JUDGED_LENGTH = 2 ** 16;

export interface Layout extends Start {
  /** One for each column, which is empty if nothing names it. */
  readonly names: readonly string[];
  readonly roles: Roles;
  readonly marks: readonly DecimalMark[];
  /** Set if cells past the last column cannot have pushed any value out of its own. */
  readonly allowsMore: boolean;
  readonly isInDegrees: boolean;
  readonly notes: readonly string[];
}

type Cells = readonly string[];

/** A blank line, or the count that comes before each scan in a .pts file. */
export const isBlankOrCount = (cells: Cells): boolean =>
  !cells[1] && filledLength(cells) <= 1 && /^\s*\d*\s*$/.test(cells[0]);

/** Such as "#1", which is no comment if a position follows it. */
export const mayBeNamedPoint = (cells: Cells, { delimiter }: Start): boolean =>
  cells[0].trim().startsWith('#') &&
  (delimiter !== ' ' || cells[0] !== '#') &&
  cells.filter(isNumber).length >= 3;

/** "PNEZD", as Civil 3D names its formats, is a letter for each column. */
function namesGiven(columns: NonNullable<OpenOptions['columns']>): string[] {
  const text = String(columns);
  const names = text.split(text.includes(',') ? ',' : '').map((name) => name.trim());
  if (names.length > MOST_COLUMNS || !rolesNamed(names)) {
    throw new UsageError(
      `the columns ${quoted(text)} must name each of x, y and z once, or lon, lat and z`,
    );
  }
  return names.map((name) => (/^[_-]$/.test(name) ? '' : name));
}

async function firstLines(source: Source, job: Job): Promise<string[]> {
  const lines: string[] = [];
  for await (const more of linesOf(source, job)) {
    lines.push(...more.slice(0, MOST_TITLE_LINES).map((line) => line.slice(0, MOST_JUDGED_LENGTH)));
    if (lines.length >= MOST_TITLE_LINES) break;
  }
  return lines;
}

/** Rows from all through the start of the file. Missing returns say nothing, unless they are all. */
async function sampleRows(source: Source, start: Start, job: Job): Promise<Cells[]> {
  const [telling, others]: Cells[][] = [[], []];
  for await (const run of runsOf(source, start, job)) {
    for (const [row, stored] of run.rows.entries()) {
      if (isBlankOrCount(stored)) continue;
      const cells = stored.slice(0, filledLength(stored)).map((cell) => cell.trim());
      const isTelling =
        !isComment(cells[0]) && cells.slice(0, 3).some((cell) => !/^-?[0.,]+$|^nan$/i.test(cell));
      if (cells.length > MOST_COLUMNS && !isComment(cells[0])) {
        throw run.errorAt(row, `it has more than ${MOST_COLUMNS} values`);
      }
      if (isTelling && telling.push(cells) === ROWS_TO_JUDGE_BY) return telling;
      const mayBeRow =
        (!isComment(cells[0]) || mayBeNamedPoint(cells, start)) && cells.length <= MOST_COLUMNS;
      if (!isTelling && mayBeRow && others.length < ROWS_TO_JUDGE_BY) others.push(cells);
    }
  }
  if (telling.length + others.length === 0) throw new FileError('it holds no points');
  return telling.length > 0 ? telling : others;
}

/** Undefined for a column whose numbers, such as "1,234", could be read either way. */
function marksOf(columns: readonly Cells[], { delimiter }: Start): (DecimalMark | undefined)[] {
  const ofFile = provenMark(columns.flat());
  const hasThousands = columns.some((cells) => cells.some(isInThousands));
  return columns.map((cells) => {
    const own = provenMark(cells);
    const example = cells.find(isAmbiguous);
    if (own || !example) return own ?? ofFile ?? '.';
    const mark = example.includes(',') ? ',' : '.';
    const isDecimal = ofFile ? mark === ofFile : mark !== delimiter;
    if (isDecimal) return mark;
    return hasThousands ? ofFile : undefined;
  });
}

/** Such as pandas, R and QGIS give to columns that had no names. */
const PLACEHOLDER = /^((v|var|col|column|field)[_ ]?)?\d+$/i;

const shifted = ({ position, colour, normal, intensity }: Roles, by: number): Roles => {
  const [move, moveAll] = [
    (column: number) => column + by,
    (columns?: readonly number[]) => columns?.map((column) => column + by),
  ];
  return {
    position: position.map(move),
    colour: moveAll(colour),
    normal: moveAll(normal),
    intensity: intensity && move(intensity),
  };
};

export async function findLayout(source: Source, options: OpenOptions, job: Job): Promise<Layout> {
  const given = options.columns === undefined ? undefined : namesGiven(options.columns);
  const lines = await firstLines(source, job);
  const start = findStart(lines);
  const { heading } = start;
  const sample = await sampleRows(source, start, job);
  const refuse = (cause: string, line = heading?.line ?? start.skipped): never => {
    throw lineError(line, lines[line] ?? '', cause);
  };

  const widest = Math.max(...sample.map(({ length }) => length));
  const named = given ?? heading?.names;
  const width = Math.max(named?.length ?? sample[0].length, given ? widest : 0);
  const columns = Array.from({ length: width }, (_, k) => sample.map((cells) => cells[k] ?? ''));
  const provenMarks = marksOf(columns, start);
  const marks = provenMarks.map((mark) => mark ?? '.');
  const values = sample.map((cells) =>
    marks.map((mark, k) => numberIn(cells[k] ?? '', mark) ?? NaN),
  );
  const isWords = (column: number): boolean => columns[column].some(isText);

  let roles = named && rolesNamed(named);
  let notes: string[] = [];
  if (
    roles &&
    !given &&
    !heading?.isExact &&
    widest !== width &&
    !(widest > width && isWords(width - 1))
  ) {
    refuse(`the heading has ${width} names, and the rows have ${widest} values; ${OFFER}`);
  }
  const isGuessed = !roles;
  if (!roles) {
    const index = Number(heading?.names[0] === '');
    if (heading && !heading.names.slice(index).every((name) => PLACEHOLDER.test(name))) {
      refuse(`the heading does not say which one column is each of x, y and z; ${OFFER}`);
    }
    const rows = values.map((row) => row.slice(index));
    const isScan = lines.slice(0, start.skipped).some((line) => /^\s*\d+\s*$/.test(line));
    const doubt = [0, 1, 2].every((k) => isNumber(sample[0][index + k] ?? ''))
      ? !isScan && doubtAbout(rows)
      : 'it does not start with three numbers';
    if (doubt) refuse(`no heading names its columns, and ${doubt}; ${OFFER}`, start.skipped);
    roles = shifted(guessRoles(rows), index);
    notes = guessNotes(roles);
  }

  const unclear = drawnColumns(roles).find((column) => !provenMarks[column]);
  if (unclear !== undefined) {
    const example = quoted(columns[unclear].find(isAmbiguous) ?? '');
    refuse(
      `${example} may hold decimals or thousands; save it without thousands separators`,
      start.skipped,
    );
  }
  const { position } = roles;
  const names = columns.map((_, k) =>
    isGuessed ? '' : given?.[k] || (heading?.names.length === width ? heading.names[k] : ''),
  );
  const places = values
    .map((row) => position.map((k) => row[k]))
    .filter((row) => row.some(Boolean) && row.every(Number.isFinite));
  const isInDegrees =
    namesLongitude(names[position[0]]) ||
    (!given && looksLikeDegrees(boundsOf(Float64Array.from(places.flat()))));
  const firstWords = columns.findIndex((_, column) => isWords(column));
  const allowsMore = firstWords === width - 1;
  return { ...start, names, roles, marks, allowsMore, isInDegrees, notes };
}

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
  /** With fewer cells than this, a row has lost one, and the rest may have moved up. */
  readonly leastCells: number;
  /** Set if the last column runs on: a description of several words, or a list. */
  readonly runsOn: boolean;
  /** Set if it was seen to. */
  readonly hasMore: boolean;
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

function shifted({ position, colour, normal, intensity }: Roles, by: number): Roles {
  const move = (column: number): number => column + by;
  return {
    position: position.map(move),
    colour: colour?.map(move),
    normal: normal?.map(move),
    intensity: intensity && move(intensity),
  };
}

/** Tabs that only line the values up leave empty cells, and yet every row has as many values. */
function isAlignedByTabs({ delimiter, heading }: Start, sample: readonly Cells[]): boolean {
  const rows = heading ? [heading.names, ...sample] : sample;
  const values = rows.map((cells) => cells.filter(Boolean).length);
  const hasGaps = rows.some((cells, row) => cells.length > values[row]);
  const hasSpaces = rows.some((cells) => cells.some((cell) => cell.includes(' ')));
  // In a table, cells that are empty here and there leave the rows equally long.
  const shapes = new Set(rows.map((cells) => cells.map(Boolean).join()));
  const isTable = shapes.size > 1 && new Set(rows.map(({ length }) => length)).size === 1;
  return delimiter === '\t' && hasGaps && !hasSpaces && !isTable && new Set(values).size === 1;
}

const partedBySpaces = ({ heading, skipped }: Start): Start => ({
  delimiter: ' ',
  skipped,
  heading: heading && { ...heading, names: heading.names.filter(Boolean), isExact: false },
});

/** Throws an error that quotes a line. */
type Refuse = (line: number, cause: string) => never;

/** For a list with no heading, or one of placeholders. */
function guessedRoles(
  { heading, skipped }: Start,
  [first]: readonly Cells[],
  values: readonly number[][],
  isScan: boolean,
  refuse: Refuse,
): Roles {
  const index = Number(heading?.names[0] === '');
  if (heading && !heading.names.slice(index).every((name) => PLACEHOLDER.test(name))) {
    refuse(heading.line, `the heading does not say which columns are x, y and z; ${OFFER}`);
  }
  const rows = values.map((row) => row.slice(index));
  const doubt = [0, 1, 2].every((k) => isNumber(first[index + k] ?? ''))
    ? !isScan && doubtAbout(rows)
    : 'it does not start with three numbers';
  if (doubt) refuse(skipped, `no heading names its columns, and ${doubt}; ${OFFER}`);
  return shifted(guessRoles(rows), index);
}

function seemsInDegrees(values: readonly number[][], { position }: Roles): boolean {
  const places = values
    .map((row) => position.map((column) => row[column]))
    .filter((place) => place.some(Boolean) && place.every(Number.isFinite));
  return looksLikeDegrees(boundsOf(Float64Array.from(places.flat())));
}

/** `lines` are the file's first, and `sample` is its first rows. */
function layoutOf(
  start: Start,
  lines: readonly string[],
  sample: readonly Cells[],
  given?: string[],
): Layout {
  const { heading, skipped, delimiter } = start;
  const refuse: Refuse = (line, cause) => {
    throw lineError(line, lines[line] ?? '', cause);
  };
  const lengths = sample.map(({ length }) => length);
  const [narrowest, widest] = [Math.min(...lengths), Math.max(...lengths)];
  const named = given ?? heading?.names;
  const endsInList = !!given && narrowest < widest && widest > given.length && !heading?.isExact;
  const width = Math.max(named?.length ?? lengths[0], given && !endsInList ? widest : 0);
  const columns = Array.from({ length: width }, (_, k) => sample.map((cells) => cells[k] ?? ''));
  const areWords = columns.map((cells) => cells.some(isText));
  const provenMarks = marksOf(columns, start);
  const marks = provenMarks.map((mark) => mark ?? '.');
  const values = sample.map((cells) =>
    marks.map((mark, k) => numberIn(cells[k] ?? '', mark) ?? NaN),
  );

  const namedRoles = named && rolesNamed(named);
  const fitsRows = widest === width || (widest > width && areWords[width - 1]);
  if (namedRoles && !given && heading && !heading.isExact && !fitsRows) {
    refuse(heading.line, `it has ${width} names, and the rows have ${widest} values; ${OFFER}`);
  }
  const isScan = lines.slice(0, skipped).some((line) => /^\d+$/.test(line.trim()));
  const roles = namedRoles ?? guessedRoles(start, sample, values, isScan, refuse);
  const empty = roles.position.find((column) => columns[column].every((cell) => !cell));
  if (empty !== undefined && sample.length > 1 && empty < widest)
    refuse(skipped, `its column ${empty + 1} is empty from the first row on; ${OFFER}`);
  const unclear = drawnColumns(roles).find((column) => !provenMarks[column]);
  if (unclear !== undefined) {
    const example = quoted(columns[unclear].find(isAmbiguous) ?? '');
    refuse(
      skipped,
      `${example} may hold decimals or thousands; save it without thousands separators`,
    );
  }

  const inHeading = namedRoles && heading?.names.length === width ? heading.names : [];
  const names = columns.map((_, k) => given?.[k] || (inHeading[k] ?? ''));
  // Between spaces an empty cell leaves no trace, so only a description may be left out.
  const isDescribed =
    areWords[width - 1] || /^(d|desc|description|code|note)$/i.test(names[width - 1]);
  const lastNeeded =
    delimiter === ' ' ? areWords.lastIndexOf(false, width - 1 - Number(isDescribed)) : 0;
  return {
    ...start,
    names,
    roles,
    marks,
    leastCells: Math.max(...roles.position, lastNeeded) + 1,
    runsOn:
      (isDescribed || endsInList) && (delimiter === ' ' || !areWords.slice(0, -1).includes(true)),
    hasMore: widest > width,
    isInDegrees:
      namesLongitude(names[roles.position[0]]) || (!given && seemsInDegrees(values, roles)),
    notes: namedRoles ? [] : guessNotes(roles),
  };
}

export async function findLayout(source: Source, options: OpenOptions, job: Job): Promise<Layout> {
  const given = options.columns === undefined ? undefined : namesGiven(options.columns);
  const lines = await firstLines(source, job);
  const start = findStart(lines);
  const sample = await sampleRows(source, start, job);
  if (given || !isAlignedByTabs(start, sample)) return layoutOf(start, lines, sample, given);
  const closedUp = sample.map((cells) => cells.filter(Boolean));
  return layoutOf(partedBySpaces(start), lines, closedUp);
}

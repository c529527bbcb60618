// Points as text, a row each. There is no standard.
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/text.ts';
import { partOf } from '../../scene/batches.ts';
import type { Contents, OpenOptions } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { blocksOf, countLines } from '../lines.ts';
import { scalarType, type ScalarType } from '../ply/header.ts';
import { filledLength, runsOf } from './cells.ts';
import { readCloud } from './cloud.ts';
import { FOOT, isOnEarth, wrapped, type Geography } from './geographic.ts';
import { isNumber, numberIn } from './numbers.ts';
import { drawnColumns } from './roles.ts';
import type { PointTable, TakeRows } from './table.ts';
import { findLayout, isBlankOrCount, mayBeNamedPoint, type Layout } from './text-layout.ts';
import { isComment, OFFER } from './text-start.ts';

const ROWS_AT_A_TIME = 2 ** 12;

const SUMMARY = /^((grand )?total|sum|summe|average|mean)$/i;

type Cells = readonly string[];

const isNamedPoint = (cells: Cells, layout: Layout): boolean =>
  mayBeNamedPoint(cells, layout) &&
  layout.roles.position.every((column) => isNumber(cells[column] ?? ''));

/** As where files were joined. */
const repeatsHeading = (cells: Cells, { heading }: Layout): boolean =>
  !!heading?.names.every((name, column) => name === cells[column]?.trim());

/** Text in a column that is drawn is a fault. In any other it is NaN, and `onText` hears of it. */
async function readRows(
  file: InputFile,
  layout: Layout,
  wanted: readonly number[],
  { take, onText }: { take: TakeRows; onText?: (column: number) => void },
  job: Job,
): Promise<void> {
  const { names, marks, roles, leastCells, runsOn } = layout;
  const drawn = drawnColumns(roles);
  const isLabelled = !drawn.includes(0);
  const rows = new Float64Array(ROWS_AT_A_TIME * wanted.length);

  const faultIn = (cells: Cells, at: number): string | undefined => {
    if (cells.length < leastCells) return `its value ${cells.length + 1} is missing`;
    if (cells.length > names.length && !runsOn && filledLength(cells) > names.length) {
      return `it has more than ${names.length} values; ${OFFER}`;
    }
    if (isLabelled && SUMMARY.test(cells[0])) return 'it sums up the other rows, and is no point';
    for (let k = 0; k < wanted.length; k++) {
      const column = wanted[k];
      const value = numberIn(cells[column] ?? '', marks[column]);
      rows[at + k] = value ?? NaN;
      if (value !== undefined) continue;
      if (drawn.includes(column)) return `${quoted(cells[column].trim())} is not a number`;
      onText?.(column);
    }
    return undefined;
  };

  let count = 0;
  for await (const run of runsOf(file, layout, job)) {
    for (let row = 0; row < run.rows.length; row++) {
      const cells = run.rows[row];
      if (isBlankOrCount(cells)) continue;
      if (isComment(cells[0]) && !isNamedPoint(cells, layout)) continue;
      const fault = faultIn(cells, count * wanted.length);
      if (fault && repeatsHeading(cells, layout)) continue;
      if (fault) throw run.errorAt(row, fault);
      if (++count < ROWS_AT_A_TIME) continue;
      await take(rows, count);
      count = 0;
    }
  }
  await take(rows, count);
}

const WHOLE_TYPES = [
  ['uchar', 0, 255],
  ['ushort', 0, 65535],
  ['int', -(2 ** 31), 2 ** 31 - 1],
] as const;

async function measureTypes(file: InputFile, layout: Layout, job: Job) {
  const columns = layout.names.map(() => ({ least: 0, most: 0, isWhole: true, isText: false }));
  // The position comes first, so that a heading is known for one before its names count as text.
  const wanted = [...new Set([...layout.roles.position, ...columns.keys()])];
  const take: TakeRows = (rows, count) => {
    for (let at = 0; at < count * columns.length; at++) {
      const column = columns[wanted[at % columns.length]];
      column.least = Math.min(column.least, rows[at]);
      column.most = Math.max(column.most, rows[at]);
      column.isWhole &&= Number.isInteger(rows[at]);
    }
  };
  const onText = (column: number): void => void (columns[column].isText = true);
  await readRows(file, layout, wanted, { take, onText }, job);
  return columns.map(({ least, most, isWhole, isText }): ScalarType | undefined => {
    const fitting = WHOLE_TYPES.find(([, low, high]) => isWhole && least >= low && most <= high);
    return isText ? undefined : scalarType(fitting?.[0] ?? 'double');
  });
}

/** The middle of the bounds, as a LAS file's header gives it. */
async function geographyOf(file: InputFile, layout: Layout, job: Job): Promise<Geography> {
  const { position } = layout.roles;
  let first: number | undefined;
  let [west, east, south, north] = [0, 0, 90, -90];
  const take: TakeRows = (rows, count) => {
    for (let at = 0; at < 2 * count; at += 2) {
      const [longitude, latitude] = [rows[at], rows[at + 1]];
      if (!Number.isFinite(longitude + latitude) || (longitude === 0 && latitude === 0)) continue;
      if (!isOnEarth([longitude, latitude])) {
        throw new FileError(`${longitude}, ${latitude} is no longitude and latitude; ${OFFER}`);
      }
      const eastOfFirst = wrapped(longitude - (first ??= longitude));
      [west, east] = [Math.min(west, eastOfFirst), Math.max(east, eastOfFirst)];
      [south, north] = [Math.min(south, latitude), Math.max(north, latitude)];
    }
  };
  await readRows(file, layout, position.slice(0, 2), { take }, job);
  const isInFeet = /(ft|feet)\W*$/i.test(layout.names[position[2]].slice(-20));
  const middle = [(first ?? 0) + (west + east) / 2, (south + north) / 2] as const;
  return { middle, heightUnit: isInFeet ? FOOT : 1 };
}

export async function readXyz(file: InputFile, job: Job, options: OpenOptions): Promise<Contents> {
  const quietly = { signal: job.signal };
  const layout = await findLayout(file, options, quietly);
  // Counting the lines first lets the cloud be allocated once, at its true size.
  let mostRows = -layout.skipped;
  for await (const block of blocksOf(file, quietly)) mostRows += countLines(block);

  const { names, roles, isInDegrees } = layout;
  const table: PointTable = {
    mostRows,
    names,
    roles,
    leastWhite: 1,
    isList: !drawnColumns(roles).includes(0),
    geography: isInDegrees ? await geographyOf(file, layout, partOf(job, 0, 2)) : undefined,
    comments: [],
    rest: layout.hasMore ? [`what follows column ${names.length}`] : [],
    read: (source, wanted, take, reading) => readRows(source, layout, wanted, { take }, reading),
    types: (source, reading) => measureTypes(source, layout, reading),
  };
  const { contents } = await readCloud(file, table, isInDegrees ? partOf(job, 1, 2) : job);
  return { ...contents, notes: [...contents.notes, ...layout.notes] };
}

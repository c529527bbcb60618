// The right result for each of the reported point clouds, checked through the built command line.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { viewOf } from '../../app/formats/bytes.ts';
import { readImage } from '../../app/formats/image.ts';
import { parseHeader } from '../../app/formats/ply/header.ts';
import type { Summary } from '../../app/project/summary.ts';
import { vitrail, withOutput } from './run.ts';

function requireNear(what: string, actual: number[], right: number[], most: number): void {
  if (actual.length !== right.length) {
    throw new Error(`${what}: ${actual.length} values, not ${right.length}`);
  }
  const wrong = right.findIndex((value, i) => !(Math.abs(actual[i] - value) <= most));
  if (wrong >= 0) throw new Error(`${what}: ${actual[wrong]}, not ${right[wrong]}`);
}

/** The rows of the PLY that a file converts to, which must open with Z up. */
const converted = (file: string, ...flags: string[]): Promise<Record<string, number>[]> =>
  withOutput('out.ply', async (output) => {
    await vitrail('convert', file, output, ...flags);
    const { up = [] } = JSON.parse(await vitrail('info', output, '--json')) as Summary;
    requireNear('up', up, [0, 0, 1], 0);
    const bytes = readFileSync(output);
    const header = parseHeader(bytes);
    const [{ count, properties }] = header.elements;
    let at = header.bytes;
    return Array.from({ length: count }, () => {
      const row: Record<string, number> = {};
      for (const { name, type } of properties) {
        row[name] = type.read(viewOf(bytes), at, true);
        at += type.bytes;
      }
      return row;
    });
  });

type Check = (file: string) => Promise<string>;

/** `right` gives the values of `names`, point after point. */
const holds =
  (
    right: number[] | ((file: string) => number[]),
    { names = 'x y z', flags = [] as string[], most = 1e-6 } = {},
  ): Check =>
  async (file) => {
    const rows = await converted(file, ...flags);
    const actual = rows.flatMap((row) => names.split(' ').map((name) => row[name]));
    requireNear(names, actual, Array.isArray(right) ? right : right(file), most);
    return `${names} of ${rows.length} points, within ${most}`;
  };

/** Each point is a step of 1 along every axis from the last. */
const diagonal = (start: number[], count = 3): number[] =>
  Array.from({ length: 3 * count }, (_, i) => start[i % 3] + Math.floor(i / 3));

/** For plain rows of numbers. Titles and rows of zeros are left out. */
const plainRows = (file: string): number[] =>
  readFileSync(file, 'utf8')
    .split('\n')
    .map((line) => line.split(/[ ,]/).map(Number))
    .filter((row) => row.length >= 3 && row.some(Boolean))
    .flat();

function lasPositions(file: string): number[] {
  const bytes = readFileSync(file);
  return Array.from({ length: 3 * bytes.readUInt32LE(107) }, (_, i) => {
    const record = bytes.readUInt32LE(96) + Math.floor(i / 3) * bytes.readUInt16LE(105);
    const [scale, offset] = [131, 155].map((at) => bytes.readDoubleLE(at + 8 * (i % 3)));
    return bytes.readInt32LE(record + 4 * (i % 3)) * scale + offset;
  });
}

/** The column of each pixel that is far more red than green, and of each that is the reverse. */
const redsAndGreens = (...args: string[]): Promise<number[][]> =>
  withOutput('out.png', async (output) => {
    await vitrail('render', ...args, '--size', '320x240', '--validate', '-o', output);
    const { pixels, width } = await readImage(output);
    const strongIn = (k: number): number[] =>
      [...Array(pixels.length / 4).keys()]
        .filter((i) => pixels[4 * i + k] > 60 + pixels[4 * i + 1 - k])
        .map((i) => i % width);
    return [strongIn(0), strongIn(1)];
  });

const isInColour: Check = async (file) => {
  const [reds, greens] = (await redsAndGreens(file)).map(({ length }) => length);
  const result = `${reds} red and ${greens} green pixels`;
  if (Math.min(reds, greens) < 1000) throw new Error(result);
  return result;
};

const liesWestOfItsNeighbour: Check = async (file) => {
  const fromAbove = ['--eye', '70,0,500', '--target', '70,0,30', '--up', '0,1,0'];
  const east = file.replace(/west(?=\.las$)/, 'east');
  const [reds, greens] = await redsAndGreens(file, east, ...fromAbove);
  const gap = Math.abs(Math.min(...greens) - Math.max(...reds));
  if (!(gap <= 4)) throw new Error(`the tiles' edges are ${gap} pixels apart`);
  return `the tiles meet within ${gap} pixels`;
};

const NEAR_ZERO = [10.5, 20.5, 30.5];
const ON_MAP = [500010.5, 4200020.5, 30.5];

const needsColumns: Check = async (file) => {
  const refusal = await vitrail('info', file).catch(({ stderr }: { stderr: string }) => stderr);
  if (!/line 1, "1,4200020.5.*--columns/.test(refusal)) throw new Error(`not refused: ${refusal}`);
  const named = holds(diagonal(ON_MAP), { flags: ['--columns', 'PNEZD'] });
  return `refused; as PNEZD, ${await named(file)}`;
};

const CHECKS: Record<string, Check> = {
  'wide-survey.las': holds(lasPositions),
  'utm-four-points.csv': holds(plainRows),
  'utm-extra-columns.csv': holds(plainRows, { names: 'x y z Classification GpsTime nx ny nz' }),
  'no-returns.pts': holds(plainRows, {
    names: 'x y z intensity red green blue',
    flags: ['--crop', '-1,-1,-1,500010,5400010,300'],
  }),
  'bright-value.las': isInColour,
  'cloud.txt': holds(plainRows, { names: 'x y z red green blue' }),
  'lonlat-tile-west.las': liesWestOfItsNeighbour,
  // There, a degree is 73,390 m along the parallel and 111,207 m along the meridian.
  'lat-lon-alt.csv': holds([-110.085, -111.207, 30, -36.695, 0, 35, 110.085, 111.207, 40], {
    most: 0.01,
  }),
  'heading-arcgis.csv': holds(diagonal(ON_MAP)),
  'heading-pandas-index.csv': holds(diagonal(NEAR_ZERO)),
  'heading-paraview.csv': holds(diagonal(NEAR_ZERO)),
  'heading-point-n-e-z.csv': holds(diagonal(ON_MAP, 2)),
  'height-before-z.csv': holds([1, 2, 100, 0.5, 2, 3, 101, 0.7], { names: 'x y z height' }),
  'quoted-comma-in-name.csv': holds(diagonal(NEAR_ZERO, 2)),
  'quoted-decimal-commas.csv': holds([1.5, 2.25, 3.75, 4.5, 5.25, 6.75, 7.5, 8.25, 9.75]),
  'thousands-quoted.csv': holds([512345.1, 4212345.2, 101.5, 512346.1, 4212347.2, 102.5]),
  'tabs-empty-cell.xyz': holds(diagonal(NEAR_ZERO)),
  'names-start-with-hash.csv': holds(diagonal(NEAR_ZERO)),
  'pnezd-text-codes.csv': needsColumns,
};

/** `reportedFolder` holds `points/`. A check throws if it fails. */
export const pointChecks = (reportedFolder: string): { name: string; run(): Promise<string> }[] =>
  Object.entries(CHECKS).map(([name, check]) => ({
    name: `points/${name}`,
    run: () => check(join(reportedFolder, 'points', name)),
  }));

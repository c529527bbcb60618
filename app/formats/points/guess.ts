// What the columns of a list with no heading hold, judged by their values.
import { boundsOf } from '../../scene/positions.ts';
import { looksLikeDegrees } from './geographic.ts';
import { MAP_DISTANCE } from './missing-returns.ts';
import type { Roles } from './roles.ts';

/** Text is NaN. */
type Rows = readonly (readonly number[])[];

const triples = (rows: Rows, first: number) => rows.map((row) => row.slice(first, first + 3));

/** Some programs leave zeros or NaN where they could fit no normal. */
function isNormal(rows: Rows, first: number): boolean {
  const lengths = triples(rows, first).map(([x, y, z]) => Math.hypot(x, y, z));
  const known = lengths.filter(Boolean);
  return 2 * known.length > rows.length && known.every((each) => Math.abs(each - 1) < 0.02);
}

function isColour(rows: Rows, first: number): boolean {
  if (first + 3 > rows[0].length || isNormal(rows, first)) return false;
  const mostAre = (fits: (value: number) => boolean): boolean =>
    triples(rows, first).filter((triple) => triple.every(fits)).length >= 0.9 * rows.length;
  return (
    mostAre((value) => value >= 0 && value <= 1) ||
    mostAre((value) => Number.isInteger(value) && value >= 0 && value <= 65535)
  );
}

/** Site grids start at round thousands. */
const countsUpOnAGrid = (rows: Rows): boolean =>
  rows.every(
    ([first, a, b], row) => Math.min(a, b) >= 1000 && (row === 0 || first > rows[row - 1][0]),
  );

/** A number, an easting and a northing, with no height. */
const isNumberedPlan = (rows: Rows): boolean =>
  rows.length > 1 &&
  countsUpOnAGrid(rows) &&
  rows.every(([first, a, b]) => Number.isInteger(first) && first < Math.min(a, b) / 2);

/** Whole and all different, where coordinates would have fractions or be as large as the rest. */
function startsWithNumbering(rows: Rows): boolean {
  const isWhole = (column: number): boolean => rows.every((row) => !(row[column] % 1));
  if (!isWhole(0) || isNormal(rows, 3) || isColour(rows, 3)) return false;
  if (![1, 2, 3].some(isWhole)) return true;
  const areDistinct = new Set(rows.map(([first]) => first)).size > 0.9 * rows.length;
  const hasFractions = !isWhole(1) || !isWhole(2);
  const hasCodes = rows.some((row) => Number.isNaN(row[4]));
  return areDistinct && (hasFractions || hasCodes || countsUpOnAGrid(rows));
}

/** The least and most distance of the ground from the Earth's centre. */
const EARTH_RADII = [6.3e6, 6.4e6];
/** No map reaches this far, but a clock's seconds do. */
const PAST_ANY_MAP = 1e9;

/** A northing where z should be, or a time where x should. */
function seemsShifted([x, y, z, next]: readonly number[]): boolean {
  const isMapLike = (value: number): boolean => Math.abs(value) > 10 * MAP_DISTANCE;
  const radius = Math.hypot(x, y, z);
  const isGeocentric = radius > EARTH_RADII[0] && radius < EARTH_RADII[1];
  return x > PAST_ANY_MAP || (isMapLike(y) && isMapLike(z) && !isMapLike(next) && !isGeocentric);
}

/** Why the first three columns may not be x, y and z, if there is a reason. */
export function doubtAbout(rows: Rows): string | undefined {
  const hasFourth = rows.some((row) => Number.isFinite(row[3]));
  if (hasFourth ? startsWithNumbering(rows) || seemsShifted(rows[0]) : isNumberedPlan(rows)) {
    return "the first may be a point's number or time, before northing or easting";
  }
  return looksLikeDegrees(boundsOf(Float64Array.from(triples(rows, 0).flat())))
    ? 'it seems to be in degrees, with either longitude or latitude first'
    : undefined;
}

/** x, y, z, then perhaps an intensity, colours or a normal, in any order. */
export function guessRoles(rows: Rows): Roles {
  const width = rows[0].length;
  const from = (first?: number) => (first ? [first, first + 1, first + 2] : undefined);
  const endsInAlpha = rows.every((row) => row[6] === 255 || row[6] === 1);
  const startsWithNormal = isNormal(rows, 3);
  // An intensity comes first in a .pts file, with or without a normal at the end.
  const usualStarts = (width === 7 && !endsInAlpha) || isNormal(rows, 7) ? [4, 3] : [3, 4];
  const starts = (startsWithNormal ? [6] : usualStarts).filter((first) => isColour(rows, first));
  const isBytes = (first: number) =>
    triples(rows, first)
      .flat()
      .every((value) => value <= 255);
  const colour = starts.find(isBytes) ?? starts.at(0);
  const normal = startsWithNormal
    ? 3
    : [colour ? colour + 3 : 4, width - 3].find(
        (first) => first >= (colour ? colour + 3 : 4) && isNormal(rows, first),
      );
  const hasIntensity =
    colour !== 3 && !startsWithNormal && rows.every((row) => !Number.isNaN(row[3] ?? NaN));
  return {
    position: [0, 1, 2],
    colour: from(colour),
    normal: from(normal),
    intensity: hasIntensity ? 3 : undefined,
  };
}

export function guessNotes({ intensity, colour, normal }: Roles): string[] {
  const span = (columns: readonly number[]) => `columns ${columns[0] + 1} to ${columns[2] + 1}`;
  const guesses = [
    intensity && `column ${intensity + 1} is taken as intensity`,
    colour && `${span(colour)} are taken as RGB`,
    normal && `${span(normal)} as a normal`,
  ].filter(Boolean);
  return guesses.length ? [`no heading names its columns, so ${guesses.join(', and ')}`] : [];
}

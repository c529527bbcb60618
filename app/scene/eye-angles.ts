// Reads the angles of a frustum as people and runtimes write them.
import { degrees } from '../core/geometry.ts';
import { numbersText, toNumbers, areNumbers, type Value } from '../core/values.ts';
import type { EyeAngles } from './eyes.ts';

const UNIT = /\s*(rad|deg|°)\s*(?=,|$)/gi;

/** In degrees. With no unit, numbers that are all within `ambiguous` of 0 may be either, and are refused. */
function anglesIn(text: string, ambiguous: number): number[] {
  const units = new Set(text.match(UNIT)?.map((unit) => /rad/i.test(unit)));
  const values = toNumbers(text.replace(UNIT, ''));
  const isUnclear =
    units.size === 0 &&
    values.some(Boolean) &&
    values.every((value) => Math.abs(value) < ambiguous);
  if (isUnclear || units.size > 1) return [];
  return units.has(true) ? values.map(degrees) : values;
}

const unitFor = (values: readonly number[], ambiguous: number): string =>
  numbersText(...values) +
  (values.some(Boolean) && values.every((value) => Math.abs(value) < ambiguous) ? 'deg' : '');

/** OpenXR counts its left and down angles below 0. */
export function outwards([left, right, up, down]: readonly number[]): EyeAngles {
  return left < 0 && down < 0 ? [-left, right, up, -down] : [left, right, up, down];
}

function isFrustum(value: unknown): boolean {
  if (!areNumbers(value, 4)) return false;
  const [left, right, up, down] = outwards(value);
  return left + right > 0 && up + down > 0 && value.every((angle) => Math.abs(angle) < 90);
}

/** A right angle in radians, and the tangents of a headset's angles too. */
const SMALL_FRUSTUM = 2;
/** No display is canted by as many radians. */
const SMALL_CANT = 0.5;

export const frustum: Value<EyeAngles> = {
  expected:
    'left,right,up,down in degrees below 90, outwards from the axis or signed as in OpenXR; end radians with "rad", and degrees that are all below 2 with "deg"',
  expectedOfPrograms: '[left, right, up, down] in degrees below 90, not in radians',
  parse: (text) => anglesIn(text, SMALL_FRUSTUM),
  allows: isFrustum,
  words: (value) => [unitFor(value, SMALL_FRUSTUM)],
};

export const cant: Value<number> = {
  expected:
    'degrees between -90 and 90; end radians with "rad", and less than half a degree with "deg"',
  expectedOfPrograms: 'degrees between -90 and 90, not radians',
  parse: (text) => (text.includes(',') ? NaN : anglesIn(text, SMALL_CANT)[0]),
  allows: (value) => typeof value === 'number' && Math.abs(value) < 90,
  words: (value) => [unitFor([value], SMALL_CANT)],
};

/** A program has no unit to add, so what the command line would ask about is refused. */
export const inPlainDegrees = <T>(kind: Value<T>): Value<T> => ({
  ...kind,
  allows: (value) => kind.allows(value) && !kind.words(value as T)[0].endsWith('deg'),
});

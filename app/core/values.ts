// The kinds of value that a setting can have. Each says what it allows once, for flags and programs.
import { hexColour, parseHexColour, TRANSPARENT, type Rgba } from './colour.ts';
import { sizeText, type Box, type Rectangle, type Size, type Vec3 } from './geometry.ts';
import { LIMITS } from './limits.ts';
import { grouped } from './text.ts';

export interface Value<T> {
  /** Ends the sentence "Expected ...". */
  readonly expected: string;
  /** The same for a program, if it gives something other than what is typed. */
  readonly expectedOfPrograms?: string;
  /** The result has yet to pass `allows`. A flag that repeats is also given its value so far. */
  parse(text: string, earlier?: T): unknown;
  allows(value: unknown): boolean;
  /** What to type after the flag, for each time that it is given. */
  words(value: T): string[];
}

/** Not Number() alone, which reads an empty string as 0 and 0x10 as 16. */
const toNumber = (text: string): number =>
  /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(text) ? Number(text) : NaN;

export const toNumbers = (text: string): number[] => text.split(',').map(toNumber);

/** Rounded to 15 digits, which drops only the noise of arithmetic. */
export const numbersText = (...values: number[]): string =>
  values.map((value) => Number(value.toPrecision(15))).join();

const fieldsOf = (value: unknown) => Object(value) as Record<string, unknown>;
const isNumber = (value: unknown): value is number => Number.isFinite(value);

/** A typed array will do. */
export const areNumbers = (value: unknown, length: number): value is number[] =>
  fieldsOf(value).length === length && Array.from(value as unknown[]).every(isNumber);

export const numberWhere = (
  expected: string,
  holds: (value: number) => boolean,
): Value<number> => ({
  expected,
  parse: toNumber,
  allows: (value) => isNumber(value) && holds(value),
  words: (value) => [numbersText(value)],
});

export const positive = numberWhere('a number above 0', (value) => value > 0);
export const notNegative = numberWhere('a number from 0 up', (value) => value >= 0);
export const fraction = numberWhere('a number from 0 to 1', (value) => value >= 0 && value <= 1);

export const wholeNumber = (least: number, most: number): Value<number> =>
  numberWhere(
    `a whole number from ${least} to ${grouped(most)}`,
    (value) => Number.isInteger(value) && value >= least && value <= most,
  );

export const numberAmong = (choices: readonly number[]): Value<number> =>
  numberWhere(choices.join(' or '), (value) => choices.includes(value));

export const word: Value<string> = {
  expected: 'a string',
  parse: (text) => text,
  allows: (value) => typeof value === 'string',
  words: (value) => [value],
};

export const oneOf = <T extends string>(choices: readonly T[]): Value<T> => ({
  ...word,
  expected: `one of ${choices.join(', ')}`,
  allows: (value) => choices.includes(value as T),
});

/** One of these words, or else a number. */
export const wordOr = <T extends string>(
  choices: readonly T[],
  number: Value<number>,
): Value<T | number> => ({
  expected: `${choices.join(', ')} or ${number.expected}`,
  parse: (text) => (choices.includes(text as T) ? text : number.parse(text)),
  allows: (value) => choices.includes(value as T) || number.allows(value),
  words: (value) => [String(value)],
});

/** Its flag takes no operand. */
export const yesOrNo: Value<boolean> = {
  expected: 'true or false',
  parse: () => true,
  allows: (value) => typeof value === 'boolean',
  words: (isOn) => (isOn ? [''] : []),
};

export const names: Value<ReadonlySet<string>> = {
  expected: 'a set of names',
  parse: (text, earlier = new Set()) => new Set([...earlier, text]),
  allows: (value) =>
    typeof value === 'object' &&
    Symbol.iterator in fieldsOf(value) &&
    [...(value as Iterable<unknown>)].every((each) => word.allows(each)),
  words: (value) => [...value],
};

/** A program may give a list in place of the words with commas between them. */
export const wordOrList: Value<string | readonly string[]> = {
  ...word,
  expectedOfPrograms: 'a string, or an array of them',
  allows: (value) => [value].flat().every((each) => word.allows(each)),
  words: (value) => [[value].flat().join()],
};

export const point: Value<Vec3> = {
  expected: 'numbers as x,y,z',
  expectedOfPrograms: '[x, y, z]',
  parse: toNumbers,
  allows: (value) => areNumbers(value, 3),
  words: (value) => [numbersText(...value)],
};

export const direction: Value<Vec3> = {
  ...point,
  expected: 'a direction as x,y,z, not 0,0,0',
  expectedOfPrograms: '[x, y, z], not all 0',
  allows: (value) => areNumbers(value, 3) && value.some(Boolean),
};

export const box: Value<Box> = {
  expected: 'numbers as x0,y0,z0,x1,y1,z1',
  expectedOfPrograms: '{ min: [x, y, z], max: [x, y, z] }, with no min above its max',
  parse(text) {
    const values = toNumbers(text);
    const corner = (pick: typeof Math.min) => [0, 1, 2].map((k) => pick(values[k], values[k + 3]));
    return values.length === 6 && { min: corner(Math.min), max: corner(Math.max) };
  },
  allows(value) {
    const { min, max } = fieldsOf(value);
    return areNumbers(min, 3) && areNumbers(max, 3) && min.every((low, k) => low <= max[k]);
  },
  words: ({ min, max }) => [numbersText(...min, ...max)],
};

export const rectangle: Value<Rectangle> = {
  expected: 'numbers as x,y,w,h, with w and h above 0',
  expectedOfPrograms: '{ x, y, width, height }, with both sides above 0',
  parse(text) {
    const [x, y, width, height, ...more] = toNumbers(text);
    return more.length === 0 && { x, y, width, height };
  },
  allows(value) {
    const { x, y, width, height } = fieldsOf(value);
    return isNumber(x) && isNumber(y) && positive.allows(width) && positive.allows(height);
  },
  words: ({ x, y, width, height }) => [numbersText(x, y, width, height)],
};

export const isTooLarge = ({ width, height }: Size): boolean =>
  Math.max(width, height) > LIMITS.pictureSide || width * height > LIMITS.picturePixels;

const MOST_PIXELS = `at most ${grouped(LIMITS.pictureSide)} pixels a side and ${grouped(LIMITS.picturePixels)} in all`;
const side = wholeNumber(1, LIMITS.pictureSide);

export const size: Value<Size> = {
  expected: `a size such as 1280x720, of ${MOST_PIXELS}`,
  expectedOfPrograms: `{ width, height } in whole pixels, of ${MOST_PIXELS}`,
  parse(text) {
    const [, width, height] = /^(\d+)x(\d+)$/i.exec(text)?.map(Number) ?? [];
    return { width, height };
  },
  allows(value) {
    const { width, height } = fieldsOf(value);
    return side.allows(width) && side.allows(height) && !isTooLarge(value as Size);
  },
  words: (value) => [sizeText(value)],
};

export const colour: Value<Rgba> = {
  expected: '#rrggbb or transparent',
  expectedOfPrograms: '[r, g, b, a], each from 0 to 1',
  parse: (text) => (text === 'transparent' ? TRANSPARENT : parseHexColour(text)),
  allows: (value) => areNumbers(value, 4) && value.every((each) => fraction.allows(each)),
  words: (value) => [value[3] === 0 ? 'transparent' : hexColour(value)],
};

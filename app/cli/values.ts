// Parsers for the values of flags. Commander puts the flag's name in front of their messages.
import { InvalidArgumentError } from 'commander';
import { parseHexColour, TRANSPARENT, type Rgba } from '../core/colour.ts';
import type { Box, Rectangle, Size, Vec3 } from '../core/geometry.ts';
import { LIMITS } from '../core/limits.ts';
import { grouped } from '../core/text.ts';
import { isTooLarge } from '../core/values.ts';

export function expected(what: string): never {
  throw new InvalidArgumentError(`Expected ${what}.`);
}

/** Not Number() alone, which reads an empty string as 0 and 0x10 as 16. */
const toNumber = (text: string): number =>
  /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(text) ? Number(text) : NaN;

/** As many numbers as `shape`, such as "x,y,z", has names. */
export function numbers(text: string, shape: string): number[] {
  const values = text.split(',').map(toNumber);
  const fits = values.length === shape.split(',').length && values.every(Number.isFinite);
  return fits ? values : expected(`numbers as ${shape}`);
}

export const numberWhere =
  (what: string, holds: (value: number) => boolean) =>
  (text: string): number => {
    const value = toNumber(text);
    return Number.isFinite(value) && holds(value) ? value : expected(what);
  };

export const positive = numberWhere('a number above 0', (value) => value > 0);
export const notNegative = numberWhere('a number from 0 up', (value) => value >= 0);
export const fraction = numberWhere('a number from 0 to 1', (value) => value >= 0 && value <= 1);

export const wholeNumber = (least: number, most: number) =>
  numberWhere(
    `a whole number from ${least} to ${grouped(most)}`,
    (value) => Number.isInteger(value) && value >= least && value <= most,
  );

export const point = (text: string): Vec3 => numbers(text, 'x,y,z') as Vec3;

export function direction(text: string): Vec3 {
  const value = point(text);
  return value.some(Boolean) ? value : expected('a direction, not 0,0,0');
}

export function box(text: string): Box {
  const values = numbers(text, 'x0,y0,z0,x1,y1,z1');
  const corner = (pick: typeof Math.min) =>
    [0, 1, 2].map((axis) => pick(values[axis], values[axis + 3])) as Vec3;
  return { min: corner(Math.min), max: corner(Math.max) };
}

export function rectangle(text: string): Rectangle {
  const [x, y, width, height] = numbers(text, 'x,y,w,h');
  return width > 0 && height > 0 ? { x, y, width, height } : expected('w and h above 0');
}

export function size(text: string): Size {
  const [, width, height] = /^(\d+)x(\d+)$/i.exec(text)?.map(Number) ?? [];
  if (!(width > 0 && height > 0)) expected('a size such as 1280x720');
  const most = `${grouped(LIMITS.pictureSide)} pixels a side and ${grouped(LIMITS.picturePixels)} in all`;
  return isTooLarge({ width, height }) ? expected(`at most ${most}`) : { width, height };
}

export const colour = (text: string): Rgba =>
  text === 'transparent'
    ? TRANSPARENT
    : (parseHexColour(text) ?? expected('#rrggbb or transparent'));

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export function pixel(text: string): [number, number] {
  const [, x, y] = /^(\d+),(\d+)$/.exec(text) ?? expected('two whole numbers, such as 0,1');
  return [Number(x), Number(y)];
}

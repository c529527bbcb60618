// Parsers for the values of flags. Commander puts the flag's name in front of their messages.
import { InvalidArgumentError } from 'commander';
import { areNumbers, toNumbers, type Value } from '../core/values.ts';

export function expected(what: string): never {
  throw new InvalidArgumentError(`Expected ${what}.`);
}

export const parserOf =
  <T>(kind: Value<T>) =>
  (text: string, earlier?: T): T => {
    const value = kind.parse(text, earlier);
    return kind.allows(value) ? (value as T) : expected(kind.expected);
  };

/** As many numbers as `shape`, such as "x,y,z", has names. */
export function numbers(text: string, shape: string): number[] {
  const values = toNumbers(text);
  return areNumbers(values, shape.split(',').length) ? values : expected(`numbers as ${shape}`);
}

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export function pixel(text: string): [number, number] {
  const [, x, y] = /^(\d+),(\d+)$/.exec(text) ?? expected('two whole numbers, such as 0,1');
  return [Number(x), Number(y)];
}

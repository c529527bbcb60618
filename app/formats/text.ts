import type { z } from 'zod';
import { FileError, messageOf } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import type { InputFile } from './input-file.ts';

/** UTF-8, with or without a byte-order mark. */
export const readText = async (file: InputFile): Promise<string> =>
  new TextDecoder().decode(await file.readAll(LIMITS.textBytes));

export function parseJson(
  text: string,
  reviver?: (key: string, value: unknown) => unknown,
): unknown {
  try {
    return JSON.parse(text, reviver);
  } catch (error) {
    throw new FileError(`its JSON is cut off or malformed (${messageOf(error).slice(0, 100)})`);
  }
}

/** Checks data from a file against a schema, and names the first thing wrong with it. */
export function conform<Schema extends z.ZodType>(schema: Schema, data: unknown): z.output<Schema> {
  const result = schema.safeParse(data, { reportInput: true });
  if (result.success) return result.data;
  const { path, message, input } = result.error.issues[0];
  const problem =
    input === undefined ? 'is missing' : `is wrong (${message.replace(/^Invalid \w+: /, '')})`;
  throw new FileError(`${path.length ? `"${path.join('.')}"` : 'its content'} ${problem}`);
}

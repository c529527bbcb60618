// OBJ, MTL and text STL files are all lines that start with a keyword.
import { FileError } from '../../core/errors.ts';
import { checkpoint, type Job } from '../../core/job.ts';
import { grouped, mebibytes, quoted } from '../../core/text.ts';
import type { InputFile } from '../input-file.ts';
import { LIMITS } from '../../core/limits.ts';

const CHUNK_BYTES = 2 ** 21;

/** Takes a line's keyword, in lower case, and the rest of the line, trimmed. */
export type StatementSink = (keyword: string, rest: string) => void;

/** Streams the file, so that its size is not limited by a string's. Errors get a line number. */
export async function readStatements(file: InputFile, job: Job, take: StatementSink) {
  let lineNumber = 0;
  let continued = '';
  const takeLine = (text: string): void => {
    lineNumber++;
    const line = text.trim();
    if (line.startsWith('#')) return;
    if (line.endsWith('\\')) {
      continued += `${line.slice(0, -1)} `;
      return;
    }
    const statement = continued + line;
    continued = '';
    const gap = statement.search(/\s|$/);
    try {
      if (statement) take(statement.slice(0, gap).toLowerCase(), statement.slice(gap).trim());
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      throw new FileError(`line ${grouped(lineNumber)}: ${error.message}`);
    }
  };

  const decoder = new TextDecoder();
  let unfinished = '';
  for (let position = 0; position < file.size; position += CHUNK_BYTES) {
    const text = decoder.decode(await file.read(position, CHUNK_BYTES), { stream: true });
    // A carriage return at the very end may yet be followed by a line feed.
    const lines = (unfinished + text).split(/\r\n|\n|\r(?!$)/);
    unfinished = lines.pop() ?? '';
    lines.forEach(takeLine);
    if (unfinished.length + continued.length > LIMITS.mesh.objLineBytes) {
      throw new FileError(`a line is longer than ${mebibytes(LIMITS.mesh.objLineBytes)}`);
    }
    await checkpoint(job, 'Reading', position / file.size);
  }
  takeLine(unfinished);
  takeLine('');
}

/** The words before any comment. */
export function wordsOf(rest: string): string[] {
  const comment = rest.indexOf('#');
  const text = comment < 0 ? rest : rest.slice(0, comment).trimEnd();
  return text ? text.split(/\s+/) : [];
}

/** C libraries print these for numbers that are not finite. */
const NOT_FINITE = /^[+-]?(nan|inf)/i;

function numberOf(word: string): number {
  // Exporters that follow the computer's language write a decimal comma, and never group digits.
  const value = Number(word.includes(',') ? word.replace(',', '.') : word);
  if (!Number.isNaN(value) || NOT_FINITE.test(word)) return value;
  throw new FileError(`${quoted(word)} is not a number`);
}

export function numbersOf(rest: string, least: number): number[] {
  const numbers = wordsOf(rest).map(numberOf);
  if (numbers.length >= least) return numbers;
  throw new FileError(`it has ${numbers.length} of the ${least} numbers that it needs`);
}

/** A file name may hold spaces, and some exporters then quote it. */
export const unquoted = (name: string): string => name.replace(/^"(.*)"$/, '$1');

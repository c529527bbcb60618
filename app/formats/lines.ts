import { FileError } from '../core/errors.ts';
import { checkpoint, type Job } from '../core/job.ts';
import { grouped } from '../core/text.ts';
import { piecesOf, type Source } from './bytes.ts';

/** COLMAP puts every feature of a photograph on one line. */
const MOST_LINE_LENGTH = 2 ** 24;

/** Streams UTF-8 text as runs of lines, with or without a byte-order mark, however lines end. */
export async function* linesOf(source: Source, job: Job): AsyncGenerator<string[], void> {
  const decoder = new TextDecoder();
  let [unfinished, position] = ['', 0];
  for await (const piece of piecesOf(source)) {
    // A carriage return at the very end waits, because its line feed may be in the next piece.
    const lines = (unfinished + decoder.decode(piece, { stream: true })).split(/\r?\n|\r(?!$)/);
    unfinished = lines.pop() ?? '';
    if (unfinished.length > MOST_LINE_LENGTH) {
      throw new FileError(`it has a line of more than ${grouped(MOST_LINE_LENGTH)} characters`);
    }
    yield lines;
    await checkpoint(job, 'Reading', (position += piece.length) / source.size);
  }
  if (unfinished) yield [unfinished.replace(/\r$/, '')];
}

import { FileError } from '../core/errors.ts';
import { checkpoint, type Job } from '../core/job.ts';
import { grouped } from '../core/text.ts';
import { piecesOf, type Source } from './bytes.ts';

/** COLMAP puts every feature of a photograph on one line. */
const MOST_LINE_LENGTH = 2 ** 24;
/** What is parsed from so little text is garbage before the collector has had to move it. */
const BLOCK_BYTES = 2 ** 15;

/**
 * Streams UTF-8 text, with or without a byte-order mark, as blocks of whole lines. However the file
 * ends them, they are parted by line feeds, with none after the last.
 */
export async function* blocksOf(source: Source, job: Job): AsyncGenerator<string, void> {
  const decoder = new TextDecoder();
  let [unfinished, position, endedInReturn] = ['', 0, false];
  for await (const piece of piecesOf(source)) {
    for (let at = 0; at < piece.length; at += BLOCK_BYTES) {
      const decoded = decoder.decode(piece.subarray(at, at + BLOCK_BYTES), { stream: true });
      let text = decoded.slice(Number(endedInReturn && decoded.startsWith('\n')));
      if (text.includes('\r')) text = text.replace(/\r\n?/g, '\n');
      endedInReturn = decoded.endsWith('\r');
      const end = text.lastIndexOf('\n');
      if (end >= 0) yield unfinished + text.slice(0, end);
      unfinished = end >= 0 ? text.slice(end + 1) : unfinished + text;
    }
    if (unfinished.length > MOST_LINE_LENGTH) {
      throw new FileError(`it has a line of more than ${grouped(MOST_LINE_LENGTH)} characters`);
    }
    await checkpoint(job, 'Reading', (position += piece.length) / source.size);
  }
  // DOS programs end a file with Ctrl-Z.
  if (unfinished.endsWith('\x1a')) unfinished = unfinished.slice(0, -1);
  if (unfinished) yield unfinished;
}

export async function* linesOf(source: Source, job: Job): AsyncGenerator<string[], void> {
  for await (const block of blocksOf(source, job)) yield block.split('\n');
}

export function countLines(text: string): number {
  let count = 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

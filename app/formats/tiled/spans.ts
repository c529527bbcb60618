// Finds the parts of a map's file that bulk.ts lifts out, in order, without parsing the file.
export type Syntax = 'xml' | 'json';

/** Cells include any brackets or quotes. Objects run from the start of one to the start of another. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly holds: 'cells' | 'objects';
}

/** Shorter cell data is not worth a ticket. */
const LEAST_BYTES = 256;
export const BATCH_OBJECTS = 256;

const [OPEN, CLOSE, BACKSLASH, SLASH, QUOTE, BANG, QUERY, SPACE] = Buffer.from('<>\\/"!? ');
const [BRACE, END_BRACE, BRACKET, END_BRACKET] = Buffer.from('{}[]');
const [OBJECT, GROUP_END] = [Buffer.from('<object'), Buffer.from('</objectgroup')];

const holdsAny = (bytes: Buffer, characters: string): boolean =>
  Array.from(characters).some((character) => bytes.includes(character.charCodeAt(0)));

const endsName = (code: number): boolean => code <= SPACE || code === SLASH || code === CLOSE;

function hasAt(bytes: Buffer, at: number, word: Buffer): boolean {
  for (let i = 0; i < word.length; i++) if (bytes[at + i] !== word[i]) return false;
  return true;
}

/** Gathers objects that follow each other into spans. */
class Batcher {
  private start = 0;
  private count = 0;

  /** Returns the span that the object which starts here has closed, if any. */
  add(at: number): Span | undefined {
    const { start, count } = this;
    if (count % BATCH_OBJECTS === 0) this.start = at;
    this.count = (count % BATCH_OBJECTS) + 1;
    return count === BATCH_OBJECTS ? { start, end: at, holds: 'objects' } : undefined;
  }

  interrupt(): void {
    this.count = 0;
  }
}

/** The text of each <data> and <chunk>, if it is plain, and runs of <object> with no comment. */
function* xmlSpans(bytes: Buffer): Generator<Span> {
  const batcher = new Batcher();
  for (let tag = bytes.indexOf(OPEN), next; tag >= 0; tag = next) {
    next = bytes.indexOf(OPEN, tag + 1);
    if (hasAt(bytes, tag, OBJECT) && endsName(bytes[tag + OBJECT.length])) {
      const span = batcher.add(tag);
      if (span) yield span;
    } else if (bytes[tag + 1] === BANG || bytes[tag + 1] === QUERY) {
      batcher.interrupt();
      // What a comment holds is not markup, nor is character data.
      const opening = bytes.toString('latin1', tag, tag + 4);
      const closing = opening === '<!--' ? '-->' : opening.startsWith('<![') ? ']]>' : '>';
      const end = bytes.indexOf(closing, tag);
      next = end < 0 ? -1 : bytes.indexOf(OPEN, end);
    } else if (hasAt(bytes, tag, GROUP_END)) batcher.interrupt();
    else if (
      next - tag >= LEAST_BYTES &&
      /^<(data|chunk)\s/.test(bytes.toString('latin1', tag, tag + 7))
    ) {
      batcher.interrupt();
      const start = tag + bytes.subarray(tag, next).indexOf(CLOSE) + 1;
      const isWholeText = start > tag && bytes[next + 1] === SLASH;
      if (isWholeText && !holdsAny(bytes.subarray(start, next), '&>'))
        yield { start, end: next, holds: 'cells' };
    }
  }
}

/** Tiled escapes the slashes of base64, and nothing else in it. */
function escapesOnlySlashes(text: Buffer): boolean {
  for (let i = 0; i < text.length; i++)
    if (text[i] === BACKSLASH && text[i + 1] !== SLASH) return false;
  return true;
}

/** Runs of the objects in the list that opens at `start`. Returns where the list ends. */
function* listedObjects(bytes: Buffer, start: number): Generator<Span, number> {
  const batcher = new Batcher();
  let at = start + 1;
  for (let depth = 1; depth > 0 && at < bytes.length; at++) {
    const code = bytes[at];
    if (code === QUOTE) {
      while (++at < bytes.length && bytes[at] !== QUOTE) if (bytes[at] === BACKSLASH) at++;
    } else if (code === END_BRACE || code === END_BRACKET) depth--;
    else if (code === BRACE || code === BRACKET) {
      const span = depth++ === 1 && batcher.add(at);
      if (span) yield span;
    }
  }
  return at;
}

/** Each "data" that is a list of whole numbers or a plain string, and runs of "objects". */
function* jsonSpans(bytes: Buffer): Generator<Span> {
  const find = (key: string, from: number): number => bytes.indexOf(key, from) >>> 0;
  let [data, objects] = [find('"data"', 0), find('"objects"', 0)];
  for (let at; (at = Math.min(data, objects)) < bytes.length;) {
    const opening = /^"\w+"\s*:\s*(["[])/.exec(bytes.toString('latin1', at, at + 64));
    const isList = opening?.[1] === '[';
    const start = at + (opening?.[0].length ?? 1) - 1;
    let end = at + 1;
    if (at === objects && isList) end = yield* listedObjects(bytes, start);
    else if (at === data && opening) {
      end = bytes.indexOf(isList ? ']' : '"', start + 1) + 1;
      if (end === 0) return;
      const inside = bytes.subarray(start + 1, end - 1);
      const isLong = inside.length >= LEAST_BYTES;
      if (isLong && (isList ? !holdsAny(inside, '"[{.') : escapesOnlySlashes(inside)))
        yield { start, end, holds: 'cells' };
    }
    if (data < end) data = find('"data"', end);
    if (objects < end) objects = find('"objects"', end);
  }
}

export const SPANS = { xml: xmlSpans, json: jsonSpans };

// Nearly all of a large map is cell data. As strings and arrays it would take several times the
// file's size, so it is lifted out before parsing, and the parser sees a short ticket in its place.

/** A private-use character, and then an index. */
const TICKET = /^\uE000(\d+)$/;
/** Shorter data is not worth a ticket. */
const LEAST_BYTES = 256;

/** Bytes to lift, with any brackets or quotes around them, and what to put in their place. */
interface Span {
  readonly start: number;
  readonly end: number;
  readonly quote: '' | '"';
}

const [OPEN, CLOSE, BACKSLASH, SLASH] = Buffer.from('<>\\/');

const holdsAny = (bytes: Buffer, characters: string): boolean =>
  Array.from(characters).some((character) => bytes.includes(character.charCodeAt(0)));

/** The text of each <data> and <chunk>, if it is plain. */
function* xmlSpans(bytes: Buffer): Generator<Span> {
  for (let tag = bytes.indexOf(OPEN), next; tag >= 0; tag = next) {
    next = bytes.indexOf(OPEN, tag + 1);
    if (
      next - tag < LEAST_BYTES ||
      !/^<(data|chunk)\s/.test(bytes.toString('latin1', tag, tag + 7))
    )
      continue;
    const start = tag + bytes.subarray(tag, next).indexOf(CLOSE) + 1;
    const isWholeText = start > tag && bytes[next + 1] === SLASH;
    if (isWholeText && !holdsAny(bytes.subarray(start, next), '&>'))
      yield { start, end: next, quote: '' };
  }
}

/** Tiled escapes the slashes of base64, and nothing else in it. */
function escapesOnlySlashes(text: Buffer): boolean {
  for (let i = 0; i < text.length; i++)
    if (text[i] === BACKSLASH && text[i + 1] !== SLASH) return false;
  return true;
}

/** The value of each "data" that is a list of whole numbers, or a plain string. */
function* jsonSpans(bytes: Buffer): Generator<Span> {
  for (let at = bytes.indexOf('"data"'); at >= 0; at = bytes.indexOf('"data"', at + 1)) {
    const opening = /^"data"\s*:\s*(["[])/.exec(bytes.toString('latin1', at, at + 64));
    if (!opening) continue;
    const isList = opening[1] === '[';
    const start = at + opening[0].length - 1;
    const last = bytes.indexOf(isList ? ']' : '"', start + 1);
    if (last < 0) return;
    const inside = bytes.subarray(start + 1, last);
    at = last;
    if (inside.length < LEAST_BYTES) continue;
    if (isList ? !holdsAny(inside, '"[{.') : escapesOnlySlashes(inside))
      yield { start, end: last + 1, quote: '"' };
  }
}

export class Bulk {
  /** The file, with tickets in place of its cell data. */
  readonly text: string;
  private readonly spans: readonly Span[];

  constructor(
    private readonly bytes: Buffer,
    syntax: 'xml' | 'json',
  ) {
    this.spans = [...(syntax === 'xml' ? xmlSpans : jsonSpans)(bytes)];
    let from = 0;
    const parts = this.spans.map(({ start, end, quote }, index) => {
      const before = bytes.toString('utf8', from, start);
      from = end;
      return `${before}${quote}\uE000${index}${quote}`;
    });
    this.text = parts.join('') + bytes.toString('utf8', from);
  }

  /** The bytes that a ticket stands for, without brackets or quotes. Anything else is left as it is. */
  redeem<T>(value: T): T | Buffer {
    const span = typeof value === 'string' && this.spans[Number(TICKET.exec(value)?.[1])];
    if (!span) return value;
    return this.bytes.subarray(span.start + span.quote.length, span.end - span.quote.length);
  }
}

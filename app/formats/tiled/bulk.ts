// Nearly all of a large map is cell data or objects. Parsed whole, they would take many times the
// file's size. So they are lifted out first, and the parser sees a short ticket in each one's place.
import { FileError } from '../../core/errors.ts';
import { BATCH_OBJECTS, SPANS, type Span, type Syntax } from './spans.ts';

/** A private-use character, and then an index. */
const TICKET = /^\uE000(\d+)$/;
const [NEWLINE, SPACE] = Buffer.from('\n ');

/** What a ticket looks like where it stands, for each kind of span. */
const STAND_INS: Record<Syntax, Record<Span['holds'], (ticket: string) => string>> = {
  xml: { cells: (ticket) => ticket, objects: (ticket) => `<object batch="${ticket}"/>` },
  json: { cells: (ticket) => `"${ticket}"`, objects: (ticket) => `{"batch":"${ticket}"},` },
};

/** Keeps the lines and the length, so that a parser's message gives the true place of what follows. */
function blank(bytes: Buffer): Buffer {
  for (let i = 0; i < bytes.length; i++) if (bytes[i] !== NEWLINE) bytes[i] = SPACE;
  return bytes;
}

/** Objects that are parsed only when their turn comes. */
export class ObjectBatch {
  readonly mostCount = BATCH_OBJECTS;
  constructor(readonly read: () => unknown[]) {}
}

export class Bulk {
  private readonly spans: readonly Span[];

  constructor(
    private readonly bytes: Buffer,
    private readonly syntax: Syntax,
  ) {
    this.spans = [...SPANS[syntax](bytes)];
  }

  private standIn(index: number): string {
    return STAND_INS[this.syntax][this.spans[index].holds](`\uE000${index}`);
  }

  private spanFor(ticket: unknown, holds: Span['holds']): Span | undefined {
    const span = typeof ticket === 'string' && this.spans[Number(TICKET.exec(ticket)?.[1])];
    return span && span.holds === holds ? span : undefined;
  }

  /** The file, with tickets in place of its bulk. */
  shortText(): string {
    let from = 0;
    const parts = this.spans.map(({ start, end }, index) => {
      const before = this.bytes.toString('utf8', from, start);
      from = end;
      return before + this.standIn(index);
    });
    return parts.join('') + this.bytes.toString('utf8', from);
  }

  /** The file with everything at its true place, and tickets only for objects. */
  longText(): string {
    const copy = Buffer.from(this.bytes);
    this.spans.forEach(({ start, end, holds }, index) => {
      if (holds === 'objects') blank(copy.subarray(start, end)).write(this.standIn(index));
    });
    return copy.toString();
  }

  /** The bytes that a ticket stands for, without brackets or quotes. Anything else is left as it is. */
  redeem<T>(value: T): T | Buffer {
    const span = this.spanFor(value, 'cells');
    const quote = this.syntax === 'json' ? 1 : 0;
    return span ? this.bytes.subarray(span.start + quote, span.end - quote) : value;
  }

  /** Likewise for an object. `parse` is given a run of objects; in JSON, a comma follows each. */
  redeemObject<T>(object: T, parse: (text: string) => unknown[]): T | ObjectBatch {
    const span = this.spanFor((object as { batch?: unknown } | undefined)?.batch, 'objects');
    if (!span) return object;
    return new ObjectBatch(() => {
      const text = this.bytes.toString('utf8', span.start, span.end);
      try {
        return parse(text);
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
        return parse(blank(Buffer.from(this.bytes.subarray(0, span.start))).toString() + text);
      }
    });
  }
}

// Decodes a layer's or a chunk's global tile ids, a run at a time, so that no encoding needs a
// second copy of a large layer.
import { FileError } from '../../core/errors.ts';
import { counted, grouped, quoted } from '../../core/text.ts';
import { ByteStream, inMemory, piecesOf } from '../bytes.ts';
import { unpack } from '../unpack.ts';
import type { CellData, Layer } from './schema.ts';

const LARGEST_ID = 2 ** 32 - 1;
const RUN = 2 ** 16;
const SPACE = 0x20;
const COMMA = 0x2c;
const ZERO = 0x30;

function notAnId(text: Buffer, at: number): FileError {
  const near = text.toString('utf8', Math.max(0, at - 8), at + 8).replace(/\s+/g, ' ');
  return new FileError(`its data has something that is not a tile id, near ${quoted(near.trim())}`);
}

/** By hand, because splitting would make a string for each of millions of cells. */
class CsvReader {
  private at = 0;

  constructor(private readonly text: Buffer) {}

  /** Returns how many of `ids` it filled, which is none only at the end. */
  read(ids: Uint32Array): number {
    const { text } = this;
    let { at } = this;
    let found = 0;
    let value = -1;
    for (; found < ids.length && at <= text.length; at++) {
      const code = at < text.length ? text[at] : COMMA;
      const digit = code - ZERO;
      if (digit >= 0 && digit <= 9) value = value < 0 ? digit : 10 * value + digit;
      else if (value > LARGEST_ID || (code !== COMMA && code > SPACE)) throw notAnId(text, at);
      else if (value >= 0) {
        ids[found++] = value;
        value = -1;
      }
    }
    this.at = at;
    return found;
  }
}

/** Overwrites the start of `text`: the bytes are always fewer than their characters. */
function decodeBase64(text: Buffer): Buffer {
  let [length, carried] = [0, ''];
  for (let at = 0; at < text.length; at += RUN) {
    const piece = carried + text.toString('latin1', at, at + RUN).replace(/[\s\\]+/g, '');
    const whole = at + RUN < text.length ? piece.length - (piece.length % 4) : piece.length;
    length += text.write(piece.slice(0, whole), length, 'base64');
    carried = piece.slice(whole);
  }
  return text.subarray(0, length);
}

function fromList(given: unknown[]): Uint32Array {
  // Some exporters put each id in quotes, which Tiled accepts.
  const data = given.map((id) => (typeof id === 'string' && /^\d+$/.test(id) ? Number(id) : id));
  const bad = data.findIndex((id) => typeof id !== 'number' || id >>> 0 !== id);
  if (bad >= 0) throw new FileError(`cell ${grouped(bad + 1)} of its data is not a tile id`);
  return Uint32Array.from(data as number[]);
}

/** One layer's decoder. Its chunks share one buffer, since there may be tens of thousands. */
export class CellDecoder {
  private readonly room: Uint32Array;

  constructor(
    private readonly layer: Layer,
    layerCells: number,
  ) {
    this.room = new Uint32Array(Math.min(layerCells + 1, RUN));
  }

  /** Gives `take` exactly `count` ids, or fails. It may change each run, but must not keep it. */
  async decode(
    data: CellData,
    count: number,
    take: (ids: Uint32Array) => Promise<void>,
  ): Promise<void> {
    const { room } = this;
    const { encoding, compression } = this.layer;
    let found = 0;
    const give = (ids: Uint32Array) => ((found += ids.length) <= count ? take(ids) : undefined);

    const text = typeof data === 'string' ? Buffer.from(data) : data;
    if (!Buffer.isBuffer(text)) {
      await give(fromList(Array.isArray(text) ? text : text.some));
      if (!Array.isArray(text)) found = Math.max(found, count);
    } else if (encoding !== 'base64') {
      const reader = new CsvReader(text);
      for (let length; (length = reader.read(room)) > 0;) await give(room.subarray(0, length));
    } else {
      const packed = decodeBase64(text);
      const stream = new ByteStream(
        compression ? unpack(packed, compression, 4 * count) : piecesOf(inMemory(packed)),
      );
      for (let bytes; (bytes = await stream.takeUpTo(4 * Math.min(count + 1, RUN))).length > 0;) {
        if (bytes.length % 4 !== 0) throw new FileError('its data ends in the middle of a cell');
        await give(new Uint32Array(bytes.buffer, 0, bytes.length / 4));
      }
    }
    if (found !== count)
      throw new FileError(
        `its data has ${counted(found, 'cell')}, and its size needs ${grouped(count)}`,
      );
  }
}

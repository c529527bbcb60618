// Decodes a layer's or a chunk's global tile ids, a run at a time, so that no encoding needs a
// second copy of a large layer.
import { FileError } from '../../core/errors.ts';
import { counted, grouped, quoted } from '../../core/text.ts';
import { ByteStream, inMemory, piecesOf } from '../bytes.ts';
import { unpack } from '../unpack.ts';
import type { CellData, Layer } from './schema.ts';

const LARGEST_ID = 2 ** 32 - 1;
const RUN = 2 ** 16;
const [SPACE, COMMA, ZERO, NINE] = Array.from(' ,09', (character) => character.charCodeAt(0));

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
    while (found < ids.length && at < text.length) {
      const start = at;
      let value = 0;
      for (; at < text.length && text[at] >= ZERO && text[at] <= NINE; at++)
        value = value * 10 + text[at] - ZERO;
      if (value > LARGEST_ID || (at < text.length && text[at] !== COMMA && text[at] > SPACE))
        throw notAnId(text, at);
      if (at > start) ids[found++] = value;
      at++;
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

async function* runsOf(data: CellData, { encoding, compression }: Layer, count: number) {
  if (Array.isArray(data)) {
    const bad = data.findIndex((id) => typeof id !== 'number' || id >>> 0 !== id);
    if (bad >= 0) throw new FileError(`cell ${grouped(bad + 1)} of its data is not a tile id`);
    yield Uint32Array.from(data as number[]);
    return;
  }
  const text = typeof data === 'string' ? Buffer.from(data) : data;
  const runLength = Math.min(count || 1, RUN);
  if (encoding !== 'base64') {
    const [reader, ids] = [new CsvReader(text), new Uint32Array(runLength)];
    for (let found; (found = reader.read(ids)) > 0;) yield ids.subarray(0, found);
    return;
  }
  const packed = decodeBase64(text);
  const stream = new ByteStream(
    compression ? unpack(packed, compression, 4 * count) : piecesOf(inMemory(packed)),
  );
  for (let bytes; (bytes = await stream.takeUpTo(4 * runLength)).length > 0;) {
    if (bytes.length % 4 !== 0) throw new FileError('its data ends in the middle of a cell');
    yield new Uint32Array(bytes.buffer, 0, bytes.length / 4);
  }
}

/** Exactly `count` ids, or an error. Each run may be changed, and is valid until the next. */
export async function* decodeIds(
  data: CellData,
  layer: Layer,
  count: number,
): AsyncGenerator<Uint32Array> {
  let found = 0;
  for await (const ids of runsOf(data, layer, count)) {
    found += ids.length;
    if (found <= count) yield ids;
  }
  if (found !== count)
    throw new FileError(
      `its data has ${counted(found, 'cell')}, and its size needs ${grouped(count)}`,
    );
}

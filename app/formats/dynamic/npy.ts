// NumPy arrays inside an .npz, read a slice at a time.
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/text.ts';
import { inBatches } from '../../scene/batches.ts';
import { ByteStream, textOf, viewOf, withStream, type Source } from '../bytes.ts';
import { fromHalf } from '../../core/half.ts';
import { entryPieces, isStored, type ZipEntry } from '../zip.ts';

const MOST_HEADER_BYTES = 2 ** 16;

type Getter = (view: DataView, at: number, isLittle: boolean) => number;

const GETTERS = new Map<number, Getter>([
  [2, (view, at, isLittle) => fromHalf(view.getUint16(at, isLittle))],
  [4, (view, at, isLittle) => view.getFloat32(at, isLittle)],
  [8, (view, at, isLittle) => view.getFloat64(at, isLittle)],
]);

interface NpyHeader {
  readonly shape: readonly number[];
  /** The first index runs fastest, not the last. */
  readonly isFortran: boolean;
  readonly isLittle: boolean;
  readonly valueBytes: number;
  readonly get: Getter;
  readonly dataAt: number;
}

/** The header is a Python dictionary, as text. */
async function readHeader(stream: ByteStream): Promise<NpyHeader> {
  const magic = textOf(await stream.take(8));
  if (!magic.startsWith('\x93NUMPY')) throw new FileError('it is not a NumPy array');
  const lengthBytes = magic[6] === '\x01' ? 2 : 4;
  const length = Buffer.from(await stream.take(lengthBytes)).readUIntLE(0, lengthBytes);
  const text = textOf(await stream.take(Math.min(length, MOST_HEADER_BYTES)));
  const type = /'descr':\s*'([^']*)'/.exec(text)?.[1];
  const shape = /'shape':\s*\(([\d\s,L]*)\)/.exec(text)?.[1];
  if (type === undefined || shape === undefined) throw new FileError('its header is damaged');
  const valueBytes = Number(/^[<>=]f(\d)$/.exec(type)?.[1]);
  const get = GETTERS.get(valueBytes);
  if (!get) throw new FileError(`it holds ${quoted(type)}, not floats`);
  return {
    shape: (shape.match(/\d+/g) ?? []).map(Number),
    isFortran: /'fortran_order':\s*True/.test(text),
    isLittle: !type.startsWith('>'),
    valueBytes,
    get,
    dataAt: stream.position,
  };
}

/** An array of the shape (frames, rows, width), or (rows, width) for one that does not change. */
export class NpyArray {
  readonly frames: number;
  readonly rows: number;
  readonly width: number;
  /** A deflated array can only be read forwards, so playing keeps its place. */
  private cursor?: ByteStream;

  private constructor(
    private readonly source: Source,
    private readonly entry: ZipEntry,
    private readonly header: NpyHeader,
  ) {
    const { shape, valueBytes, dataAt } = header;
    if (shape.length < 1 || shape.length > 3) throw new FileError(`its shape is ${this.shape}`);
    [this.frames, this.rows, this.width = 1] = shape.length === 3 ? shape : [1, ...shape];
    if (dataAt + this.frames * this.rows * this.width * valueBytes > entry.bytes) {
      throw new FileError(`it is too short for its shape, ${this.shape}`);
    }
  }

  static async open(source: Source, entry: ZipEntry): Promise<NpyArray> {
    return new NpyArray(source, entry, await withStream(entryPieces(source, entry), readHeader));
  }

  get shape(): string {
    return `(${this.header.shape.join(', ')})`;
  }

  get isSeekable(): boolean {
    return isStored(this.entry) && (this.frames === 1 || !this.header.isFortran);
  }

  private async streamFrom(position: number): Promise<ByteStream> {
    const { source, entry } = this;
    if (isStored(entry)) return new ByteStream(entryPieces(source, entry, position));
    if (!this.cursor || this.cursor.position > position) {
      await this.cursor?.close();
      this.cursor = new ByteStream(entryPieces(source, entry));
    }
    await this.cursor.skip(position - this.cursor.position);
    return this.cursor;
  }

  /** Row after row, whatever order they are stored in. Calls must not overlap. */
  async read(frame: number, job: Job): Promise<Float32Array> {
    const { isFortran, isLittle, valueBytes, get, dataAt } = this.header;
    const { frames, rows, width } = this;
    const values = new Float32Array(rows * width);
    const wanted = Math.min(frame, frames - 1);
    // In Fortran's order, every value is followed by its own later frames.
    const stride = isFortran ? frames * valueBytes : valueBytes;
    const start = isFortran ? wanted * valueBytes : 0;
    const stream = await this.streamFrom(
      dataAt + (isFortran ? 0 : wanted * values.length * stride),
    );
    await inBatches(rows, job, 'Reading', async (first, end) => {
      const view = viewOf(await stream.take((end - first) * width * stride));
      for (let i = first * width, at = start; i < end * width; i++, at += stride) {
        const place = isFortran ? (i % rows) * width + Math.floor(i / rows) : i;
        values[place] = get(view, at, isLittle);
      }
    });
    return values;
  }
}

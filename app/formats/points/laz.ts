import { createLazPerf } from 'laz-perf';
import { FileError } from '../../core/errors.ts';
import { checkpoint, type Job } from '../../core/job.ts';
import { LIMITS } from '../../core/limits.ts';
import { mebibytes } from '../../core/text.ts';
import { BATCH } from '../../scene/batches.ts';
import { viewOf } from '../bytes.ts';
import type { InputFile } from '../input-file.ts';
import { hasWaveforms } from './las-fields.ts';
import { RECORD_BYTES, type LasHeader, type NextRecords } from './las-header.ts';

/** The part of laz-perf's WebAssembly module that is used. Numbers are addresses in its heap. */
interface LazPerf {
  readonly HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  LASZip: new () => {
    open(file: number, bytes: number): void;
    getPoint(record: number): void;
  };
  ChunkDecoder: new () => {
    open(format: number, recordBytes: number, chunk: number): void;
    getPoint(record: number): void;
    delete(): void;
  };
}

/** A module to itself for each file, so that its heap, which never shrinks, goes when it does. */
async function loadModule(): Promise<LazPerf> {
  const create = createLazPerf as (settings: object) => Promise<LazPerf>;
  const emitter: NodeJS.EventEmitter = process;
  const events = ['uncaughtException', 'unhandledRejection'];
  const before = events.flatMap((event) => emitter.listeners(event));
  const loading = create({ printErr() {} });
  // It has just added process-wide listeners, which would keep the heap and hide our own errors.
  for (const event of events) {
    const added = emitter.listeners(event).filter((listener) => !before.includes(listener));
    for (const listener of added) emitter.off(event, listener as () => void);
  }
  return loading;
}

/** The decoder reports damage by throwing an address, or by running out of its heap. */
function guarded(work: () => void): void {
  try {
    work();
  } catch {
    throw new FileError('its compressed points are cut off or damaged');
  }
}

/** Decoding is slow enough for a whole batch to make a window stutter. */
const RECORDS_AT_A_TIME = BATCH / 4;

const CHUNKED_COMPRESSORS = [2, 3];
const [ITEMS_AT, ITEM_BYTES] = [34, 6];

function refuseUnsupported(header: LasHeader): void {
  const { format, records } = header;
  const unsupported = (what: string): FileError =>
    new FileError(`${what} is not supported; unpack it to LAS, as "laszip -i FILE" does`);
  if (hasWaveforms(header) && format < 6) {
    throw unsupported(`LAZ of point format ${format}, which has waveforms among its points,`);
  }
  if (!records.compression || records.compression.length < ITEMS_AT + ITEM_BYTES) return;
  const view = viewOf(records.compression);
  const isChunked = CHUNKED_COMPRESSORS.includes(view.getUint16(0, true));
  if (!isChunked || view.getUint16(ITEMS_AT + 4, true) === 1) {
    throw unsupported('LAZ from before LASzip 2.0');
  }
}

/** Decodes the next point's record to an address. */
type Decode = (record: number) => void;

function wholeFileDecoder(laz: LazPerf, packed: number, size: number): Decode {
  const reader = new laz.LASZip();
  guarded(() => reader.open(packed, size));
  return (record) => reader.getPoint(record);
}

const WAVE_BYTES = 29;
/** Formats 9 and 10 are 6 and 8 with a waveform's pointer. Those have 9 and 11 layers. */
const WITHOUT_WAVES = { 9: [6, 9], 10: [8, 11] };

/**
 * The decoder does not know formats 9 and 10. But each field of theirs is a layer by itself, so the
 * waveforms' can be cut out. A chunk is a plain record, a count, the layers' sizes and the layers.
 */
function waveSkippingDecoder(
  laz: LazPerf,
  packed: number,
  size: number,
  header: LasHeader,
): Decode {
  const { format, recordBytes } = header;
  const [plainFormat, waveLayer] = WITHOUT_WAVES[format as 9 | 10];
  const waveAt = RECORD_BYTES[plainFormat];
  const extraBytes = recordBytes - RECORD_BYTES[format];
  // The chunks follow the position of their table.
  let next = header.pointsAt + 8;
  let left = 0;
  let decoder: InstanceType<LazPerf['ChunkDecoder']> | undefined;

  const openChunk = (): void => {
    const chunk = laz.HEAPU8.subarray(packed, packed + size).subarray(next);
    const [count, ...sizes] = Array.from({ length: 2 + waveLayer + extraBytes }, (_, i) =>
      viewOf(chunk).getUint32(recordBytes + 4 * i, true),
    );
    const layerAt = (layer: number): number =>
      sizes.slice(0, layer).reduce((sum, each) => sum + each, recordBytes + 4 + 4 * sizes.length);
    const [sizeAt, end] = [recordBytes + 4 + 4 * waveLayer, layerAt(sizes.length)];
    if (count === 0 || end > chunk.length) throw new RangeError('the chunk is not whole');
    // From the last to the first, so that each cut leaves the next where it was.
    chunk.copyWithin(layerAt(waveLayer), layerAt(waveLayer + 1), end);
    chunk.copyWithin(sizeAt, sizeAt + 4, end);
    chunk.copyWithin(waveAt, waveAt + WAVE_BYTES, end);
    decoder?.delete();
    decoder = new laz.ChunkDecoder();
    decoder.open(plainFormat, recordBytes - WAVE_BYTES, packed + next);
    [left, next] = [count, next + end];
  };

  return (record) => {
    if (left === 0) openChunk();
    left--;
    decoder?.getPoint(record);
    const extraAt = record + waveAt;
    if (extraBytes) laz.HEAPU8.copyWithin(extraAt + WAVE_BYTES, extraAt, extraAt + extraBytes);
  };
}

export async function unpackedRecords(
  file: InputFile,
  header: LasHeader,
  job: Job,
): Promise<NextRecords> {
  refuseUnsupported(header);
  if (file.size > LIMITS.lazBytes) {
    throw new FileError(
      `it is past the limit of ${mebibytes(LIMITS.lazBytes)} for LAZ; unpack it to LAS, or split it`,
    );
  }
  const { recordBytes } = header;
  const laz = await loadModule();
  const packed = laz._malloc(file.size);
  const records = laz._malloc(BATCH * recordBytes);
  await file.readInto(laz.HEAPU8.subarray(packed, packed + file.size), 0);
  const decode = hasWaveforms(header)
    ? waveSkippingDecoder(laz, packed, file.size, header)
    : wholeFileDecoder(laz, packed, file.size);

  return async (count) => {
    for (let first = 0; first < count; first += RECORDS_AT_A_TIME) {
      const end = Math.min(first + RECORDS_AT_A_TIME, count);
      guarded(() => {
        for (let point = first; point < end; point++) decode(records + point * recordBytes);
      });
      await checkpoint({ signal: job.signal }, 'Reading', 0);
    }
    return laz.HEAPU8.subarray(records, records + count * recordBytes);
  };
}

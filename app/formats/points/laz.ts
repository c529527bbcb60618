import { createLazPerf } from 'laz-perf';
import { FileError } from '../../core/errors.ts';
import { checkpoint, type Job } from '../../core/job.ts';
import { LIMITS } from '../../core/limits.ts';
import { mebibytes } from '../../core/text.ts';
import { BATCH } from '../../scene/batches.ts';
import type { InputFile } from '../input-file.ts';
import type { NextRecords } from './las.ts';

/** The part of laz-perf's WebAssembly module that is used. Numbers are addresses in its heap. */
interface LazPerf {
  readonly HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  LASZip: new () => {
    open(file: number, bytes: number): void;
    getPoint(record: number): void;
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

export async function unpackedRecords(
  file: InputFile,
  recordBytes: number,
  job: Job,
): Promise<NextRecords> {
  if (file.size > LIMITS.lazBytes) {
    throw new FileError(
      `it is past the limit of ${mebibytes(LIMITS.lazBytes)} for LAZ; unpack it to LAS, or split it`,
    );
  }
  const laz = await loadModule();
  const packed = laz._malloc(file.size);
  const records = laz._malloc(BATCH * recordBytes);
  await file.readInto(laz.HEAPU8.subarray(packed, packed + file.size), 0);
  const reader = new laz.LASZip();
  guarded(() => reader.open(packed, file.size));

  return async (count) => {
    for (let first = 0; first < count; first += RECORDS_AT_A_TIME) {
      const end = Math.min(first + RECORDS_AT_A_TIME, count);
      guarded(() => {
        for (let point = first; point < end; point++)
          reader.getPoint(records + point * recordBytes);
      });
      await checkpoint({ signal: job.signal }, 'Reading', 0);
    }
    return laz.HEAPU8.subarray(records, records + count * recordBytes);
  };
}

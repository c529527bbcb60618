// ASPRS LAS 1.0 to 1.4, and LAZ, which is the same with its records compressed.
import { FileError } from '../../core/errors.ts';
import type { Vec3 } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { grouped } from '../../core/text.ts';
import { BATCH, inBatches } from '../../scene/batches.ts';
import { mapAxes } from '../../scene/positions.ts';
import { checkUnpackedSize, getUint64, readExactly, viewOf } from '../bytes.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { CloudBuilder } from './cloud.ts';
import { degreesToMetres, isInDegrees } from './geographic.ts';

/** By point format: the least length of a record, and where its colour is, if it has one. */
const RECORD_BYTES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
const COLOUR_AT = [0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30];
const INTENSITY_AT = 12;
/** Far more than any scanner's extra fields need. */
const MOST_RECORD_BYTES = 2048;

interface LasHeader {
  readonly bytes: number;
  readonly pointsAt: number;
  readonly isCompressed: boolean;
  readonly format: number;
  readonly recordBytes: number;
  readonly count: number;
  readonly scale: Vec3;
  readonly offset: Vec3;
  /** Of the stated bounds. */
  readonly middle: Vec3;
}

async function readHeader(file: InputFile): Promise<LasHeader> {
  const isVersion14 = (await readExactly(file, 24, 2))[1] >= 4;
  const view = viewOf(await readExactly(file, 0, isVersion14 ? 255 : 227));
  const double = (at: number): number => view.getFloat64(at, true);
  const header = {
    bytes: view.getUint16(94, true),
    pointsAt: view.getUint32(96, true),
    isCompressed: view.getUint8(104) >= 64,
    format: view.getUint8(104) & 63,
    recordBytes: view.getUint16(105, true),
    count: (isVersion14 && getUint64(view, 247)) || view.getUint32(107, true),
    scale: mapAxes((axis) => double(131 + 8 * axis)),
    offset: mapAxes((axis) => double(155 + 8 * axis)),
    middle: mapAxes((axis) => (double(179 + 16 * axis) + double(187 + 16 * axis)) / 2),
  };
  const { format, recordBytes, count, pointsAt } = header;
  if (format >= RECORD_BYTES.length) throw new FileError(`its point format, ${format}, is unknown`);
  if (recordBytes < RECORD_BYTES[format] || recordBytes > MOST_RECORD_BYTES) {
    throw new FileError(`its records of ${recordBytes} bytes do not suit point format ${format}`);
  }
  const room = Math.max(Math.floor((file.size - pointsAt) / recordBytes), 0);
  if (header.isCompressed) checkUnpackedSize(count * recordBytes, file.size);
  else if (count > room) {
    throw new FileError(
      `the file is cut off: its header claims ${grouped(count)} points, and there is room for ${grouped(room)}`,
    );
  }
  return header;
}

/** Gives the next `count` records, which are valid until the next call. */
export type NextRecords = (count: number) => Uint8Array | Promise<Uint8Array>;

function storedRecords(file: InputFile, { pointsAt, recordBytes }: LasHeader): NextRecords {
  const buffer = new Uint8Array(Math.min(BATCH * recordBytes, file.size));
  let position = pointsAt;
  return async (count) => {
    const records = await file.readInto(buffer.subarray(0, count * recordBytes), position);
    position += records.length;
    return records;
  };
}

/** As x, y, z, intensity, red, green, blue. */
const WIDTH = 7;

function decodeRecords(records: Uint8Array, header: LasHeader, rows: Float64Array): void {
  const { scale, offset, recordBytes } = header;
  const colourAt = COLOUR_AT[header.format];
  const view = viewOf(records);
  for (let at = 0, row = 0; at + recordBytes <= records.length; at += recordBytes, row += WIDTH) {
    for (let k = 0; k < 3; k++) {
      rows[row + k] = view.getInt32(at + 4 * k, true) * scale[k] + offset[k];
      if (colourAt) rows[row + 4 + k] = view.getUint16(at + colourAt + 2 * k, true);
    }
    rows[row + 3] = view.getUint16(at + INTENSITY_AT, true);
  }
}

export async function readLas(file: InputFile, job: Job): Promise<Contents> {
  const stored = await readHeader(file);
  const projection = (await isInDegrees(file, stored)) ? degreesToMetres(stored) : undefined;
  const header = { ...stored, ...projection };
  const colour = COLOUR_AT[header.format] ? [4, 5, 6] : undefined;
  const columns = { width: WIDTH, position: [0, 1, 2], intensity: 3, colour };
  const cloud = new CloudBuilder(header.count, columns, 255);

  const nextRecords = header.isCompressed
    ? await (await import('./laz.ts')).unpackedRecords(file, header.recordBytes, job)
    : storedRecords(file, header);
  const rows = new Float64Array(Math.min(BATCH, header.count) * WIDTH);
  await inBatches(header.count, job, 'Reading', async (first, end) => {
    decodeRecords(await nextRecords(end - first), header, rows);
    cloud.rows(rows, end - first);
  });
  const contents = cloud.finish('RFU');
  if (projection) contents.notes.push(projection.note);
  return { ...contents, format: header.isCompressed ? 'laz' : 'las' };
}

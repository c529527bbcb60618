// What a LAS or LAZ file says before and after its points.
import { FileError } from '../../core/errors.ts';
import type { Box, Vec3 } from '../../core/geometry.ts';
import { grouped } from '../../core/text.ts';
import { mapAxes } from '../../scene/positions.ts';
import { checkUnpackedSize, getUint64, readExactly, textOf, viewOf } from '../bytes.ts';
import type { InputFile } from '../input-file.ts';

/** By point format: the length of a record with no extra bytes. */
export const RECORD_BYTES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
/** Far more than any scanner's extra fields need. */
const MOST_RECORD_BYTES = 2048;

/** The variable-length records that are read, by their owner and number. */
const RECORD_NAMES = {
  'LASF_Projection 34735': 'geoKeys',
  'LASF_Projection 34736': 'geoDoubles',
  'LASF_Projection 34737': 'geoText',
  'LASF_Projection 2112': 'wellKnownText',
  'LASF_Spec 4': 'extraBytes',
  'laszip encoded 22204': 'compression',
} as const;
type RecordName = (typeof RECORD_NAMES)[keyof typeof RECORD_NAMES];
const MOST_RECORDS = 1000;
const MOST_PAYLOAD_BYTES = 2 ** 17;

export interface LasHeader {
  readonly pointsAt: number;
  readonly isCompressed: boolean;
  readonly format: number;
  readonly recordBytes: number;
  readonly count: number;
  readonly scale: Vec3;
  readonly offset: Vec3;
  /** As stated. */
  readonly bounds: Box;
  readonly hasStandardTime: boolean;
  readonly records: Partial<Record<RecordName, Uint8Array>>;
}

/** Gives the next `count` points' records, which are valid until the next call. */
export type NextRecords = (count: number) => Uint8Array | Promise<Uint8Array>;

export const zeroEnded = (bytes: Uint8Array): string => textOf(bytes).split('\0')[0];

/** Extended records, which follow the points, differ only in the width of their length. */
async function readRecords(file: InputFile, at: number, count: number, isExtended: boolean) {
  const records: LasHeader['records'] = {};
  const headBytes = isExtended ? 60 : 54;
  for (let i = 0; i < Math.min(count, MOST_RECORDS) && at + headBytes <= file.size; i++) {
    const head = await readExactly(file, at, headBytes);
    const view = viewOf(head);
    const length = isExtended ? getUint64(view, 20) : view.getUint16(20, true);
    const key = `${zeroEnded(head.subarray(2, 18))} ${view.getUint16(18, true)}`;
    if (key in RECORD_NAMES && length <= MOST_PAYLOAD_BYTES) {
      const name = RECORD_NAMES[key as keyof typeof RECORD_NAMES];
      records[name] ??= await file.read(at + headBytes, length);
    }
    at += headBytes + length;
  }
  return records;
}

export async function readLasHeader(file: InputFile): Promise<LasHeader> {
  const isVersion14 = (await readExactly(file, 24, 2))[1] >= 4;
  const view = viewOf(await readExactly(file, 0, isVersion14 ? 255 : 227));
  const doubles = (at: number, step: number): Vec3 =>
    mapAxes((axis) => view.getFloat64(at + step * axis, true));
  const header = {
    pointsAt: view.getUint32(96, true),
    isCompressed: view.getUint8(104) >= 64,
    format: view.getUint8(104) & 63,
    recordBytes: view.getUint16(105, true),
    count: (isVersion14 && getUint64(view, 247)) || view.getUint32(107, true),
    scale: doubles(131, 8),
    offset: doubles(155, 8),
    bounds: { max: doubles(179, 16), min: doubles(187, 16) },
    hasStandardTime: (view.getUint8(6) & 1) === 1,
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
  const records = {
    ...(await readRecords(file, view.getUint16(94, true), view.getUint32(100, true), false)),
    ...(isVersion14 &&
      (await readRecords(file, getUint64(view, 235), view.getUint32(243, true), true))),
  };
  return { ...header, records };
}

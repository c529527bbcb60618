// The fields of a LAS point record, by the tables of the ASPRS specification.
import { viewOf } from '../bytes.ts';
import { scalarType, type ScalarType } from '../ply/header.ts';
import { RECORD_BYTES, zeroEnded, type LasHeader } from './las-header.ts';

export interface Field {
  readonly name: string;
  readonly type: ScalarType;
  readonly at: number;
  /** For a field that is only some bits of its byte. */
  readonly bits?: readonly [first: number, count: number];
  /** For a field whose stored number stands for another. */
  readonly scaling?: readonly [scale: number, offset: number];
}

/** Each is a name and a type. A type of "3" is the next three bits, and "short*2" is doubled. */
const fieldsIn = (text: string): string[][] => text.split(', ').map((each) => each.split(' '));

const START = 'x int, y int, z int, intensity ushort';
const OLD_CORE =
  `${START}, return_number 3, number_of_returns 3, scan_direction_flag 1, edge_of_flight_line 1, ` +
  'classification 5, synthetic 1, key_point 1, withheld 1, scan_angle char, user_data uchar, ' +
  'point_source_id ushort';
const NEW_CORE =
  `${START}, return_number 4, number_of_returns 4, synthetic 1, key_point 1, withheld 1, ` +
  'overlap 1, scanner_channel 2, scan_direction_flag 1, edge_of_flight_line 1, ' +
  'classification uchar, user_data uchar, scan_angle short*0.006, point_source_id ushort';
const TIME = 'gps_time double';
const RGB = 'red ushort, green ushort, blue ushort';
const NIR = 'nir ushort';

/** By point format. The pointer to a waveform, which ends some of them, is of no use without it. */
const FORMATS = [
  [OLD_CORE],
  [OLD_CORE, TIME],
  [OLD_CORE, RGB],
  [OLD_CORE, TIME, RGB],
  [OLD_CORE, TIME],
  [OLD_CORE, TIME, RGB],
  [NEW_CORE, TIME],
  [NEW_CORE, TIME, RGB],
  [NEW_CORE, TIME, RGB, NIR],
  [NEW_CORE, TIME],
  [NEW_CORE, TIME, RGB, NIR],
];

export const hasWaveforms = ({ format }: LasHeader): boolean => [4, 5, 9, 10].includes(format);

const BYTE = scalarType('uchar');

function standardFields({ format, scale, offset }: LasHeader): Field[] {
  let bit = 0;
  return fieldsIn(FORMATS[format].join(', ')).map(([name, form], index): Field => {
    const [at, first] = [bit >> 3, bit & 7];
    if (Number(form) > 0) {
      bit += Number(form);
      return { name, type: BYTE, at, bits: [first, Number(form)] };
    }
    const [typeName, factor] = form.split('*');
    const type = scalarType(typeName);
    bit += 8 * type.bytes;
    if (index < 3) return { name, type, at, scaling: [scale[index], offset[index]] };
    return { name, type, at, scaling: factor ? [Number(factor), 0] : undefined };
  });
}

const DESCRIPTOR_BYTES = 192;
const [HAS_SCALE, HAS_OFFSET] = [8, 16];
/** From data type 1. PLY has no 64-bit integers, so those are two halves. */
const EXTRA_TYPES = 'uchar,char,ushort,short,uint,int,uint uint,uint int,float,double'
  .split(',')
  .map((each) => each.split(' ').map(scalarType));

/** The fields that one descriptor gives, from the start of its own bytes. */
function describedFields(descriptor: Uint8Array): Omit<Field, 'at'>[] {
  const [, , dataType, options] = descriptor;
  const name = zeroEnded(descriptor.subarray(4, 36));
  if (dataType === 0) {
    return Array.from({ length: options }, (_, i) => ({ name: `${name}_${i}`, type: BYTE }));
  }
  // Types 11 to 30 are pairs and triples of the first ten.
  const length = Math.ceil(dataType / EXTRA_TYPES.length);
  const types = EXTRA_TYPES[(dataType - 1) % EXTRA_TYPES.length];
  return Array.from({ length: length > 3 ? 0 : length }, (_, i) => {
    const own = length > 1 ? `${name}_${i}` : name;
    if (types.length > 1)
      return types.map((type, k) => ({ name: own + ['_low', '_high'][k], type }));
    const double = (at: number): number => viewOf(descriptor).getFloat64(at + 8 * i, true);
    const scale = options & HAS_SCALE ? double(112) : 1;
    const offset = options & HAS_OFFSET ? double(136) : 0;
    const isScaled = scale !== 1 || offset !== 0;
    return {
      name: own,
      type: types[0],
      scaling: isScaled ? ([scale, offset] as const) : undefined,
    };
  }).flat();
}

/** Extra bytes that nothing describes are a field each. */
export function fieldsOf(header: LasHeader): Field[] {
  const { extraBytes = new Uint8Array() } = header.records;
  const described = Array.from({ length: extraBytes.length / DESCRIPTOR_BYTES }, (_, i) =>
    describedFields(extraBytes.subarray(i * DESCRIPTOR_BYTES, (i + 1) * DESCRIPTOR_BYTES)),
  ).flat();
  const fields = standardFields(header);
  const start = RECORD_BYTES[header.format];
  for (let at = start, next = 0; at < header.recordBytes; next++) {
    let field = described.at(next);
    if (!field || at + field.type.bytes > header.recordBytes) {
      field = { name: `extra_byte_${at - start}`, type: BYTE };
    }
    fields.push({ ...field, at });
    at += field.type.bytes;
  }
  return fields;
}

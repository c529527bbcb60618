// Niantic's SPZ: a header, and then one array for each attribute.
import { FileError } from '../../core/errors.ts';
import type { Axes } from '../../scene/axes.ts';
import { coefficientsOf, MOST_DEGREE } from '../../scene/splats.ts';
import { textOf, viewOf } from '../bytes.ts';

const MAGIC = 'NGSP';
export const HEADER_BYTES = 16;
export const FLAGS = { antialiased: 1, extensions: 2 };

/** A colour byte is 0.5 plus this times the constant coefficient. It is not SH_C0. */
export const COLOUR_FACTOR = 0.15;
/** A scale byte is the logarithm, from this one up in sixteenths. */
export const LEAST_LOG_SCALE = -10;

export interface SpzHeader {
  readonly version: number;
  readonly count: number;
  readonly degree: number;
  /** Of the 24 that a coordinate has. Version 1 stores half floats instead. */
  readonly fractionBits: number;
  readonly flags: number;
}

/** In the order of the file. */
export const ATTRIBUTES = [
  'positions',
  'opacities',
  'colours',
  'scales',
  'rotations',
  'harmonics',
] as const;
export type Attribute = (typeof ATTRIBUTES)[number];

export const stridesOf = ({ version, degree }: SpzHeader): Record<Attribute, number> => ({
  positions: version < 2 ? 6 : 9,
  opacities: 1,
  colours: 3,
  scales: 3,
  rotations: version < 3 ? 3 : 4,
  harmonics: 3 * (coefficientsOf(degree) - 1),
});

export function parseHeader(bytes: Uint8Array): SpzHeader {
  if (!textOf(bytes).startsWith(MAGIC)) throw new FileError('it holds no SPZ data');
  const view = viewOf(bytes);
  const [version, count] = [view.getUint32(4, true), view.getUint32(8, true)];
  const [degree, fractionBits, flags] = bytes.subarray(12);
  if (version < 1 || version > 4) {
    throw new FileError(`it is SPZ version ${version}, and vitrail reads versions 1 to 4`);
  }
  if (degree > MOST_DEGREE) throw new FileError(`its harmonics have the degree ${degree}`);
  if (fractionBits > 30) throw new FileError(`its positions have ${fractionBits} fractional bits`);
  return { version, count, degree, fractionBits, flags };
}

export function encodeHeader({ version, count, degree, fractionBits, flags }: SpzHeader): Buffer {
  const bytes = Buffer.alloc(HEADER_BYTES);
  bytes.write(MAGIC);
  bytes.writeUInt32LE(version, 4);
  bytes.writeUInt32LE(count, 8);
  bytes.set([degree, fractionBits, flags], 12);
  return bytes;
}

const AXES_EXTENSION = 0xadbe0003;
/** By the extension's value, from 1. */
const DECLARED_AXES = 'LDB RDB LUB RUB LDF RDF LUF RUF LFD RFD LFU RFU LBD RBD LBU RBU'.split(
  ' ',
) as Axes[];

/** Looks through extension records, each a type, a length and a payload. */
export function declaredAxes(records: Uint8Array): Axes | undefined {
  const view = viewOf(records);
  for (let at = 0; at + 12 <= records.length; at += 8 + view.getUint32(at + 4, true)) {
    if (view.getUint32(at, true) !== AXES_EXTENSION) continue;
    return DECLARED_AXES[view.getUint32(at + 8, true) - 1];
  }
  return undefined;
}

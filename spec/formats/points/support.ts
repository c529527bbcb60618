import { readFileSync } from 'node:fs';
import { openScene } from '../../../app/formats/open.ts';
import { fileWith } from '../../support/files.ts';
import { bytesOf, converted, uint64 } from '../../support/formats.ts';

/** By point format: a record's length, and where its colour is. */
const LAYOUTS = {
  0: [20],
  2: [26, 20],
  3: [34, 28],
  4: [57],
  5: [63, 28],
  7: [36, 30],
  8: [38, 30],
  9: [59],
  10: [67, 30],
};

export function record(format, [x, y, z], intensity = 0, colour = [0, 0, 0]) {
  const [length, colourAt] = LAYOUTS[format];
  const bytes = Buffer.alloc(length);
  bytes.set(bytesOf(Int32Array.of(x, y, z), Uint16Array.of(intensity)));
  if (colourAt) bytes.set(bytesOf(Uint16Array.from(colour)), colourAt);
  return bytes;
}

export const variableRecord = (user, id, payload) =>
  bytesOf(
    '\0\0',
    user.padEnd(16, '\0'),
    Uint16Array.of(id, payload.length),
    Buffer.alloc(32),
    payload,
  );

/** Each key is its id and its value. */
export const geoKeys = (...keys) =>
  variableRecord(
    'LASF_Projection',
    34735,
    bytesOf(
      Uint16Array.of(1, 1, 0, keys.length, ...keys.flatMap(([id, value]) => [id, 0, 1, value])),
    ),
  );

/** Its bounds are its offset, and `reach` on each side. */
export function header(
  format,
  count,
  {
    scale = 0.001,
    offset = [5e5, 4e6, 0],
    reach = [0, 0, 0],
    records = [],
    flags = 0,
    extraBytes = 0,
  } = {},
) {
  const bytes = Buffer.alloc(format < 6 ? 227 : 375);
  const extra = bytesOf(...records);
  bytes.write('LASF');
  bytes.set([1, format < 6 ? 2 : 4], 24);
  bytes.set(
    bytesOf(
      Uint16Array.of(bytes.length),
      Uint32Array.of(bytes.length + extra.length, records.length),
      Uint8Array.of(format | flags),
      Uint16Array.of(LAYOUTS[format][0] + extraBytes),
      Uint32Array.of(format < 6 ? count : 0),
    ),
    94,
  );
  const bounds = offset.flatMap((x, axis) => [x + reach[axis], x - reach[axis]]);
  bytes.set(bytesOf(Float64Array.of(scale, scale, 0.001, ...offset, ...bounds)), 131);
  if (format >= 6) bytes.set(bytesOf(uint64(count)), 247);
  return bytesOf(bytes, extra);
}

export const lasOf = (format, records, settings = {}) =>
  Buffer.concat([header(format, records.length, settings), ...records]);

const READERS = {
  char: [1, 'readInt8'],
  uchar: [1, 'readUInt8'],
  short: [2, 'readInt16LE'],
  ushort: [2, 'readUInt16LE'],
  int: [4, 'readInt32LE'],
  uint: [4, 'readUInt32LE'],
  float: [4, 'readFloatLE'],
  double: [8, 'readDoubleLE'],
};

/** A binary PLY of points, read without vitrail: each property's type, and its values. */
export function plyAt(path) {
  const bytes = readFileSync(path);
  let at = bytes.indexOf('\nend_header\n') + 12;
  const head = bytes.toString('latin1', 0, at);
  const properties = [...head.matchAll(/^property (\S+) (\S+)$/gm)];
  const values = Object.fromEntries(properties.map(([, , name]) => [name, []]));
  for (let row = Number(/^element vertex (\d+)$/m.exec(head)[1]); row > 0; row--) {
    for (const [, type, name] of properties) {
      values[name].push(bytes[READERS[type][1]](at));
      at += READERS[type][0];
    }
  }
  expect(at).toBe(bytes.length);
  return {
    head,
    values,
    types: Object.fromEntries(properties.map(([, type, name]) => [name, type])),
  };
}

export async function asPly(name, contents, edits = {}) {
  const { path, notes } = await converted(fileWith(name, contents), 'out.ply', edits);
  return { ...plyAt(path), path, notes };
}

/** For a fuzz test: whatever opens must convert, to a file that opens. */
export async function toPly({ path }) {
  const output = (await converted(path, 'out.ply', { scale: 0.5 })).path;
  await expect(openScene(output)).resolves.toMatchObject({ scene: { kind: 'points' } });
}

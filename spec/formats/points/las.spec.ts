import { closeSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { openScene } from '../../../app/formats/open.ts';
import { fileWith } from '../../support/files.ts';
import { bytesOf, expectClose, openBytes, uint64, worldPositions } from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';
import { asPly, geoKeys, header, lasOf, record, toPly, variableRecord } from './support.ts';

const las = (format, white = 65535, settings = {}) =>
  bytesOf(
    header(format, 2, settings),
    record(format, [1001, -2002, 3003], 5, [0, white / 5, 0]),
    record(format, [4, 5, 6], 700, [white, 0, 0]),
  );
const POSITIONS = [500001.001, 3999997.998, 3.003, 500000.004, 4000000.005, 0.006];

test.each([0, 2, 3, 4, 5, 7, 8, 9, 10])('unpacks point format %d', async (format) => {
  const { scene } = await openBytes('a.LAS', las(format));
  expectClose(worldPositions(scene), POSITIONS);
  expect([scene.up, [...scene.intensities]]).toEqual([
    [0, 0, 1],
    [5, 700],
  ]);
  expect(scene.colours && [...scene.colours]).toEqual(
    ![0, 4, 9].includes(format) ? [0, 51, 0, 255, 0, 0] : undefined,
  );
});

test('8-bit colours are not taken for dark 16-bit ones, nor zeros for black', async () => {
  expect([...(await openBytes('a.las', las(2, 255))).scene.colours]).toEqual([0, 51, 0, 255, 0, 0]);
  expect((await openBytes('a.las', las(2, 0))).scene.colours).toBeUndefined();
});

const IN_DEGREES = las(0, 0, {
  scale: 1e-6,
  offset: [10, 60, 0],
  records: [geoKeys([1024, 2])],
});

test('degrees become metres', async () => {
  const { scene, notes } = await openBytes('a.las', IN_DEGREES);
  // At 60 degrees north, a degree is 55,800 m along the parallel and 111,412 m along the meridian.
  expectClose(
    worldPositions(scene).slice(0, 3),
    [0.001001 * 55_800, -0.002002 * 111_412, 3.003],
    0.002,
  );
  expect(notes).toEqual([expect.stringMatching(/longitude 10.0+, latitude 60.0+$/)]);
});

test.each([
  ['well-known text', [variableRecord('LASF_Projection', 2112, 'GEOGCS["WGS 84"]\0')], 1],
  ['keys with heights in feet', [geoKeys([1024, 2], [4099, 9002])], 0.3048],
  ['nothing but their shape', [], 1],
])('degrees are known by %s', async (_, records, unit) => {
  const reach = records.length ? [0, 0, 0] : [0.002, 0.002, 3];
  const settings = { scale: 1e-6, offset: [10, 60, 0], reach, records };
  const { scene } = await openBytes('a.las', las(0, 0, settings));
  expectClose(worldPositions(scene).slice(0, 3), [55.856, -223.047, 3.003 * unit], 0.002);
});

test('a projected system is not overruled by its shape', async () => {
  const settings = { offset: [10, 60, 0], reach: [0.002, 0.002, 3], records: [geoKeys([1024, 1])] };
  expect((await openBytes('a.las', las(0, 0, settings))).notes).toEqual([]);
});

function descriptor(name, type, { options = 0, scale = 0, offset = 0 } = {}) {
  const bytes = Buffer.alloc(192);
  bytes.set([type, options], 2);
  bytes.write(name, 4);
  bytes.writeDoubleLE(scale, 112);
  bytes.writeDoubleLE(offset, 136);
  return bytes;
}

function withEveryField() {
  const point = record(8, [1001, -2002, 3003], 700, [65535, 257, 1000]);
  // Return 3 of 12; a key point in the overlap, on channel 2, at the edge of its line.
  point.set(bytesOf(Uint8Array.of(0xc3, 0b1010_1010, 200, 7), Int16Array.of(-5000, 9)), 14);
  point.writeDoubleLE(123456789.123456, 22);
  point.writeUInt16LE(4321, 36);
  const extras = bytesOf(Int16Array.of(-25), uint64(2n ** 60n + 5n), Float32Array.of(1, 2, 3), 'Z');
  const descriptors = bytesOf(
    descriptor('Echo width', 4, { options: 24, scale: 0.5, offset: 100 }),
    descriptor('id', 7),
    descriptor('drift', 29),
  );
  const system = `PROJCS["A\nend_header\n${'é'.repeat(1500)}"]`;
  return lasOf(8, [bytesOf(point, extras)], {
    extraBytes: extras.length,
    records: [
      variableRecord('LASF_Spec', 4, descriptors),
      variableRecord('LASF_Projection', 2112, system),
    ],
  });
}

test('a PLY gets every field, and the coordinate system as short lines of ASCII', async () => {
  const { values, types, head, notes } = await asPly('a.las', withEveryField());
  expect(
    Object.fromEntries(Object.entries(values).map(([name, [value]]) => [name, value])),
  ).toEqual({
    ...{ x: 500001.001, y: 3999997.998, z: 3.003, red: 65535, green: 257, blue: 1000, nir: 4321 },
    ...{ intensity: 700, return_number: 3, number_of_returns: 12, classification: 200 },
    ...{ synthetic: 0, key_point: 1, withheld: 0, overlap: 1, scanner_channel: 2 },
    ...{ scan_direction_flag: 0, edge_of_flight_line: 1, user_data: 7, scan_angle: -30 },
    ...{ point_source_id: 9, gps_time: 123456789.123456, Echo_width: 87.5 },
    ...{ id_low: 5, id_high: 2 ** 28, drift_0: 1, drift_1: 2, drift_2: 3, extra_byte_22: 90 },
  });
  expect([types.red, types.classification, notes]).toEqual(['ushort', 'uchar', '']);
  expect(head).toMatch(/^([ -~]{1,1000}\n)+$/);
  expect(head).toContain('comment Coordinate system: PROJCS["A end_header ??');
});

test('the older formats pack their fields otherwise, and 8-bit colours become bytes', async () => {
  const point = record(5, [1, 2, 3], 9, [255, 1, 2]);
  point.set([0b0110_1010, 0b1000_0110, 0xf6], 14);
  point.writeDoubleLE(1.25, 20);
  const records = [geoKeys([1024, 1], [3072, 25832], [4096, 7837])];
  const { values, types, head, notes } = await asPly('a.las', lasOf(5, [point], { records }));
  expect(values).toMatchObject({
    ...{ return_number: [2], number_of_returns: [5], scan_direction_flag: [1], withheld: [1] },
    ...{ classification: [6], scan_angle: [-10], gps_time: [1.25], red: [255] },
  });
  expect(types.red).toBe('uchar');
  expect(head).toContain('comment Coordinate system: EPSG:25832+7837\n');
  expect(notes).toMatch(/dropped the waveforms$/);
});

test('a system with no EPSG code is kept as its keys', async () => {
  const records = [geoKeys([1024, 1], [3072, 32767], [3076, 9002])];
  const { head } = await asPly('a.las', las(0, 0, { records }));
  expect(head).toContain('Coordinate system: GeoTIFF keys 1024=1, 3072=32767, 3076=9002\n');
});

test('points are read across the 4 GiB mark', async () => {
  const [start, path] = [header(3, 2), fileWith('a.las', '')];
  const pointsAt = 2 ** 32 - 10;
  start.writeUInt32LE(pointsAt, 96);
  const file = openSync(path, 'w');
  writeSync(file, start);
  ftruncateSync(file, pointsAt);
  writeSync(file, las(3), 227, 68, pointsAt);
  closeSync(file);
  expectClose(worldPositions((await openScene(path)).scene), POSITIONS);
});

/** LASzip stores a chunk's first point as it is. A stream of zeros then repeats it, if grey and at z = 0. */
function laz(count, version = 2) {
  const items = Uint16Array.of(2, 6, 20, version, 8, 6, version);
  const settings = bytesOf(
    Uint16Array.of(2, 0, 0x0202, 0),
    Uint32Array.of(0, 50_000),
    BigInt64Array.of(-1n, -1n),
    items,
  );
  const start = header(2, count, {
    flags: 128,
    records: [variableRecord('laszip encoded', 22204, settings)],
  });
  const chunk = bytesOf(record(2, [1001, -2002, 0], 0, [13107, 13107, 13107]), Buffer.alloc(2000));
  return bytesOf(start, uint64(start.length + 8 + chunk.length), chunk, Uint32Array.of(0, 1, 0, 0));
}

test('unpacks LAZ, and leaves no listeners behind', async () => {
  const listeners = process.listenerCount('uncaughtException');
  const { scene, format } = await openBytes('a.laz', laz(20_000));
  expect([format, scene.count, ...scene.colours.slice(-3)]).toEqual(['laz', 20_000, 51, 51, 51]);
  expectClose(worldPositions(scene).slice(-3), [POSITIONS[0], POSITIONS[1], 0]);
  expect(process.listenerCount('uncaughtException')).toBe(listeners);
});

/**
 * Two chunks, of a point and two repeats. A layer of no bytes repeats its field, and one of zeros
 * leaves it as it is. That of the waveforms is noise, and comes before that of the extra byte.
 */
function layered(format) {
  const layers = Array.from({ length: format === 9 ? 11 : 13 }, () => Buffer.alloc(0));
  layers[0] = layers[layers.length - 1] = Buffer.alloc(64);
  layers[layers.length - 2] = Buffer.alloc(41, 0xa7);
  const chunk = (x) =>
    bytesOf(
      record(format, [x, -2002, 3003], 5, [65535, 0, 0]).fill(0xa7, format === 9 ? 30 : 38),
      Uint8Array.of(x),
      Uint32Array.of(3, ...layers.map(({ length }) => length)),
      ...layers,
    );
  const start = header(format, 6, { flags: 128, extraBytes: 1 });
  return bytesOf(start, uint64(0), chunk(100), chunk(200));
}

test.each([9, 10])('LAZ of point format %d is read without its waveforms', async (format) => {
  const { values } = await asPly('a.laz', layered(format));
  expectClose(values.x, [500000.1, 500000.1, 500000.1, 500000.2, 500000.2, 500000.2]);
  expect(values.extra_byte_0).toEqual([100, 100, 100, 200, 200, 200]);
  expect(values.red?.[5]).toBe(format === 10 ? 65535 : undefined);
  await expect(openBytes('a.laz', layered(format).subarray(0, -9))).rejects.toThrow('cut off');
});

test.each([
  [/LAZ of point format 4.* is not supported; unpack it to LAS/, las(4, 0, { flags: 128 })],
  [/LAZ of point format 5.* is not supported/, las(5, 0, { flags: 128 })],
  [/before LASzip 2.0 is not supported/, laz(5, 1)],
])('what the decoder lacks is not called damaged: %s', (cause, bytes) =>
  expect(openBytes('a.laz', bytes)).rejects.toThrow(cause),
);

test('a count that the file cannot hold is refused', async () => {
  await expect(openBytes('a.las', las(7).subarray(0, -1))).rejects.toThrow(
    'claims 2 points, and there is room for 1',
  );
  await expect(openBytes('a.laz', laz(200_000_000))).rejects.toThrow('would unpack to');
});

describe('survives damage to', () => {
  test('LAS 1.4', () => fuzz(fileWith('a.las', ''), las(7)));
  test('a coordinate system', () => fuzz(fileWith('a.las', ''), IN_DEGREES));
  test('extra bytes', () =>
    fuzz(fileWith('a.las', ''), withEveryField(), { use: toPly, runs: 60 }));
  test('LAZ with waveforms', () => fuzz(fileWith('a.laz', ''), layered(10), { runs: 30 }));
  test('LAZ', () => fuzz(fileWith('a.laz', ''), laz(50), { runs: 30 }));
});

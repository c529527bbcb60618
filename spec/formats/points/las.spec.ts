import { closeSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { openScene } from '../../../app/formats/open.ts';
import { fileWith } from '../../support/files.ts';
import {
  bytesOf,
  converted,
  expectClose,
  openBytes,
  uint64,
  worldPositions,
} from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';

const LAYOUTS = { 0: [20], 2: [26, 20], 3: [34, 28], 7: [36, 30], 8: [38, 30] };

function record(format, [x, y, z], intensity, colour) {
  const [length, colourAt] = LAYOUTS[format];
  const bytes = Buffer.alloc(length);
  bytes.set(bytesOf(Int32Array.of(x, y, z), Uint16Array.of(intensity)));
  if (colourAt) bytes.set(bytesOf(Uint16Array.from(colour)), colourAt);
  return bytes;
}

function variableRecord(user, id, payload) {
  return bytesOf(
    '\0\0',
    user.padEnd(16, '\0'),
    Uint16Array.of(id, payload.length),
    Buffer.alloc(32),
    payload,
  );
}

function header(
  format,
  count,
  { scale = 0.001, offset = [5e5, 4e6, 0], extra = '', flags = 0 } = {},
) {
  const bytes = Buffer.alloc(format < 6 ? 227 : 375);
  bytes.write('LASF');
  bytes.set([1, format < 6 ? 2 : 4], 24);
  bytes.set(
    bytesOf(
      Uint16Array.of(bytes.length),
      Uint32Array.of(bytes.length + extra.length, extra ? 1 : 0),
      Uint8Array.of(format | flags),
      Uint16Array.of(LAYOUTS[format][0]),
      Uint32Array.of(format < 6 ? count : 0),
    ),
    94,
  );
  bytes.set(
    bytesOf(Float64Array.of(scale, scale, 0.001, ...offset, ...offset.flatMap((x) => [x, x]))),
    131,
  );
  if (format >= 6) bytes.set(bytesOf(uint64(count)), 247);
  return bytesOf(bytes, extra);
}

const las = (format, white = 65535, settings = {}) =>
  bytesOf(
    header(format, 2, settings),
    record(format, [1001, -2002, 3003], 5, [0, white / 5, 0]),
    record(format, [4, 5, 6], 700, [white, 0, 0]),
  );
const POSITIONS = [500001.001, 3999997.998, 3.003, 500000.004, 4000000.005, 0.006];

test.each([0, 2, 3, 7, 8])('unpacks point format %d', async (format) => {
  const { scene } = await openBytes('a.LAS', las(format));
  expectClose(worldPositions(scene), POSITIONS);
  expect([scene.up, [...scene.intensities]]).toEqual([
    [0, 0, 1],
    [5, 700],
  ]);
  expect(scene.colours && [...scene.colours]).toEqual(format ? [0, 51, 0, 255, 0, 0] : undefined);
});

test('8-bit colours are not taken for dark 16-bit ones, nor zeros for black', async () => {
  expect([...(await openBytes('a.las', las(2, 255))).scene.colours]).toEqual([0, 51, 0, 255, 0, 0]);
  expect((await openBytes('a.las', las(2, 0))).scene.colours).toBeUndefined();
});

const IN_DEGREES = las(0, 0, {
  scale: 1e-6,
  offset: [10, 60, 0],
  extra: variableRecord(
    'LASF_Projection',
    34735,
    bytesOf(Uint16Array.of(1, 1, 0, 1, 1024, 0, 1, 2)),
  ),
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

test('a cloud keeps its coordinates, colours and intensities as a PLY, still upright', async () => {
  const { path } = await converted(fileWith('a.las', las(3)), 'a.ply');
  const { scene } = await openScene(path);
  const turned = [0, 3].flatMap((at) => [POSITIONS[at], -POSITIONS[at + 2], POSITIONS[at + 1]]);
  expectClose(worldPositions(scene), turned);
  expect([scene.up, ...scene.colours, ...scene.intensities]).toEqual([
    [0, -1, 0],
    0,
    51,
    0,
    255,
    0,
    0,
    5,
    700,
  ]);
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
function laz(count) {
  const items = Uint16Array.of(2, 6, 20, 2, 8, 6, 2);
  const settings = bytesOf(
    Uint16Array.of(2, 0, 0x0202, 0),
    Uint32Array.of(0, 50_000),
    BigInt64Array.of(-1n, -1n),
    items,
  );
  const start = header(2, count, {
    flags: 128,
    extra: variableRecord('laszip encoded', 22204, settings),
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

test('a count that the file cannot hold is refused', async () => {
  await expect(openBytes('a.las', las(7).subarray(0, -1))).rejects.toThrow(
    'claims 2 points, and there is room for 1',
  );
  await expect(openBytes('a.laz', laz(200_000_000))).rejects.toThrow('would unpack to');
});

describe('survives damage to', () => {
  test('LAS 1.4', () => fuzz(fileWith('a.las', ''), las(7)));
  test('a coordinate system', () => fuzz(fileWith('a.las', ''), IN_DEGREES));
  test('LAZ', () => fuzz(fileWith('a.laz', ''), laz(50), { runs: 30 }));
});

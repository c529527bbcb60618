import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { loadSpz, serializeSpz } from 'spz-js';
import { openScene } from '../../../app/formats/open.ts';
import { decodeSpz } from '../../../app/formats/spz/read.ts';
import { sigmoid } from '../../../app/scene/splats.ts';
import { fileWith } from '../../support/files.ts';
import {
  bytesOf,
  converted,
  expectClose,
  largestTurn,
  openBytes,
  savedAsPly,
  uint64,
} from '../../support/formats.ts';
import { fuzz } from '../../support/fuzz.ts';
import { randomSplats } from '../../support/splats.ts';

const ARRAYS = [
  Uint8Array.of(0, 0x10, 0, 0, 0xe8, 0xff, 1, 0, 0),
  Uint8Array.of(51),
  Uint8Array.of(255, 0, 204),
  Uint8Array.of(160, 144, 0),
  // The largest is w; x is minus the square root of a half.
  Uint32Array.of((3 << 30) | (1023 << 20)),
  Uint8Array.of(0, 64, 128, 192, 128, 128, 128, 128, 255),
].map((array) => bytesOf(array));

const header = (version, flags, streams = 0, count = 1) =>
  bytesOf('NGSP', Uint32Array.of(version, count), Uint8Array.of(1, 12, flags, streams));
const axesRecords = (value) => bytesOf(Uint32Array.of(77, 4, 6, 0xadbe0003, 4, value));

/** A zstd frame of one block that is not compressed. */
const zstd = (bytes) =>
  bytesOf(
    Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0x20, bytes.length, (bytes.length << 3) | 1, 0, 0),
    bytes,
  );

const plain = (flags = 0, records = '') => bytesOf(header(3, flags), ...ARRAYS, records);
const VERSIONS = {
  'version 3': (flags, records) => gzipSync(plain(flags, records)),
  'version 3 without gzip': plain,
  'version 4': (flags = 0, records = '') =>
    bytesOf(
      header(4, flags, 6),
      Uint32Array.of(32 + records.length, 0, 0, 0),
      records,
      uint64(...ARRAYS.flatMap((array) => [zstd(array).length, array.length])),
      ...ARRAYS.map(zstd),
    ),
};

describe.each(Object.entries(VERSIONS))('%s', (_, file) => {
  test('unpacks each field', async () => {
    const scene = await decodeSpz(file(1));
    expect([scene.axes, scene.up, scene.antialiasVariance]).toEqual(['RUB', [0, 1, 0], 0.1]);
    expectClose(scene.positions, [1, -1.5, 1 / 4096]);
    expectClose(scene.opacities, [0.2]);
    expectClose(scene.scales, [0, -1, -10].map(Math.exp));
    expectClose(scene.rotations, [-Math.SQRT1_2, 0, 0, Math.SQRT1_2]);
    expectClose(scene.harmonics, [10 / 3, -10 / 3, 2, -1, -0.5, 0, 0.5, 0, 0, 0, 0, 127 / 128]);
  });

  test('obeys the axes that the file names, and otherwise says what it assumed', async () => {
    const named = await openBytes('a.SPZ', file(2, axesRecords(6)));
    expect([named.scene.axes, named.scene.up, named.notes]).toEqual(['RDF', [0, -1, 0], []]);
    expect((await openBytes('a.spz', file())).notes).toEqual([
      expect.stringMatching(/Y is taken as up/),
    ]);
    expectClose((await decodeSpz(file(2, axesRecords(8)))).positions, [1, -1.5, -1 / 4096]);
  });

  test('survives damage', () => fuzz(fileWith('a.spz', ''), file(2, axesRecords(8))));
});

describe('version 1', () => {
  const halves = Uint16Array.of(0x3c00, 0xbe00, 0x6800);
  const arrays = ARRAYS.with(0, halves).with(4, Uint8Array.of(255, 127, 128));
  const file = bytesOf(header(1, 0), ...arrays);

  test('has half floats for positions, and three bytes for a rotation', async () => {
    const scene = await decodeSpz(gzipSync(file));
    expectClose(scene.positions, [1, -1.5, 2048]);
    expectClose(scene.opacities, [0.2]);
    expectClose(scene.rotations, [1, 0, 0, 0], 0.004);
    expectClose(scene.harmonics.slice(-2), [0, 127 / 128]);
  });

  test('survives damage', () => fuzz(fileWith('a.spz', ''), file));
});

test('a small file that claims gigabytes is refused before it is unpacked', async () => {
  await expect(decodeSpz(gzipSync(header(3, 0, 0, 60_000_000)))).rejects.toThrow(
    /would unpack to 1,660 MiB/,
  );
});

test.each([gzipSync(header(3, 0, 0, 8e6)), bytesOf(header(4, 0, 6, 8e6), new Uint32Array(4))])(
  'a count that no compression could fit in the file is refused (%#)',
  (bytes) =>
    expect(decodeSpz(bytes)).rejects.toThrow('claims 8,000,000 splats, and is far too short'),
);

test('a wrong gzip sum is noticed', async () => {
  const bytes = gzipSync(plain());
  bytes[bytes.length - 6] ^= 1;
  await expect(decodeSpz(bytes)).rejects.toThrow('gzip data is cut off or damaged');
});

function expectSame(theirs, ours) {
  expect([theirs.numPoints, theirs.shDegree, theirs.antialiased]).toEqual([ours.count, 3, true]);
  expectClose(theirs.positions, ours.positions);
  expectClose(theirs.scales.map(Math.exp), ours.scales);
  expectClose(theirs.alphas.map(sigmoid), ours.opacities);
  expectClose(
    theirs.colors,
    ours.harmonics.filter((_, i) => i % 48 < 3),
  );
  expectClose(
    theirs.sh,
    ours.harmonics.filter((_, i) => i % 48 >= 3),
  );
  expect(largestTurn(theirs.rotations, ours.rotations)).toBeLessThan(0.1);
}

test("spz-js and vitrail agree on each other's version 2 files", async () => {
  const input = await savedAsPly({ ...randomSplats(300, { degree: 3 }), antialiasVariance: 0.1 });
  const { path } = await converted(input, 'a.spz', { spzVersion: 2 });
  const theirs = await loadSpz(readFileSync(path));
  expectSame(theirs, (await openScene(path)).scene);
  const written = await serializeSpz(theirs);
  expectSame(await loadSpz(written), await decodeSpz(written));
});

test('coordinates that would wrap round are refused', async () => {
  const scene = randomSplats(50);
  scene.positions[4] = 2049;
  await expect(converted(await savedAsPly(scene), 'a.spz')).rejects.toThrow(
    /within ±2,048.*reaches 2,049.*--crop/,
  );
});

test('a small scene gets finer steps, and one too small is refused', async () => {
  const scene = randomSplats(50);
  const input = await savedAsPly(scene);
  const small = await openScene((await converted(input, 'a.spz', { scale: 0.01 })).path);
  expectClose(
    small.scene.positions.map(Math.abs),
    scene.positions.map((x) => Math.abs(x) / 100),
    3e-6,
  );
  await expect(converted(input, 'a.spz', { scale: 1e-5 })).rejects.toThrow(/give a --scale/);
});

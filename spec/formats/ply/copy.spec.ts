import { readFileSync } from 'node:fs';
import { fileWith } from '../../support/files.ts';
import { bytesOf, converted } from '../../support/formats.ts';
import { ply, splatRow } from '../../support/ply.ts';

const crop = { min: [0, -1, -1], max: [2.1, 1, 1] };
const rest = (count, valueOf) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`f_rest_${i}`, valueOf(i)]));
const ENCODINGS = ['binary_little_endian', 'binary_big_endian', 'ascii'];

test.each(ENCODINGS)('a crop of %s keeps every bit, column and comment', async (encoding) => {
  const rows = [-1, NaN, 0.1, 5, 2.1].map((x, i) =>
    splatRow({ x, label: i, opacity: 40 + i / 3, rot_0: 7, confidence: Math.PI * i }),
  );
  const settings = {
    encoding,
    types: { label: 'uchar', confidence: 'double' },
    comments: ['Größe: 1 m'],
  };
  const { path, notes } = await converted(fileWith('a.ply', ply(rows, settings)), 'b.ply', {
    cut: { crop },
  });
  expect(readFileSync(path)).toEqual(ply([rows[2], rows[4]], settings));
  expect(notes).toMatch(/kept 2 of 4 splats/);
});

test.each(ENCODINGS)('a lower degree renumbers each channel in %s', async (encoding) => {
  const input = fileWith(
    'a.ply',
    ply([splatRow({ ...rest(24, (i) => i), label: 1 })], { encoding }),
  );
  const { path } = await converted(input, 'b.ply', { shDegree: 1 });
  const firstBand = rest(9, (i) => [0, 1, 2, 8, 9, 10, 16, 17, 18][i]);
  expect(readFileSync(path)).toEqual(ply([splatRow({ ...firstBand, label: 1 })], { encoding }));
});

test('other elements are kept, unless they refer to vertices', async () => {
  const file = (vertices, edgeHeader, edges) =>
    bytesOf(
      `ply\nformat binary_little_endian 1.0\nelement vertex ${vertices.length / 3}\n`,
      `property float x\nproperty float y\nproperty float z\n${edgeHeader}`,
      'element camera 1\nproperty list uchar short view\nend_header\n',
      Float32Array.from(vertices),
      Int32Array.from(edges),
      Uint8Array.of(2, 1, 0, 2, 0),
    );
  const input = file(
    [9, 0, 0, 1, 0, 0, 9, 1, 0],
    'element edge 1\nproperty int vertex1\nproperty int vertex2\n',
    [0, 1],
  );
  const { path, notes } = await converted(fileWith('a.ply', input), 'b.ply', { cut: { crop } });
  expect(readFileSync(path)).toEqual(file([1, 0, 0], '', []));
  expect(notes).toMatch(/dropped the element "edge"/);
});

test('rows are matched to the cut across many reads', async () => {
  const header = (count) =>
    `ply\nformat binary_little_endian 1.0\nelement vertex ${count}\n` +
    'property float x\nproperty float y\nproperty float z\nend_header\n';
  const points = new Float32Array(3 * 200_000).map((_, i) => (i % 3 ? 0 : i / 3));
  const cut = { crop: { min: [80_000, 0, 0], max: [179_999, 0, 0] } };
  const { path } = await converted(fileWith('a.ply', bytesOf(header(200_000), points)), 'b.ply', {
    cut,
  });
  expect(
    readFileSync(path).equals(bytesOf(header(100_000), points.subarray(240_000, 540_000))),
  ).toBe(true);
});

import { openScene } from '../../../app/formats/open.ts';
import { fileWith } from '../../support/files.ts';
import { fuzz } from '../../support/fuzz.ts';
import { atCorners, checkDrawable } from '../mesh/support.ts';

const FACETS = [
  [0, 0, 0, 1.5, 0, 0, 0, 2, 0],
  [1.5, 0, 0, 1.5, 2, -3, 0, 2, 0],
];

const facetText = (values) =>
  [
    ' facet normal 0 0 0',
    '  outer loop',
    ...[0, 3, 6].map(
      (at) =>
        `   vertex ${values
          .slice(at, at + 3)
          .map((each) => each.toExponential(3))
          .join(' ')}`,
    ),
    '  endloop',
    ' endfacet\n',
  ].join('\n');

const TEXT = `solid a part\n${FACETS.map(facetText).join('')}endsolid a part\n`;

function binary({ heading = 'made by a test', count = 2, words = [0, 0] } = {}) {
  const bytes = Buffer.alloc(84 + 50 * FACETS.length);
  bytes.write(heading, 'latin1');
  bytes.writeUInt32LE(count, 80);
  FACETS.forEach((values, facet) => {
    values.forEach((value, i) => bytes.writeFloatLE(value, 96 + 50 * facet + 4 * i));
    bytes.writeUInt16LE(words[facet], 132 + 50 * facet);
  });
  return bytes;
}

const open = (contents) => openScene(fileWith('Pièce 1.STL', contents));

test.each([
  ['text', TEXT],
  [
    'text with a byte-order mark, CRLF and capitals',
    `\ufeff${TEXT.toUpperCase().replaceAll('\n', '\r\n')}`,
  ],
  ['text with decimal commas and tabs', TEXT.replaceAll('.', ',').replaceAll(' ', '\t')],
  ['a solid for each facet', FACETS.map((each) => `solid\n${facetText(each)}endsolid\n`).join('')],
  ['binary', binary()],
  ['binary that starts with "solid"', binary({ heading: 'solid a'.padEnd(80) })],
  [
    'the same, with a line end after it',
    Buffer.concat([binary({ heading: 'solid a'.padEnd(80) }), Buffer.from('\r\n')]),
  ],
  ['binary that was never counted', binary({ count: 0 })],
])('%s gives the triangles, with their corners joined and Z up', async (_, contents) => {
  const { scene, notes, format } = await open(contents);
  const { geometry } = scene.parts[0];
  expect(atCorners(geometry, 'positions').flat()).toEqual(FACETS.flat());
  expect([geometry.positions.length / 3, geometry.colours]).toEqual([4, undefined]);
  expect([format, scene.up, notes]).toEqual([
    'stl',
    [0, 0, 1],
    ['the format names no up axis; Z is assumed'],
  ]);
});

test.each([
  ['VisCAM', { words: [0x8000 | (31 << 10), 0x8000 | 31] }],
  ['Materialise', { heading: 'COLOR=\0\0\xff\xff', words: [31, 0x8000] }],
])("%s's colours", async (_, settings) => {
  const colours = atCorners((await open(binary(settings))).scene.parts[0].geometry, 'colours');
  expect(colours).toEqual([...Array(3).fill([1, 0, 0, 1]), ...Array(3).fill([0, 0, 1, 1])]);
});

test('text that stops between facets is noted', async () => {
  expect((await open(TEXT.replace(/endsolid.*/, ''))).notes[0]).toMatch(/may be cut off/);
});

test.each([
  [/claims 4,000,000,000 triangles and has room for 2/, binary({ count: 4e9 })],
  [/claims 2 triangles and has room for 1/, binary().subarray(0, -1)],
  [/cut off/, TEXT.slice(0, TEXT.lastIndexOf('endloop'))],
  [/line 4: "x" is not a number/, TEXT.replace('0.000e+0', 'x')],
  [/holds no triangles/, 'solid a\nendsolid a\n'],
  [/not an STL file: it looks like a web page/, '<!doctype html><html>'],
])('%s', (cause, contents) => expect(open(contents)).rejects.toThrow(cause));

test('fuzzed text STL', () => fuzz(fileWith('a.stl', ''), TEXT, { use: checkDrawable }));
test('fuzzed binary STL', () =>
  fuzz(fileWith('a.stl', ''), binary({ words: [0x8123, 0] }), { use: checkDrawable }));

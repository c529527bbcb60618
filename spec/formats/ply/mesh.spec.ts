import { join } from 'node:path';
import { withInputFile } from '../../../app/formats/input-file.ts';
import { openScene } from '../../../app/formats/open.ts';
import { parseHeader } from '../../../app/formats/ply/header.ts';
import { readPlyMesh } from '../../../app/formats/ply/mesh.ts';
import { fileWith, folderWith } from '../../support/files.ts';
import { fuzz } from '../../support/fuzz.ts';
import { atCorners, checkDrawable, rounded, TEXELS, tinyPng } from '../mesh/support.ts';

const SQUARE = ['0 0 0', '1 0 0', '1 1 0', '0 1 0'];
const RGB = ['uchar red', 'uchar green', 'uchar blue'];
const RGBA = [...RGB, 'uchar alpha'];

/** The square's corners, each followed by `extras`, and these faces. */
function text({
  vertex = [],
  extras = [],
  face = [],
  faces = ['4 0 1 2 3'],
  comment = 'none',
} = {}) {
  const declare = (properties) => properties.map((each) => `property ${each}`);
  return [
    ...['ply', 'format ascii 1.0', `comment ${comment}`, 'element vertex 4'],
    ...declare(['float x', 'float y', 'float z', ...vertex]),
    `element face ${faces.length}`,
    ...declare(['list uchar int vertex_indices', ...face]),
    'end_header',
    ...SQUARE.map((corner, i) => `${corner} ${extras[i] ?? extras[0] ?? ''}`),
    ...faces,
  ].join('\n');
}

function bigEndian() {
  const header = text()
    .replace('ascii', 'binary_big_endian')
    .replace(/(?<=end_header\n)[^]*/, '');
  const corners = Float32Array.from(SQUARE.join(' ').split(' '));
  const swapped = (array) => Buffer.from(array.buffer).swap32();
  return Buffer.concat([
    Buffer.from(header),
    swapped(corners),
    Buffer.of(4),
    swapped(Int32Array.of(0, 1, 2, 3)),
  ]);
}

const open = (contents, name = 'a.ply') => openScene(fileWith(name, contents));
const partOf = async (options) => (await open(text(options))).scene.parts[0];

const TEXTURED = {
  comment: 'TextureFile  peau été.png ',
  face: ['list uchar float texcoord', ...RGBA],
  faces: ['3 0 1 2 6 0 0 1 0 1 0.75 9 9 9 255'],
};

test('a quad becomes two triangles, in text, in binary and from Windows', async () => {
  const { scene } = await open(text());
  expect([...scene.parts[0].geometry.indices]).toEqual([0, 1, 2, 0, 2, 3]);
  expect(rounded(scene.positions)).toEqual([0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]);
  expect((await open(bigEndian())).scene).toEqual(scene);
  expect((await open(`\ufeff${text().replaceAll('\n', '\r\n')}`, 'carré 1.PLY')).scene).toEqual(
    scene,
  );
});

test('strips restart at -1, and keep one winding', async () => {
  const strips = text({ faces: ['8 0 1 3 2 -1 1 2 3'] }).replace('face', 'tristrips');
  const { scene } = await withInputFile(fileWith('a.ply', strips), (file) =>
    readPlyMesh(file, parseHeader(Buffer.from(strips)), {}),
  );
  const corners = atCorners(scene.parts[0].geometry, 'positions').map((corner) =>
    SQUARE.indexOf(corner.join(' ')),
  );
  expect(corners).toEqual([0, 1, 3, 1, 2, 3, 1, 2, 3]);
});

test.each([
  ['bytes', RGB, '255 188 0'],
  ['floats', ['float red', 'float green', 'float blue'], '1 0.73725 0'],
  ['16 bits', ['ushort r', 'ushort g', 'ushort b'], '65535 48316 0'],
])('vertex colours as %s are decoded from sRGB', async (_, vertex, colour) => {
  const { geometry } = await partOf({ vertex, extras: [colour] });
  expect(atCorners(geometry, 'colours')[0]).toEqual([1, 0.5029, 0, 1]);
});

test.each([
  [255, 'opaque'],
  [128, 'blend'],
  [0, 'opaque'],
])('an alpha of %i everywhere is %s', async (alpha, mode) => {
  expect((await partOf({ vertex: RGBA, extras: [`9 9 9 ${alpha}`] })).material.alphaMode).toBe(
    mode,
  );
});

test('painted faces win over plain vertices', async () => {
  const faces = ['3 0 1 2 255 0 0', '3 0 2 3 0 0 255'];
  const { geometry } = await partOf({ vertex: RGB, extras: ['192 192 192'], face: RGB, faces });
  expect(atCorners(geometry, 'colours')).toEqual([
    ...Array(3).fill([1, 0, 0, 1]),
    ...Array(3).fill([0, 0, 1, 1]),
  ]);
});

test("a vertex's normal and texture coordinates", async () => {
  const vertex = ['nx', 'ny', 'nz', 's', 't'].map((name) => `float ${name}`);
  const { geometry } = await partOf({ vertex, extras: ['0 1 0 0.5 0.25'] });
  expect([atCorners(geometry, 'normals')[0], atCorners(geometry, 'uvs')[0]]).toEqual([
    [0, 1, 0],
    [0.5, 0.75],
  ]);
});

test.each([
  ['as declared', TEXTURED.faces],
  ["with MeshLab's undeclared corner colours", ['3 0 1 2 6 0 0 1 0 1 0.75 9 1 1 1 1 1 1 1 1 1']],
])("a face's texture coordinates, %s", async (_, faces) => {
  const folder = folderWith({
    'a.ply': text({ ...TEXTURED, faces }),
    'peau été.png': await tinyPng(),
  });
  const { scene, companions } = await openScene(join(folder, 'a.ply'));
  const [{ geometry, material }] = scene.parts;
  expect(rounded(geometry.uvs)).toEqual([0, 1, 1, 1, 1, 0.25]);
  expect([[...material.texture.image.pixels], geometry.colours]).toEqual([TEXELS, undefined]);
  expect(companions).toEqual([join(folder, 'peau été.png')]);
});

test.each([
  [text({ faces: ['3 0 1 4'] }), /a face uses vertex 4, and there are only 4/],
  [text({ faces: ['2 0 1'] }), /it holds no triangles/],
  [text().replace('float z', 'float w'), /do not have all of x, y and z/],
  [text().replace('vertex_indices', 'corners'), /no "vertex_indices" list/],
])('a bad file gets its true cause (%#)', (contents, cause) =>
  expect(open(contents)).rejects.toThrow(cause),
);

test('fuzzed text', () =>
  fuzz(fileWith('a.ply', ''), text({ ...TEXTURED, vertex: RGB, extras: ['1 2 3'] }), {
    use: checkDrawable,
  }));
test('fuzzed binary', () => fuzz(fileWith('a.ply', ''), bigEndian(), { use: checkDrawable }));

test('one odd colour value does not darken a mesh', async () => {
  const properties = ['x', 'y', 'z', 'red', 'green', 'blue'].map(
    (name) => `property float ${name}`,
  );
  const lines = ['ply', 'format ascii 1.0', 'element vertex 3', ...properties, 'element face 1'];
  const rows = ['0 0 0 1 0 0', '1 0 0 1 0 0', '0 1 0 9 0 0', '3 0 1 2'];
  const text = [...lines, 'property list uchar int vertex_indices', 'end_header', ...rows].join(
    '\n',
  );
  const { scene } = await openScene(fileWith('a.ply', text));
  expect(atCorners(scene.parts[0].geometry, 'colours')[0]).toEqual([1, 0, 0, 1]);
});

describe('edges', () => {
  const withEdges = (faces, ...edges) => {
    const properties = ['int vertex1', 'int vertex2', ...RGB].map((each) => `property ${each}\n`);
    const heading = `element edge ${edges.length}\n${properties.join('')}end_header`;
    return [text({ faces }).replace('end_header', heading), ...edges].join('\n');
  };
  const EDGES = ['0 2 255 0 0', '2 3 0 0 255'];

  test.each([[[]], [['3 0 1 2']]])(
    'are lines in their own colours, beside the faces %j',
    async (faces) => {
      const { parts } = (await open(withEdges(faces, ...EDGES))).scene;
      const { geometry } = parts[faces.length];
      expect(geometry.topology).toBe('lines');
      expect(atCorners(geometry, 'positions').join(' ')).toBe('0,0,0 1,1,0 1,1,0 0,1,0');
      expect(atCorners(geometry, 'colours').join(' ')).toBe('1,0,0,1 1,0,0,1 0,0,1,1 0,0,1,1');
    },
  );

  test('leave a cloud a cloud, if they could not join all of it', async () => {
    expect((await open(withEdges([], EDGES[0]))).scene).toMatchObject({ kind: 'points', count: 4 });
  });

  test('fuzzed', () =>
    fuzz(fileWith('a.ply', ''), withEdges([], ...EDGES), { use: checkDrawable }));
});

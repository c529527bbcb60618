import { join } from 'node:path';
import { FileError } from '../../../app/core/errors.ts';
import { openScene } from '../../../app/formats/open.ts';
import { folderWith } from '../../support/files.ts';
import { fuzz } from '../../support/fuzz.ts';
import { atCorners, checkDrawable, rounded, TEXELS, tinyPng } from '../mesh/support.ts';

const OBJ = `# Two faces
mtllib the paints.mtl
v 0 0 0
v 1.5 0 0
v 1.5 1 0
v 0 1 0
vt 0 0
vt 1 0.25
vn 0 0 1
usemtl tiled
f 1/1/1 2/2/1 3/2/1 4/1/1
usemtl glass
f -4 -3 -1
`;

const MTL = `newmtl tiled
Kd 0.5 0.25 1
Ks 1 1 1
Ns 50
Tr 1
map_Kd -s 2 2 1 -o 0.5 0 0 -clamp on côté 1.png
newmtl glass
Kd 0.2
d 0.25
`;

const folderOf = async (obj = OBJ, mtl = MTL, name = 'a.obj') =>
  folderWith({ [name]: obj, 'the paints.mtl': mtl, 'côté 1.png': await tinyPng() });
const open = async (obj, mtl, name = 'a.obj') =>
  openScene(join(await folderOf(obj, mtl, name), name));
const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';

test('faces are grouped by material, with shared corners welded', async () => {
  const { scene, companions } = await open();
  const [quad, triangle] = scene.parts.map(({ geometry }) => geometry);
  expect(rounded(quad.positions)).toEqual([0, 0, 0, 1.5, 0, 0, 1.5, 1, 0, 0, 1, 0]);
  expect([...quad.indices]).toEqual([0, 1, 2, 0, 2, 3]);
  // Scaled by 2, moved by a half in u, and flipped in v.
  expect(rounded(quad.uvs)).toEqual([0.5, 1, 2.5, 0.5, 2.5, 0.5, 0.5, 1]);
  expect(atCorners(quad, 'normals')).toEqual(Array(6).fill([0, 0, 1]));
  expect(rounded(triangle.positions)).toEqual([0, 0, 0, 1.5, 0, 0, 0, 1, 0]);
  expect(triangle.normals).toBeUndefined();
  expect(companions).toEqual([
    expect.stringMatching(/the paints.mtl$/),
    expect.stringMatching(/côté 1.png$/),
  ]);
});

test('materials', async () => {
  const [tiled, glass] = (await open()).scene.parts.map(({ material }) => material);
  expect(tiled).toMatchObject({
    colour: [0.5, 0.25, 1, 1],
    alphaMode: 'opaque',
    isDoubleSided: true,
  });
  expect(2 / tiled.roughness ** 4).toBeCloseTo(50);
  expect([[...tiled.texture.image.pixels], tiled.texture.sampler.addressU]).toEqual([
    TEXELS,
    'clamp',
  ]);
  expect(glass).toMatchObject({ colour: [0.2, 0.2, 0.2, 0.25], alphaMode: 'blend' });
});

test('black under a texture is taken as white', async () => {
  const { scene } = await open(OBJ, MTL.replace('0.5 0.25 1', '0 0 0'));
  expect(scene.parts[0].material.colour).toEqual([1, 1, 1, 1]);
});

test.each([
  ['a byte-order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['carriage returns alone', (text) => text.replaceAll('\n', '\r')],
  ['tabs, indents and no last line end', (text) => text.replace(/^(\w+) /gm, '  $1\t').trimEnd()],
  ['continued lines and comments', (text) => text.replace('f -4 -3 -1', 'f -4 \\\n -3 -1 # last')],
  [
    'decimal commas',
    (text) => text.replace(/^(v|vt|Kd|d) .*/gm, (line) => line.replaceAll('.', ',')),
  ],
  ["another computer's folder", (text) => text.replace('côté 1.png', 'C:\\Art\\CÔTÉ 1.PNG')],
  ['a quoted name', (text) => text.replace('the paints.mtl', '"the paints.mtl"')],
])('%s changes nothing', async (_, save) => {
  const [clean, saved] = [await open(), await open(save(OBJ), save(MTL), 'Mon modèle.OBJ')];
  expect([saved.scene, saved.notes]).toEqual([clean.scene, clean.notes]);
});

test('a line may straddle two pieces of the file', async () => {
  const padding = `#${' '.repeat(2 ** 21 - 7)}\n`;
  const { scene } = await open(`${padding}v 0 0.125 0\nv 1 0 0\nv 0 1 0\nf 1 2 3`);
  expect(scene.positions[1]).toBe(0.125);
});

test('vertex colours are decoded from sRGB', async () => {
  const { scene } = await open('v 0 0 0\nv 1 0 0 1 0.5 0\nv 0 1 0\nf 1 2 3');
  expect(rounded(scene.parts[0].geometry.colours)).toEqual([
    1, 1, 1, 1, 1, 0.214, 0, 1, 1, 1, 1, 1,
  ]);
});

test('survey coordinates keep their millimetres, and stand on Z', async () => {
  const { scene } = await open(
    'v 500000.001 4100000.002 9\nv 500001 4100000 9\nv 500000 4100001 9\nf 1 2 3',
  );
  expect(rounded(scene.origin.map((value, axis) => value + scene.positions[axis]))).toEqual([
    500000.001, 4100000.002, 9,
  ]);
  expect(scene.up).toEqual([0, 0, 1]);
});

test('what is missing or skipped is noted', async () => {
  const { notes } = await open(
    `mtllib gone.mtl\n${TRIANGLE}curv 0 1 1 2\nusemtl red\nf 1//1 2//1 3//1`,
  );
  expect(notes).toEqual([
    'skipped curves',
    'skipped materials "gone.mtl": no such file or folder',
    'faces whose material is not defined are drawn plain',
    'some faces use normals or texture coordinates that are not in the file',
    'the format names no up axis; Y is assumed',
  ]);
});

test.each([
  ['f 1 2 4', /a face uses vertex 4, and they run from 1 to 3/],
  ['f 0 1 2', /a face uses vertex 0/],
  ['f 1 2 -4', /line 4: index -4 reaches back/],
  ['f 1 2 x', /line 4: "x" is not an index/],
  ['v 1 two 3', /line 4: "two" is not a number/],
  ['v 1 2', /line 4: it has 2 of the 3 numbers/],
  ['f 1 2', /it holds no triangles/],
  ['l 1 9', /uses vertex 9/],
])('"%s" is refused', (line, cause) => expect(open(TRIANGLE + line)).rejects.toThrow(cause));

test('lines and points are drawn beside faces', async () => {
  const { scene } = await open(`${TRIANGLE}f 1 2 3\nl 1 2 -1\np 3 1`);
  const [, lines, points] = scene.parts.map(({ geometry }) => geometry);
  expect([lines.topology, points.topology]).toEqual(['lines', 'points']);
  expect(atCorners(lines, 'positions').join(' ')).toBe('0,0,0 1,0,0 1,0,0 0,1,0');
  expect(atCorners(points, 'positions').join(' ')).toBe('0,1,0 0,0,0');
});

test('vertices alone are a point cloud, in their colours', async () => {
  const { scene } = await open('v 0 0 0 1 0.2 0\nv 1 2 3 0 0 1');
  expect(scene).toMatchObject({ kind: 'points', count: 2, up: [0, 1, 0] });
  expect([...scene.positions, ...scene.colours]).toEqual([0, 0, 0, 1, 2, 3, 255, 51, 0, 0, 0, 255]);
});

test('a model that would be wholly invisible is opaque, but a hidden part stays hidden', async () => {
  const modesOf = ({ scene }) => scene.parts.map(({ material }) => material.alphaMode);
  const oneHidden = MTL.replace('d 0.25', 'd 0');
  expect(modesOf(await open(OBJ, oneHidden))).toEqual(['opaque', 'blend']);
  const allHidden = await open(OBJ, oneHidden.replace('Tr 1', 'd 0.0'));
  expect(modesOf(allHidden)).toEqual(['opaque', 'opaque']);
  expect(allHidden.notes).toContain('all of it is fully transparent, so it is drawn opaque');
});

/** One texel, in 24 bits. */
const tga = (red, green, blue) =>
  Buffer.from([0, 0, 2, ...Array(9).fill(0), 1, 0, 1, 0, 24, 0, blue, green, red]);

function bmp(red, green, blue) {
  const words = Uint32Array.of(58, 0, 54, 40, 1, 1, 1 + (24 << 16), 0, 4, 0, 0, 0, 0);
  return Buffer.concat([
    Buffer.from('BM'),
    Buffer.from(words.buffer),
    Buffer.of(blue, green, red, 0),
  ]);
}

test('textures may be TGA or BMP, and a bump map is drawn if it holds normals', async () => {
  const folder = folderWith({
    'a.obj': OBJ,
    'the paints.mtl': `newmtl tiled\nPm 1\nmap_Kd a.TGA\nmap_Bump -bm 0.5 b.bmp\nnewmtl glass\nbump grey.tga`,
    ...{ 'a.TGA': tga(9, 8, 7), 'b.bmp': bmp(128, 128, 255), 'grey.tga': tga(99, 99, 99) },
  });
  const { scene, notes } = await openScene(join(folder, 'a.obj'));
  const [{ material, geometry }, plain] = scene.parts;
  expect([...material.texture.image.pixels]).toEqual([9, 8, 7, 255]);
  expect([...material.normalTexture.image.pixels]).toEqual([128, 128, 255, 255]);
  expect(material).toMatchObject({ normalScale: 0.5, metallic: 1 });
  expect(geometry.tangents).toHaveLength((4 * geometry.positions.length) / 3);
  expect(plain.material.normalTexture).toBeUndefined();
  expect(notes).toContain('bump textures are not drawn');
});

test('fuzzed OBJ', async () =>
  fuzz(join(await folderOf(), 'a.obj'), `${OBJ}l 1 2 3\np 1 2\n`, { use: checkDrawable }));

test('fuzzed MTL only ever adds notes', async () => {
  const folder = await folderOf();
  async function openModel() {
    const opening = openScene(join(folder, 'a.obj'));
    await expect(opening).resolves.toBeDefined();
    // The fuzzer counts refusals, and here a refusal is a note.
    const refusal = (await opening).notes.find((note) => note.startsWith('skipped materials'));
    if (refusal) throw new FileError(refusal);
    return opening;
  }
  await fuzz(join(folder, 'the paints.mtl'), MTL, { open: openModel, use: checkDrawable });
});

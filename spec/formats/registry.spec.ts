import { openBytes } from '../support/formats.ts';

test.each([
  ['scan.psht', 'anything', /export a PLY or SPZ from Postshot/],
  ['cameras.json', '[{"id": 0, "img_name": "a"}]', /holds cameras.*--cameras/],
  ['transforms.json', '{"camera_angle_x": 0.7, "frames": []}', /holds cameras/],
  ['meta.json', '{"version": 4, "means": {}}', /SOG version 4/],
  ['meta.json', '{"lodLevels": 0}', /"lodLevels" is wrong/],
  ['images.txt', '# Image list with two lines\n1 1 0 0 0 0 0 0 1 a.png\n', /holds cameras/],
  ['a.spz', 'ply\nformat ascii 1.0\n', /not an SPZ file: it looks like a PLY file/],
  ['a.laz', 'version https://git-lfs.github.com/spec/v1\n', /Git LFS pointer/],
  ['a.xyz', Buffer.from('\ufeff1 2 3', 'utf16le'), /UTF-16/],
])('%s goes by its content: %#', (name, contents, cause) =>
  expect(openBytes(name, contents)).rejects.toThrow(cause),
);

test("a Tiled map with a property called 'means' is still a map", async () => {
  const properties = [{ name: 'means', type: 'string', value: '"quats": {' }];
  const map = {
    orientation: 'orthogonal',
    width: 1,
    height: 1,
    tilewidth: 8,
    tileheight: 8,
    layers: [],
    tilesets: [],
    properties,
  };
  expect((await openBytes('meta.json', JSON.stringify(map))).scene.kind).toBe('tiles');
});

test('an unknown extension is told all that open, and no others', async () => {
  const { message } = await openBytes('a.doc', 'words').catch((error) => error);
  const listed = message.match(/\((.*)\)$/)[1].split(', ');
  expect(listed).toEqual(expect.arrayContaining(['.laz', '.glb', '.csv', '.txt', '.zip', '.tmj']));
  expect(listed.filter((each) => ['.psht', '.tsx'].includes(each))).toEqual([]);
  expect(new Set(listed).size).toBe(listed.length);
});

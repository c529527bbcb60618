import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { exportProgram } from '../../app/stepper/export.ts';
import { builtInShaders, compileShaders, provideShaders } from '../../app/stepper/shader-files.ts';
import { folderWith } from '../support/files.ts';

const [vertex, fragment] = builtInShaders();
const edited = (from, to) => [vertex, { ...fragment, text: fragment.text.replace(from, to) }];

test.each([
  ['binding = 1', 'binding = 2', 'a texture at binding 2'],
  ['binding = 1', 'set = 1, binding = 1', 'a texture in set 1 at binding 1'],
  ['void main', 'layout(push_constant) uniform P { float time; };\nvoid main', 'push constants'],
])(
  'a shader that asks for what the layout lacks never reaches the driver: %#',
  (from, to, what) => {
    expect(() => compileShaders(edited(from, to))).toThrow(`it asks for ${what}, which`);
  },
);

test("neither the shaders' copies nor an export replace a file", async () => {
  const folder = folderWith({ 'triangle.frag': 'mine' });
  await expect(exportProgram(folder, {})).rejects.toThrow(/already holds a triangle\.frag/);
  expect(readdirSync(folder)).toEqual(['triangle.frag']);
  await provideShaders(folder);
  const texts = ['triangle.vert', 'triangle.frag'].map((name) =>
    readFileSync(join(folder, name), 'utf8'),
  );
  expect(texts).toEqual([vertex.text, 'mine']);
  await expect(exportProgram(join(folder, 'triangle.frag'), {})).rejects.toThrow(/not a folder/);
});

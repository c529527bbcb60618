import { execFileSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../support/files.ts';

const SHADER = `#version 450
  layout(local_size_x = 4, local_size_y = 2) in;
  layout(constant_id = 3) const bool IS_FAST = false;
  struct Light { vec2 place; int kind; };
  layout(binding = 2) uniform Looks {
    float first;
    vec3 colour;
    bool isOn;
    mat3 turn;
    float spaced[2];
    Light lights[2];
    mat4 matrix;
  };
  layout(push_constant) uniform Pushed { uint count; float packed[3]; };
  layout(binding = 0) buffer Results { float results[]; };
  layout(binding = 5) uniform sampler2D picture;
  void main() { results[count] = IS_FAST ? first : packed[1]; }`;

test("a shader's module has its names, and writes each member where std140 and std430 put it", async () => {
  const folder = folderWith({ 'glsl/test.comp': SHADER, 'package.json': '{"type": "module"}' });
  copyFileSync(new URL('../../app/gpu/block.ts', import.meta.url), join(folder, 'block.ts'));
  const script = `
    const { compileShaders } = await import(${JSON.stringify(new URL('../../scripts/shaders/compile.js', import.meta.url))});
    compileShaders('glsl', 'spirv', 'generated');`;
  execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: folder });
  const shader = await import(join(folder, 'generated/test.comp.ts'));

  expect({ ...shader }).toMatchObject({
    bindings: {
      results: { binding: 0, type: 'storageBuffer' },
      looks: { binding: 2, type: 'uniforms' },
      picture: { binding: 5, type: 'texture' },
    },
    constants: { IS_FAST: 3 },
    workgroup: [4, 2, 1],
    pushConstantBytes: 16,
  });
  const offsetsOf = ({ words }) => [...words.keys()].filter((i) => words[i]).map((i) => 4 * i);
  const looks = new shader.Looks().assign({ first: 1, colour: [0, 0, 1], isOn: true });
  looks.turn[2][0] = looks.spaced[1][0] = looks.lights[1].kind = looks.matrix[15] = 1;
  expect(offsetsOf(looks)).toEqual([0, 24, 28, 64, 96, 136, 204]);
  expect(offsetsOf(new shader.Pushed().assign({ packed: [0, 0, 1] }))).toEqual([12]);
});

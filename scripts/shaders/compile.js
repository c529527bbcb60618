// Compiles native-shaders/ to SPIR-V at build time: glslang takes half a second to start.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, extname, join, relative, sep } from 'node:path';
import createGlslang from '@webgpu/glslang';
import { emit } from './emit.js';
import { reflect } from './reflect.js';

const STAGES = { '.vert': 'vertex', '.frag': 'fragment', '.comp': 'compute' };

/** This build of glslang has no #include. Each file is pasted once, and `files` numbers them. */
function expand(file, files) {
  if (files.includes(file)) return '';
  const number = files.push(file) - 1;
  const lines = readFileSync(file, 'utf8').split(/\r?\n/);
  const expanded = lines.map((line, index) => {
    const included = /^#include "(.+)"/.exec(line)?.[1];
    if (!included) return line;
    const header = `#line 1 ${files.length}`;
    return `${header}\n${expand(join(dirname(file), included), files)}\n#line ${index + 2} ${number}`;
  });
  return expanded.join('\n');
}

function save(path, contents) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}

/** SPIR-V goes under `to`, and a module that describes each shader under `modules`. */
export function compileShaders(from, to, modules) {
  // The factory's result is ready at once, and awaiting it hangs. Its listeners would swallow errors.
  const glslang = createGlslang();
  process.removeAllListeners('uncaughtException').removeAllListeners('unhandledRejection');

  for (const path of readdirSync(from, { recursive: true })) {
    const stage = STAGES[extname(path)];
    if (!stage) continue;
    const files = [];
    const source = expand(join(from, path), files);
    const variants = { [`${path}.spv`]: source };
    if (source.includes('AS_TEXELS'))
      variants[`${path}.texels.spv`] = source.replace('\n', '\n#define AS_TEXELS\n#line 2\n');
    let words;
    for (const [name, code] of Object.entries(variants)) {
      try {
        words = glslang.compileGLSL(code, stage, false, '1.3');
      } catch {
        const key = files.map((file, number) => `${number} is ${relative(from, file)}`).join(', ');
        throw new Error(`${path} does not compile. In the errors above, file ${key}.`);
      }
      save(join(to, name), words);
    }
    // From the variant over texels, if there is one: only that tells arrays from other buffers.
    const parts = path.split(sep);
    const module = emit(parts.join('/'), reflect(words), `${'../'.repeat(parts.length)}block.ts`);
    save(join(modules, `${path}.ts`), module);
  }
}

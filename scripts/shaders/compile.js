// Compiles native-shaders/ to SPIR-V at build time: glslang takes half a second to start.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { tsImport } from 'tsx/esm/api';
import { emit } from './emit.js';
import { reflect } from './reflect.js';

// The library's own compiler, which has not been built yet.
const { compileGlsl, expandIncludes, stageOf } = await tsImport(
  '../../app/native/glsl.ts',
  import.meta.url,
);

function save(path, contents) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}

/** SPIR-V goes under `to`, and a module that describes each shader under `modules`. */
export function compileShaders(from, to, modules) {
  const layouts = {};
  for (const path of readdirSync(from, { recursive: true })) {
    const file = join(from, path);
    if (!stageOf(path)) continue;
    let code = compileGlsl(file);
    save(join(to, `${path}.spv`), code);
    if (expandIncludes(file).includes('AS_TEXELS')) {
      code = compileGlsl(file, { defines: ['AS_TEXELS'] });
      save(join(to, `${path}.texels.spv`), code);
    }
    // From the variant over texels, if there is one: only that tells arrays from other buffers.
    const { layout, ...shader } = reflect(new Uint32Array(code.buffer));
    const parts = path.split(sep);
    layouts[parts.join('/')] = {
      ...layout,
      bindings: shader.bindings,
      constants: shader.constants,
    };
    const module = emit(parts.join('/'), shader, `${'../'.repeat(parts.length)}block.ts`);
    save(join(modules, `${path}.ts`), module);
  }
  // For the frame inspector, which decodes what a draw was given.
  save(join(to, 'layouts.json'), JSON.stringify(layouts));
}

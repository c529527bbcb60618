// Builds SPIR-V and app/gpu/generated/ from native-shaders/, and then JavaScript from app/.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { inProject, markBuilt } from './project.js';
import { compileShaders } from './shaders/compile.js';
import { packSources } from './sources.js';

try {
  const generated = inProject('app/gpu/generated');
  for (const made of [inProject('dist'), generated]) rmSync(made, { recursive: true, force: true });
  compileShaders(inProject('native-shaders'), inProject('dist/shaders'), generated);
  packSources(inProject('dist/sources.json'));
  // Types are checked by `npm run typecheck`; a first start need not wait for that.
  const tsc = [inProject('node_modules/typescript/bin/tsc'), '--noCheck'];
  execFileSync(process.execPath, [...tsc, '-p', inProject('scripts/tsconfig.build.json')], {
    stdio: 'inherit',
  });
  chmodSync(inProject('dist/cli/main.js'), 0o755);
  markBuilt();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}

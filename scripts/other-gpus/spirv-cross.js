import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { inProject } from '../project.js';

/** Of every shader that the build made, under native-shaders/. */
export const SHADER_PATHS = readdirSync(inProject('dist/shaders'), { recursive: true })
  .flatMap((name) => /^(.*\.(?:vert|frag|comp))\.spv$/.exec(name)?.[1] ?? [])
  .sort();

function spirvCross(path, ...flags) {
  const args = [inProject(`dist/shaders/${path}.spv`), ...flags];
  const { status, stdout, stderr } = spawnSync('spirv-cross', args, { encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr.trim());
  return stdout;
}

/** MoltenVK does this with the same library, as a pipeline is made. */
export const toMetal = (path) =>
  spirvCross(path, '--msl', '--msl-version', '30000', '--msl-multiview');

/** Its `inputs` and `outputs`, each with a `location` and a GLSL `type`, and its constants. */
export const interfaceOf = (path) => ({
  inputs: [],
  outputs: [],
  specialization_constants: [],
  ...JSON.parse(spirvCross(path, '--reflect')),
});

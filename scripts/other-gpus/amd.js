import { readFileSync } from 'node:fs';
import { traceCalls } from '../../dist/native/vulkan.js';
import { inProject } from '../project.js';
import { buildAlone } from './lone-shaders.js';
import { pipelinesOnly } from './null-device.js';
import { drawEverything } from './scenes.js';
import { SHADER_PATHS } from './spirv-cross.js';
import { buildOtherPositions, SWITCH_COUNT } from './switches.js';

const code = new Map(
  SHADER_PATHS.map((path) => [path, readFileSync(inProject(`dist/shaders/${path}.spv`))]),
);

/** Notes each pipeline that the driver has built, its shaders and their switches. */
function noteIn(built) {
  const modules = new Map();
  return ({ name, args }, proceed) => {
    const output = proceed();
    if (name === 'vkCreateShaderModule') modules.set(output, args.pCreateInfo.pCode);
    for (const info of /Pipelines$/.test(name) ? args.pCreateInfos : []) {
      built.pipelines++;
      for (const stage of info.pStages ?? [info.stage])
        for (const [path, bytes] of code) {
          if (!bytes.equals(modules.get(stage.module))) continue;
          built.shaders.add(path);
          buildOtherPositions({ name, args }, info, stage, path, built.positions);
        }
    }
    return output;
  };
}

/** Throws unless every shader has been through the compiler, and the layer had no message. */
export async function buildPipelinesFor(family, manifests) {
  Object.assign(process.env, {
    VK_DRIVER_FILES: manifests.join(':'),
    RADV_FORCE_FAMILY: family,
    MESA_SHADER_CACHE_DISABLE: 'true',
  });
  const built = { pipelines: 0, shaders: new Set(), positions: new Set() };
  const unbuilt = () => SHADER_PATHS.filter((path) => !built.shaders.has(path));
  const stops = [pipelinesOnly(), noteIn(built)].map(traceCalls);
  try {
    await drawEverything();
    const alone = unbuilt();
    await buildAlone(alone);
    if (unbuilt().length > 0) throw new Error(`no pipeline was built of ${unbuilt().join(', ')}`);
    if (built.positions.size < 2 * SWITCH_COUNT) throw new Error('a switch was built only one way');
    return `${built.pipelines} pipelines were built, with ${SWITCH_COUNT} switches both ways. Outside any scene: ${alone.join(', ') || 'none'}`;
  } finally {
    stops.forEach((stop) => stop());
  }
}

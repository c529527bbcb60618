import { readFileSync } from 'node:fs';
import { traceCalls } from '../../dist/native/vulkan.js';
import { inProject } from '../project.js';
import { buildAlone } from './lone-shaders.js';
import { pipelinesOnly } from './null-device.js';
import { drawEverything } from './scenes.js';
import { SHADER_PATHS } from './spirv-cross.js';

const code = new Map(
  SHADER_PATHS.map((path) => [path, readFileSync(inProject(`dist/shaders/${path}.spv`))]),
);

/** Notes each pipeline that the driver has built, and its shaders. */
function noteIn(built) {
  const modules = new Map();
  return ({ name, args }, proceed) => {
    const output = proceed();
    if (name === 'vkCreateShaderModule') modules.set(output, args.pCreateInfo.pCode);
    for (const { stage, pStages = [stage] } of /Pipelines$/.test(name) ? args.pCreateInfos : []) {
      built.pipelines++;
      for (const [path, bytes] of code)
        if (pStages.some(({ module }) => bytes.equals(modules.get(module))))
          built.shaders.add(path);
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
  const built = { pipelines: 0, shaders: new Set() };
  const unbuilt = () => SHADER_PATHS.filter((path) => !built.shaders.has(path));
  const stops = [pipelinesOnly(), noteIn(built)].map(traceCalls);
  try {
    await drawEverything();
    const alone = unbuilt();
    await buildAlone(alone);
    if (unbuilt().length > 0) throw new Error(`no pipeline was built of ${unbuilt().join(', ')}`);
    return `${built.pipelines} pipelines were built. Outside any scene: ${alone.join(', ') || 'none'}`;
  } finally {
    stops.forEach((stop) => stop());
  }
}

import * as FRAGMENT from '../gpu/generated/triangle/triangle.frag.ts';
import * as VERTEX from '../gpu/generated/triangle/triangle.vert.ts';
import { readSpirv } from '../gpu/shaders.ts';
import { vkCreateShaderModule, type VkShaderModule } from '../native/vulkan.ts';
import type { HasDevice } from './05-device.ts';
import type { Stage } from './stage.ts';

// The build reads each shader's names, numbers and offsets into these, so that none is typed twice.
export { FRAGMENT, VERTEX };

export const MOST_LAYERS = new VERTEX.Eyes().toClip.length;

export interface HasShaders {
  readonly vertexShader: VkShaderModule;
  readonly fragmentShader: VkShaderModule;
}

export const shadersStage: Stage<HasDevice, HasShaders> = {
  name: 'shaders',
  chapter: 'Shader modules',
  explanation:
    'Vulkan takes shaders as SPIR-V, a binary form that our build compiles from the GLSL in ' +
    'native-shaders/triangle/. A shader module only holds those bytes. The driver turns them into ' +
    'machine code later, when it knows the rest of the pipeline.',

  run({ device, objects, shaderCode }, scope) {
    const [vertexShader, fragmentShader] = [VERTEX, FRAGMENT].map((shader, index) => {
      const pCode = shaderCode?.[index] ?? readSpirv(shader);
      const module = vkCreateShaderModule(device, { pCode });
      return objects.own(scope, 'VkShaderModule', shader.path, module);
    });
    return { vertexShader, fragmentShader };
  },

  describe: ({ shaderCode }) => ({
    shaders: [VERTEX.path, FRAGMENT.path],
    compiled: shaderCode ? 'just now, from your files' : 'when vitrail was built',
  }),
};

import { loadShaders, type Shaders } from '../gpu/shaders.ts';
import type { HasDevice } from './05-device.ts';
import type { HasTarget } from './08-attachments.ts';
import type { Stage } from './stage.ts';

export interface HasShaders {
  readonly shaders: Shaders;
}

export const shadersStage: Stage<HasDevice & HasTarget, HasShaders> = {
  name: 'shaders',
  chapter: 'Shader modules',
  explanation:
    'Vulkan takes shaders as SPIR-V, a binary form that our build compiles from the GLSL in ' +
    'native-shaders/. A shader module only holds those bytes. The driver turns them into ' +
    'machine code later, when it knows the rest of the pipeline.',

  run: ({ gpu, renderer, target }, scope) => ({
    shaders: loadShaders(gpu, scope, renderer.shaders(gpu, target.format)),
  }),

  describe: ({ shaders }) => ({ shaders: Object.keys(shaders) }),
};

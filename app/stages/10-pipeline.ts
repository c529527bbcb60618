import { enumName, VK } from '../native/vulkan.ts';
import type { HasShaders } from './09-shaders.ts';
import { stepContext, type SceneNeeds } from './scene-step.ts';
import type { Stage } from './stage.ts';

export interface HasPipelines {
  /** Only the renderer that made them knows their type. */
  readonly pipelines: unknown;
}

export const pipelineStage: Stage<SceneNeeds & HasShaders, HasPipelines> = {
  name: 'pipeline',
  chapter: 'Fixed functions; Conclusion',
  explanation:
    'A pipeline fixes nearly everything about a draw in one object: the shaders, the vertex ' +
    'format, the blending and the formats drawn into. That is why drawing is cheap, and why ' +
    'another blend state means another pipeline. Its layout lists what the shaders will read.',

  run: (input, scope) => ({
    pipelines: input.renderer.pipeline(stepContext(input, scope), input.shaders),
  }),

  describe: ({ target }) => ({
    'draws into': enumName('VkFormat', target.format.colour),
    'depth format': enumName('VkFormat', target.format.depth ?? VK.FORMAT_UNDEFINED),
  }),
};

import { stepContext, type SceneNeeds } from './scene-step.ts';
import type { Stage } from './stage.ts';

export interface HasTextures {
  readonly textures: unknown;
}

export const textureStage: Stage<SceneNeeds, HasTextures> = {
  name: 'texture',
  chapter: 'Images; Image view and sampler',
  explanation:
    "An image's texels lie in an order that only the driver knows, and that order depends on " +
    'its layout. So an upload takes three steps: a barrier into the layout for copying, the ' +
    'copy, and a barrier into the layout for sampling. A sampler says how to filter it.',

  run: async (input, scope) => ({
    textures: await input.renderer.texture(stepContext(input, scope)),
  }),

  describe: ({ gpu, textures }) => ({
    texture: textures ? 'uploaded' : 'this scene has none',
    'largest image': gpu.facts.limits.maxImageDimension2D,
  }),
};

import { mebibytes } from '../core/text.ts';
import type { Drawable } from '../gpu/renderer.ts';
import type { HasPipelines } from './10-pipeline.ts';
import type { HasBuffers } from './11-buffers.ts';
import type { HasTextures } from './12-texture.ts';
import { stepContext, type SceneNeeds } from './scene-step.ts';
import type { Stage } from './stage.ts';

export interface HasDrawable {
  readonly drawable: Drawable;
}

export const descriptorsStage: Stage<
  SceneNeeds & HasPipelines & HasBuffers & HasTextures,
  HasDrawable
> = {
  name: 'descriptors',
  chapter: 'Descriptor pool and sets',
  explanation:
    'Shaders name their inputs by binding number. A descriptor set says which buffer or image ' +
    'stands behind each number, and must match the layout that the pipeline was made with. ' +
    'With that, the scene can be drawn.',

  run: (input, scope) => ({
    drawable: input.renderer.descriptors(stepContext(input, scope), input),
  }),

  describe: ({ gpu: { facts }, drawable }) => ({
    'largest storage buffer binding': mebibytes(facts.limits.maxStorageBufferRange),
    'uniform offset alignment': facts.limits.minUniformBufferOffsetAlignment,
    'the scene blends': drawable.blendSpace === 'linear' ? 'linear light' : 'encoded values',
  }),
};

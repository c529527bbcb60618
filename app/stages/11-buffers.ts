import { mebibytes } from '../core/text.ts';
import { VK } from '../native/vulkan.ts';
import { stepContext, type SceneNeeds } from './scene-step.ts';
import type { Stage } from './stage.ts';

export interface HasBuffers {
  readonly buffers: unknown;
}

const PROPERTIES = [
  [VK.MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 'device-local'],
  [VK.MEMORY_PROPERTY_HOST_VISIBLE_BIT, 'host-visible'],
  [VK.MEMORY_PROPERTY_HOST_COHERENT_BIT, 'coherent'],
  [VK.MEMORY_PROPERTY_HOST_CACHED_BIT, 'cached'],
] as const;

export const buffersStage: Stage<SceneNeeds, HasBuffers> = {
  name: 'buffers',
  chapter: 'Vertex buffer creation; Staging buffer',
  explanation:
    "A buffer has no memory until we allocate some and bind it. A GPU's fastest memory is " +
    'often hidden from the CPU, so the scene is written to a staging buffer that both can see ' +
    'and copied across. Uniforms change every frame, and stay where the CPU can write them.',

  run: async (input, scope) => ({
    buffers: await input.renderer.buffers(stepContext(input, scope)),
  }),

  describe: ({ gpu }) => ({
    'memory types': gpu.facts.memoryTypes.map(({ flags, heapBytes }, index) => {
      const words = PROPERTIES.filter(([bit]) => flags & bit).map(([, word]) => word);
      return `${index}: ${words.join(', ') || 'plain'}; heap of ${mebibytes(heapBytes)}`;
    }),
  }),
};

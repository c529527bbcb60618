import { mebibytes } from '../core/text.ts';
import {
  VK,
  vkAllocateDescriptorSets,
  vkCreateDescriptorPool,
  vkUpdateDescriptorSets,
  type VkDescriptorSet,
} from '../native/vulkan.ts';
import type { HasPhysicalDevice } from './04-physical-device.ts';
import type { HasDevice } from './05-device.ts';
import { FRAGMENT, VERTEX } from './09-shaders.ts';
import type { HasPipeline } from './10-pipeline.ts';
import type { HasBuffers } from './11-buffers.ts';
import type { HasTexture } from './12-texture.ts';
import type { Stage } from './stage.ts';

export interface HasDescriptors {
  /** One for each frame in flight, as each has its own uniforms. */
  readonly descriptorSets: readonly VkDescriptorSet[];
}

type Needs = HasPhysicalDevice & HasDevice & HasPipeline & HasBuffers & HasTexture;

export const descriptorsStage: Stage<Needs, HasDescriptors> = {
  name: 'descriptors',
  chapter: 'Descriptor pool and sets; Combined image sampler',
  explanation:
    'Shaders name their inputs by binding number. A descriptor set says which buffer or image ' +
    'stands behind each number, and must match the layout that the pipeline was made with. ' +
    'With that, the triangle can be drawn.',

  run({ device, objects, setLayout, uniforms, textureView, sampler }, scope) {
    // Sets come out of a pool, which must be told beforehand how much they will need.
    const descriptorPool = vkCreateDescriptorPool(device, {
      maxSets: uniforms.length,
      pPoolSizes: [
        { type: VK.DESCRIPTOR_TYPE_UNIFORM_BUFFER, descriptorCount: uniforms.length },
        { type: VK.DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, descriptorCount: uniforms.length },
      ],
    });
    objects.own(scope, 'VkDescriptorPool', 'triangle', descriptorPool);
    const descriptorSets = vkAllocateDescriptorSets(device, {
      descriptorPool,
      pSetLayouts: uniforms.map(() => setLayout),
    });

    descriptorSets.forEach((dstSet, slot) => {
      objects.list(scope, 'VkDescriptorSet', `frame ${slot}`, dstSet);
      const eyes = {
        dstSet,
        dstBinding: VERTEX.bindings.eyes.binding,
        descriptorType: VK.DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        pBufferInfo: [{ buffer: uniforms[slot].buffer, range: VERTEX.Eyes.bytes }],
      };
      const checker = {
        dstSet,
        dstBinding: FRAGMENT.bindings.checker.binding,
        descriptorType: VK.DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        pImageInfo: [
          {
            sampler,
            imageView: textureView,
            imageLayout: VK.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
          },
        ],
      };
      vkUpdateDescriptorSets(device, [eyes, checker], []);
    });
    return { descriptorSets };
  },

  describe: ({ facts }) => ({
    'largest storage buffer binding': mebibytes(facts.limits.maxStorageBufferRange),
    'uniform offset alignment': facts.limits.minUniformBufferOffsetAlignment,
  }),
};

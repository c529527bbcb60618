import { isSrgb } from '../gpu/image.ts';
import {
  enumName,
  VK,
  vkCreateDescriptorSetLayout,
  vkCreateGraphicsPipelines,
  vkCreatePipelineLayout,
  type VkDescriptorSetLayout,
  type VkPipeline,
  type VkPipelineLayout,
} from '../native/vulkan.ts';
import type { HasDevice } from './05-device.ts';
import type { HasAttachments } from './08-attachments.ts';
import { FRAGMENT, VERTEX, type HasShaders } from './09-shaders.ts';
import type { Stage } from './stage.ts';

export interface HasPipeline {
  readonly setLayout: VkDescriptorSetLayout;
  readonly pipelineLayout: VkPipelineLayout;
  readonly pipeline: VkPipeline;
}

/** A vertex is eight floats: its position, its colour and its place in the texture. */
const VERTEX_INPUT = {
  pVertexBindingDescriptions: [{ binding: 0, stride: 8 * 4 }],
  pVertexAttributeDescriptions: [
    { location: VERTEX.inputs.position, format: VK.FORMAT_R32G32B32_SFLOAT, offset: 0 },
    { location: VERTEX.inputs.vertexColour, format: VK.FORMAT_R32G32B32_SFLOAT, offset: 3 * 4 },
    { location: VERTEX.inputs.vertexUv, format: VK.FORMAT_R32G32_SFLOAT, offset: 6 * 4 },
  ],
};

const RGBA = 0b1111;

export const pipelineStage: Stage<HasDevice & HasAttachments & HasShaders, HasPipeline> = {
  name: 'pipeline',
  chapter: 'Fixed functions; Conclusion',
  explanation:
    'A pipeline fixes nearly everything about a draw in one object: the shaders, the vertex ' +
    'format, the blending and the formats drawn into. That is why drawing is cheap, and why ' +
    'another blend state means another pipeline. Its layout lists what the shaders will read.',

  run({ device, objects, attachments, vertexShader, fragmentShader, choices }, scope) {
    const setLayout = vkCreateDescriptorSetLayout(device, {
      pBindings: [
        {
          binding: VERTEX.bindings.eyes.binding,
          descriptorType: VK.DESCRIPTOR_TYPE_UNIFORM_BUFFER,
          descriptorCount: 1,
          stageFlags: VK.SHADER_STAGE_VERTEX_BIT,
        },
        {
          binding: FRAGMENT.bindings.checker.binding,
          descriptorType: VK.DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
          descriptorCount: 1,
          stageFlags: VK.SHADER_STAGE_FRAGMENT_BIT,
        },
      ],
    });
    objects.own(scope, 'VkDescriptorSetLayout', 'triangle', setLayout);
    const pipelineLayout = vkCreatePipelineLayout(device, { pSetLayouts: [setLayout] });
    objects.own(scope, 'VkPipelineLayout', 'triangle', pipelineLayout);

    const { viewMask, colourFormat, depthFormat, classic } = attachments;
    // A specialization constant is fixed now, so the driver compiles only the branch that is taken.
    const pSpecializationInfo = {
      pMapEntries: [{ constantID: FRAGMENT.constants.FORMAT_ENCODES, offset: 0, size: 4 }],
      pData: new Uint8Array(Uint32Array.of(Number(isSrgb(colourFormat))).buffer),
    };
    // It must know the formats that it will draw in: from a render pass, or else from this.
    const VkPipelineRenderingCreateInfo = {
      viewMask,
      pColorAttachmentFormats: [colourFormat],
      depthAttachmentFormat: depthFormat,
    };
    const [pipeline] = vkCreateGraphicsPipelines(device, null, [
      {
        ...(classic
          ? { renderPass: classic.renderPass, subpass: 0 }
          : { pNext: { VkPipelineRenderingCreateInfo } }),
        layout: pipelineLayout,
        // From here on, in the order in which a triangle passes through.
        pVertexInputState: VERTEX_INPUT,
        pInputAssemblyState: { topology: VK.PRIMITIVE_TOPOLOGY_TRIANGLE_LIST },
        pStages: [
          { stage: VK.SHADER_STAGE_VERTEX_BIT, module: vertexShader, pName: 'main' },
          {
            stage: VK.SHADER_STAGE_FRAGMENT_BIT,
            module: fragmentShader,
            pName: 'main',
            pSpecializationInfo,
          },
        ],
        // The viewport is set while recording, so that a resized window needs no new pipeline.
        pViewportState: { viewportCount: 1, scissorCount: 1 },
        pDynamicState: { pDynamicStates: [VK.DYNAMIC_STATE_VIEWPORT, VK.DYNAMIC_STATE_SCISSOR] },
        pRasterizationState: {
          cullMode: VK.CULL_MODE_BACK_BIT,
          frontFace: VK.FRONT_FACE_COUNTER_CLOCKWISE,
          lineWidth: 1,
        },
        pMultisampleState: { rasterizationSamples: VK.SAMPLE_COUNT_1_BIT },
        pDepthStencilState: {
          depthTestEnable: true,
          depthWriteEnable: true,
          depthCompareOp: VK.COMPARE_OP_LESS,
        },
        pColorBlendState: {
          pAttachments: [{ blendEnable: false, ...choices?.blend, colorWriteMask: RGBA }],
        },
      },
    ]);
    objects.own(scope, 'VkPipeline', 'triangle', pipeline);
    return { setLayout, pipelineLayout, pipeline };
  },

  describe: ({ attachments }) => ({
    'draws into': enumName('VkFormat', attachments.colourFormat),
    'depth format': enumName('VkFormat', attachments.depthFormat),
  }),
};

// A lab changes state that a pipeline fixes, so each combination is made when it is first drawn.
import { layoutOf, type Layout } from '../../gpu/descriptors.ts';
import * as PLAIN_FRAGMENT from '../../gpu/generated/labs/plain.frag.ts';
import * as PLAIN_VERTEX from '../../gpu/generated/labs/plain.vert.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { cachedPipeline, shaderStage, type PassFormat, type Pipeline } from '../../gpu/pipeline.ts';
import {
  VK,
  vkCreateGraphicsPipelines,
  type VkPipelineColorBlendStateCreateInfo,
} from '../../native/vulkan.ts';
import { OVER, type BlendState } from '../../reference/blend.ts';
import type { Draw } from '../panel.ts';
import { VERTEX_FLOATS } from './shapes.ts';

const VERTEX_INPUT = {
  pVertexBindingDescriptions: [{ binding: 0, stride: 4 * VERTEX_FLOATS }],
  pVertexAttributeDescriptions: [0, 1, 2].map((location) => ({
    location,
    format: VK.FORMAT_R32G32B32A32_SFLOAT,
    offset: 16 * location,
  })),
};

const RGBA = 0b1111;

/** The reference's names for factors and operations are Vulkan's, so they need no table. */
function colourBlendState(state: BlendState | undefined): VkPipelineColorBlendStateCreateInfo {
  const { colour, alpha, constant = [0, 0, 0, 0] } = state ?? OVER;
  const attachment = {
    blendEnable: state !== undefined,
    srcColorBlendFactor: VK[`BLEND_FACTOR_${colour.source}`],
    dstColorBlendFactor: VK[`BLEND_FACTOR_${colour.destination}`],
    colorBlendOp: VK[`BLEND_OP_${colour.operation}`],
    srcAlphaBlendFactor: VK[`BLEND_FACTOR_${alpha.source}`],
    dstAlphaBlendFactor: VK[`BLEND_FACTOR_${alpha.destination}`],
    alphaBlendOp: VK[`BLEND_OP_${alpha.operation}`],
    colorWriteMask: RGBA,
  };
  return { pAttachments: [attachment], blendConstants: [...constant] };
}

export const shadersOf = ({ vertexShader = PLAIN_VERTEX, fragmentShader = PLAIN_FRAGMENT }: Draw) =>
  [vertexShader, fragmentShader] as const;

export function pipelineFor(gpu: Gpu, draw: Draw, pass: PassFormat): Pipeline {
  const { blend, depthTest } = draw;
  const shaders = shadersOf(draw);
  const layout: Layout = layoutOf(gpu, ...shaders);
  const formats = { pColorAttachmentFormats: [pass.colour], depthAttachmentFormat: pass.depth };
  return cachedPipeline(gpu, shaders[1], layout, { blend, depthTest, pass }, () => {
    const [handle] = vkCreateGraphicsPipelines(gpu.device, null, [
      {
        pNext: { VkPipelineRenderingCreateInfo: formats },
        layout: layout.handle,
        pStages: shaders.map((shader) => shaderStage(gpu, shader)),
        pColorBlendState: colourBlendState(blend),
        pDepthStencilState: {
          depthTestEnable: depthTest !== undefined,
          depthWriteEnable: depthTest !== undefined,
          depthCompareOp: VK[`COMPARE_OP_${depthTest ?? 'ALWAYS'}`],
        },
        pVertexInputState: VERTEX_INPUT,
        pInputAssemblyState: { topology: VK.PRIMITIVE_TOPOLOGY_TRIANGLE_LIST },
        pRasterizationState: { lineWidth: 1 },
        pMultisampleState: { rasterizationSamples: VK.SAMPLE_COUNT_1_BIT },
        pViewportState: { viewportCount: 1, scissorCount: 1 },
        pDynamicState: { pDynamicStates: [VK.DYNAMIC_STATE_VIEWPORT, VK.DYNAMIC_STATE_SCISSOR] },
      },
    ]);
    return handle;
  });
}

// A lab changes state that a pipeline fixes, so each combination is made when it is first drawn.
import type { Scope } from '../../core/scope.ts';
import { createLayout, GRAPHICS, type Layout } from '../../gpu/descriptors.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { Pipeline, type PassFormat } from '../../gpu/pipeline.ts';
import { loadShader } from '../../gpu/shaders.ts';
import {
  VK,
  vkCreateGraphicsPipelines,
  type VkPipelineColorBlendStateCreateInfo,
  type VkShaderModule,
} from '../../native/vulkan.ts';
import { OVER, type BlendState } from '../../reference/blend.ts';
import type { Draw } from '../lab.ts';
import { VERTEX_FLOATS } from './shapes.ts';

const label = 'lab';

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

export class LabPipelines {
  readonly layout: Layout;
  private readonly modules = new Map<string, VkShaderModule>();
  private readonly made = new Map<string, Pipeline>();

  constructor(
    private readonly gpu: Gpu,
    private readonly scope: Scope,
  ) {
    const bindings = ['frameUniforms', 'texture'] as const;
    this.layout = createLayout(gpu, scope, { label, stages: GRAPHICS, bindings });
  }

  pipelineFor(draw: Draw, pass: PassFormat): Pipeline {
    const { vertexShader, fragmentShader, blend, depthTest } = draw;
    const key = JSON.stringify([vertexShader, fragmentShader, blend, depthTest, pass]);
    const pipeline = this.made.get(key) ?? this.create(draw, pass);
    this.made.set(key, pipeline);
    return pipeline;
  }

  private stage(stage: number, file: string) {
    const module = this.modules.get(file) ?? loadShader(this.gpu, this.scope, `labs/${file}`);
    this.modules.set(file, module);
    return { stage, module, pName: 'main' };
  }

  private create(draw: Draw, pass: PassFormat): Pipeline {
    const { vertexShader = 'plain', fragmentShader = 'plain', depthTest } = draw;
    const formats = { pColorAttachmentFormats: [pass.colour], depthAttachmentFormat: pass.depth };
    const [handle] = vkCreateGraphicsPipelines(this.gpu.device, null, [
      {
        pNext: { VkPipelineRenderingCreateInfo: formats },
        layout: this.layout.handle,
        pStages: [
          this.stage(VK.SHADER_STAGE_VERTEX_BIT, `${vertexShader}.vert`),
          this.stage(VK.SHADER_STAGE_FRAGMENT_BIT, `${fragmentShader}.frag`),
        ],
        pColorBlendState: colourBlendState(draw.blend),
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
    this.gpu.own(this.scope, 'VkPipeline', label, handle);
    return new Pipeline(handle, this.layout, VK.PIPELINE_BIND_POINT_GRAPHICS);
  }
}

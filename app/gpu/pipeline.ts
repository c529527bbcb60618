import type { Scope } from '../core/scope.ts';
import {
  VK,
  vkCmdBindDescriptorSets,
  vkCmdBindPipeline,
  vkCmdDispatch,
  vkCmdDraw,
  vkCmdPushConstants,
  vkCreateComputePipelines,
  vkCreateGraphicsPipelines,
  type VkCommandBuffer,
  type VkFormat,
  type VkPipeline,
  type VkPipelineBindPoint,
  type VkPipelineColorBlendAttachmentState,
  type VkPipelineShaderStageCreateInfo,
  type VkPipelineVertexInputStateCreateInfo,
  type VkShaderModule,
} from '../native/vulkan.ts';
import type { DescriptorSet, Layout } from './descriptors.ts';
import type { Gpu } from './gpu.ts';

const NO_OFFSETS: readonly number[] = [];

export class Pipeline {
  constructor(
    readonly handle: VkPipeline,
    readonly layout: Layout,
    private readonly bindPoint: VkPipelineBindPoint,
  ) {}

  bind(commands: VkCommandBuffer, set: DescriptorSet, dynamicOffsets = NO_OFFSETS): void {
    vkCmdBindPipeline(commands, this.bindPoint, this.handle);
    vkCmdBindDescriptorSets(commands, this.bindPoint, this.layout.handle, 0, set, dynamicOffsets);
  }

  push(commands: VkCommandBuffer, constants: ArrayBufferView): void {
    vkCmdPushConstants(commands, this.layout.handle, this.layout.stages, 0, constants);
  }
}

/** What a pipeline must know of the pass that it will draw in. */
export interface PassFormat {
  readonly colour: VkFormat;
  readonly depth?: VkFormat;
  /** A bit for each layer that one draw reaches. 0 is a pass without multiview. */
  readonly viewMask: number;
}

export type Blend = Omit<VkPipelineColorBlendAttachmentState, 'colorWriteMask'>;

export const OPAQUE: Blend = { blendEnable: false };

/** "Over", for a colour already multiplied by its alpha. It gives the right alpha as well. */
export const PREMULTIPLIED: Blend = {
  blendEnable: true,
  srcColorBlendFactor: VK.BLEND_FACTOR_ONE,
  dstColorBlendFactor: VK.BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
  colorBlendOp: VK.BLEND_OP_ADD,
  srcAlphaBlendFactor: VK.BLEND_FACTOR_ONE,
  dstAlphaBlendFactor: VK.BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
  alphaBlendOp: VK.BLEND_OP_ADD,
};

const ALL_CHANNELS =
  VK.COLOR_COMPONENT_R_BIT |
  VK.COLOR_COMPONENT_G_BIT |
  VK.COLOR_COMPONENT_B_BIT |
  VK.COLOR_COMPONENT_A_BIT;

interface PipelineDescription {
  readonly label: string;
  readonly layout: Layout;
  /** Values for the shaders' specialization constants, by constant_id. */
  readonly constants?: readonly number[];
}

export interface GraphicsDescription extends PipelineDescription {
  readonly vertex: VkShaderModule;
  readonly fragment: VkShaderModule;
  readonly pass: PassFormat;
  readonly blend: Blend;
  /** Left out, the pipeline neither tests nor writes depth. */
  readonly depth?: 'test' | 'test and write';
  /** Left out when the vertex shader works from gl_VertexIndex. */
  readonly vertexInput?: VkPipelineVertexInputStateCreateInfo;
  /** Set if draws call vkCmdSetCullMode and vkCmdSetFrontFace first. Otherwise nothing is culled. */
  readonly culls?: boolean;
}

export interface ComputeDescription extends PipelineDescription {
  readonly shader: VkShaderModule;
  /** Promises the shader that its subgroups are all full, and of the device's stated size. */
  readonly fullSubgroups?: boolean;
}

function shaderStage(
  stage: number,
  module: VkShaderModule,
  constants: readonly number[] = [],
): VkPipelineShaderStageCreateInfo {
  const pSpecializationInfo = {
    pMapEntries: constants.map((_, id) => ({ constantID: id, offset: id * 4, size: 4 })),
    pData: new Uint8Array(Uint32Array.from(constants).buffer),
  };
  return { stage, module, pName: 'main', pSpecializationInfo };
}

export function createGraphicsPipeline(
  gpu: Gpu,
  scope: Scope,
  description: GraphicsDescription,
): Pipeline {
  const { label, layout, constants, pass, blend, depth, vertexInput = {} } = description;
  const pDynamicStates = [VK.DYNAMIC_STATE_VIEWPORT, VK.DYNAMIC_STATE_SCISSOR];
  if (description.culls)
    pDynamicStates.push(VK.DYNAMIC_STATE_CULL_MODE, VK.DYNAMIC_STATE_FRONT_FACE);
  const [handle] = vkCreateGraphicsPipelines(gpu.device, null, [
    {
      // With dynamic rendering, this stands in for a render pass.
      pNext: {
        VkPipelineRenderingCreateInfo: {
          viewMask: pass.viewMask,
          pColorAttachmentFormats: [pass.colour],
          depthAttachmentFormat: pass.depth,
        },
      },
      pStages: [
        shaderStage(VK.SHADER_STAGE_VERTEX_BIT, description.vertex, constants),
        shaderStage(VK.SHADER_STAGE_FRAGMENT_BIT, description.fragment, constants),
      ],
      pVertexInputState: vertexInput,
      pInputAssemblyState: { topology: VK.PRIMITIVE_TOPOLOGY_TRIANGLE_LIST },
      // The viewport is set while recording, so that a resized window needs no new pipeline.
      pViewportState: { viewportCount: 1, scissorCount: 1 },
      pDynamicState: { pDynamicStates },
      pRasterizationState: { cullMode: VK.CULL_MODE_NONE, lineWidth: 1 },
      pMultisampleState: { rasterizationSamples: VK.SAMPLE_COUNT_1_BIT },
      // Depth is reversed: nearer is greater.
      pDepthStencilState: {
        depthTestEnable: depth !== undefined,
        depthWriteEnable: depth === 'test and write',
        depthCompareOp: VK.COMPARE_OP_GREATER_OR_EQUAL,
      },
      pColorBlendState: { pAttachments: [{ ...blend, colorWriteMask: ALL_CHANNELS }] },
      layout: layout.handle,
    },
  ]);
  gpu.own(scope, 'VkPipeline', label, handle);
  return new Pipeline(handle, layout, VK.PIPELINE_BIND_POINT_GRAPHICS);
}

export function createComputePipeline(
  gpu: Gpu,
  scope: Scope,
  { label, layout, constants, shader, fullSubgroups }: ComputeDescription,
): Pipeline {
  const stage = {
    ...shaderStage(VK.SHADER_STAGE_COMPUTE_BIT, shader, constants),
    flags: fullSubgroups ? VK.PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT : 0,
  };
  const [handle] = vkCreateComputePipelines(gpu.device, null, [{ stage, layout: layout.handle }]);
  gpu.own(scope, 'VkPipeline', label, handle);
  return new Pipeline(handle, layout, VK.PIPELINE_BIND_POINT_COMPUTE);
}

/**
 * Runs at least `groups` workgroups, folded into rows where there are more than a device allows
 * along one axis. Shaders find their place with groupIndex(), from common/dispatch.glsl.
 */
export function dispatch(gpu: Gpu, commands: VkCommandBuffer, groups: number): void {
  if (groups === 0) return;
  const rows = Math.ceil(groups / gpu.facts.limits.maxComputeWorkGroupCount[0]);
  vkCmdDispatch(commands, Math.ceil(groups / rows), rows, 1);
}

/** Draws output/cover.vert, which fills the viewport. */
export const drawCover = (commands: VkCommandBuffer): void => vkCmdDraw(commands, 6, 1, 0, 0);

/**
 * How many instances a draw of one needs. Lavapipe 22.3 draws views one after another, and holds
 * back triangles that need clipping. If one view ends with such triangles and the next starts with
 * them, all land in the first one's layer. A second instance, which the vertex shader shrinks to a
 * point that needs no clipping, makes it finish each view.
 */
export const instancesFor = (gpu: Gpu, layers: number): number =>
  gpu.facts.isCpu && layers > 1 ? 2 : 1;

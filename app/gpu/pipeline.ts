// A device keeps each pipeline under its whole description, so scenes that are alike share them.
import {
  VK,
  vkCmdBindDescriptorSets,
  vkCmdBindPipeline,
  vkCmdDispatch,
  vkCmdDraw,
  vkCmdPushConstants,
  vkCreateComputePipelines,
  vkCreateGraphicsPipelines,
  type VkFormat,
  type VkPipeline,
  type VkPipelineBindPoint,
  type VkPipelineColorBlendAttachmentState,
  type VkPipelineShaderStageCreateInfo,
  type VkPipelineVertexInputStateCreateInfo,
} from '../native/vulkan.ts';
import type { Block } from './block.ts';
import {
  layoutOf,
  stageOf,
  type BindingName,
  type DescriptorSet,
  type Layout,
} from './descriptors.ts';
import type { Frame } from './frame.ts';
import type { Gpu } from './gpu.ts';
import { moduleOf, type Shader } from './shaders.ts';

export class Pipeline<Name extends string = string> {
  constructor(
    readonly handle: VkPipeline,
    readonly layout: Layout<Name>,
    private readonly bindPoint: VkPipelineBindPoint,
  ) {}

  bind(
    { commands, slot }: Frame,
    set: DescriptorSet,
    offsets = set.dynamicOffsetsBySlot[slot],
  ): void {
    vkCmdBindPipeline(commands, this.bindPoint, this.handle);
    vkCmdBindDescriptorSets(commands, this.bindPoint, this.layout.handle, 0, set.handles, offsets);
  }

  push({ commands }: Frame, constants: Block): void {
    vkCmdPushConstants(commands, this.layout.handle, this.layout.stages, 0, constants.words);
  }
}

/** What a pipeline must know of the pass that it will draw in. */
export interface PassFormat {
  /** VK.FORMAT_UNDEFINED for a pass that has only depth. */
  readonly colour: VkFormat;
  readonly depth?: VkFormat;
  /** A bit for each layer that one draw reaches. 0 is a pass without multiview. */
  readonly viewMask: number;
  /** In each pixel. One by default. */
  readonly samples?: number;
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

type ConstantName<Of> = Of extends Shader ? keyof Of['constants'] & string : never;

interface PipelineDescription<Of extends Shader, Name extends string> {
  /** For pipelines that share descriptor sets. By default, that of its own shaders. */
  readonly layout?: Layout<Name>;
  /** Values for the shaders' specialization constants. */
  readonly constants?: { readonly [Constant in ConstantName<Of>]?: number | boolean };
}

export interface GraphicsDescription<
  Vertex extends Shader,
  Fragment extends Shader,
  Name extends string,
> extends PipelineDescription<NoInfer<Vertex | Fragment>, Name> {
  readonly vertex: Vertex;
  readonly fragment: Fragment;
  readonly pass: PassFormat;
  readonly blend: Blend;
  /** Left out, the pipeline neither tests nor writes depth. */
  readonly depth?: 'test' | 'test and write';
  /** Left out when the vertex shader works from gl_VertexIndex. */
  readonly vertexInput?: VkPipelineVertexInputStateCreateInfo;
  /** Set if draws call vkCmdSetCullMode and vkCmdSetFrontFace first. Otherwise nothing is culled. */
  readonly culls?: boolean;
  /** Set if it draws a list of lines, and not of triangles. */
  readonly drawsLines?: boolean;
}

export interface ComputeDescription<
  Of extends Shader,
  Name extends string,
> extends PipelineDescription<NoInfer<Of>, Name> {
  readonly shader: Of;
}

type Constants = Partial<Record<string, number | boolean>>;

export function shaderStage(
  gpu: Gpu,
  shader: Shader,
  constants: Constants = {},
): VkPipelineShaderStageCreateInfo {
  const given = Object.entries(shader.constants).filter(([name]) => constants[name] !== undefined);
  const pSpecializationInfo = {
    pMapEntries: given.map(([, constantID], index) => ({ constantID, offset: 4 * index, size: 4 })),
    pData: new Uint8Array(Uint32Array.from(given, ([name]) => Number(constants[name])).buffer),
  };
  return {
    stage: stageOf(shader),
    module: moduleOf(gpu, shader),
    pName: 'main',
    pSpecializationInfo,
  };
}

/** `create` is called only if the device has no pipeline of this description. */
export function cachedPipeline<Name extends string>(
  gpu: Gpu,
  shader: Shader,
  layout: Layout<Name>,
  description: object,
  create: () => VkPipeline,
): Pipeline<Name> {
  const key = JSON.stringify({ ...description, layout: layout.label });
  const isCompute = stageOf(shader) === VK.SHADER_STAGE_COMPUTE_BIT;
  const bindPoint = isCompute ? VK.PIPELINE_BIND_POINT_COMPUTE : VK.PIPELINE_BIND_POINT_GRAPHICS;
  return gpu.cached(
    key,
    (scope) => new Pipeline(gpu.own(scope, 'VkPipeline', shader.path, create()), layout, bindPoint),
  );
}

export function graphicsPipeline<
  Vertex extends Shader,
  Fragment extends Shader,
  Name extends string = BindingName<Vertex | Fragment>,
>(gpu: Gpu, description: GraphicsDescription<Vertex, Fragment, Name>): Pipeline<Name> {
  const { vertex, fragment } = description;
  const layout = description.layout ?? (layoutOf(gpu, vertex, fragment) as Layout as Layout<Name>);
  return cachedPipeline(gpu, fragment, layout, description, () =>
    createGraphics(gpu, layout, description),
  );
}

export function computePipeline<Of extends Shader, Name extends string = BindingName<Of>>(
  gpu: Gpu,
  description: ComputeDescription<Of, Name>,
): Pipeline<Name> {
  const { shader, constants } = description;
  const layout = description.layout ?? (layoutOf(gpu, shader) as Layout as Layout<Name>);
  return cachedPipeline(gpu, shader, layout, description, () => {
    const stage = shaderStage(gpu, shader, constants);
    return vkCreateComputePipelines(gpu.device, null, [{ stage, layout: layout.handle }])[0];
  });
}

function createGraphics(
  gpu: Gpu,
  layout: Layout,
  description: GraphicsDescription<Shader, Shader, string>,
): VkPipeline {
  const { vertex, fragment, constants, pass, blend, depth, vertexInput = {} } = description;
  const pDynamicStates = [VK.DYNAMIC_STATE_VIEWPORT, VK.DYNAMIC_STATE_SCISSOR];
  if (description.culls)
    pDynamicStates.push(VK.DYNAMIC_STATE_CULL_MODE, VK.DYNAMIC_STATE_FRONT_FACE);
  const [handle] = vkCreateGraphicsPipelines(gpu.device, null, [
    {
      // With dynamic rendering, this stands in for a render pass.
      pNext: {
        VkPipelineRenderingCreateInfo: {
          viewMask: pass.viewMask,
          pColorAttachmentFormats: pass.colour ? [pass.colour] : [],
          depthAttachmentFormat: pass.depth,
        },
      },
      pStages: [vertex, fragment].map((shader) => shaderStage(gpu, shader, constants)),
      pVertexInputState: vertexInput,
      pInputAssemblyState: {
        topology: description.drawsLines
          ? VK.PRIMITIVE_TOPOLOGY_LINE_LIST
          : VK.PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
      },
      // The viewport is set while recording, so that a resized window needs no new pipeline.
      pViewportState: { viewportCount: 1, scissorCount: 1 },
      pDynamicState: { pDynamicStates },
      pRasterizationState: { cullMode: VK.CULL_MODE_NONE, lineWidth: 1 },
      pMultisampleState: { rasterizationSamples: pass.samples ?? VK.SAMPLE_COUNT_1_BIT },
      // Depth is reversed: nearer is greater.
      pDepthStencilState: {
        depthTestEnable: depth !== undefined,
        depthWriteEnable: depth === 'test and write',
        depthCompareOp: VK.COMPARE_OP_GREATER_OR_EQUAL,
      },
      pColorBlendState: {
        pAttachments: pass.colour ? [{ ...blend, colorWriteMask: ALL_CHANNELS }] : [],
      },
      layout: layout.handle,
    },
  ]);
  return handle;
}

/**
 * Runs at least `groups` workgroups, folded into rows where there are more than a device allows
 * along one axis. Shaders find their place with groupIndex(), from common/dispatch.glsl.
 */
export function dispatch(gpu: Gpu, { commands }: Frame, groups: number): void {
  if (groups === 0) return;
  const rows = Math.ceil(groups / gpu.facts.limits.maxComputeWorkGroupCount[0]);
  vkCmdDispatch(commands, Math.ceil(groups / rows), rows, 1);
}

/** Draws output/cover.vert, which fills the viewport. */
export const drawCover = ({ commands }: Frame): void => vkCmdDraw(commands, 6, 1, 0, 0);

/**
 * How many instances a draw of one needs. Lavapipe 22.3 draws views one after another, and holds
 * back triangles that need clipping. If one view ends with such triangles and the next starts with
 * them, all land in the first one's layer. A second instance, which the vertex shader shrinks to a
 * point that needs no clipping, makes it finish each view.
 */
export const instancesFor = (gpu: Gpu, layers: number): number =>
  gpu.facts.quirks.clipsIntoWrongLayer && layers > 1 ? 2 : 1;

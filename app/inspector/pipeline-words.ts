// A pipeline's fixed state, in the order in which a triangle meets it.
import { counted } from '../core/text.ts';
import type * as vk from '../native/vulkan.ts';
import { layoutOfShader } from './blocks.ts';
import { short } from './words.ts';

/** The values that a shader's specialization constants were given, by their names. */
export function constantsOf(
  path: string,
  { pSpecializationInfo }: vk.VkPipelineShaderStageCreateInfo,
): string[] {
  const { pMapEntries = [], pData } = pSpecializationInfo ?? {};
  if (!pData) return [];
  const data = new DataView(pData.buffer, pData.byteOffset, pData.byteLength);
  return Object.entries(layoutOfShader(path)?.constants ?? {}).flatMap(([name, id]) => {
    const entry = pMapEntries.find(({ constantID = 0 }) => constantID === id);
    return entry ? `${name} = ${data.getUint32(entry.offset ?? 0, true)}` : [];
  });
}

function blendWords(state: vk.VkPipelineColorBlendAttachmentState): string {
  if (!state.blendEnable) return 'off';
  const equation = (source?: number, destination?: number, operation?: number): string =>
    `${short('VkBlendOp', operation)}(source × ${short('VkBlendFactor', source)}, destination × ${short('VkBlendFactor', destination)})`;
  const colour = equation(state.srcColorBlendFactor, state.dstColorBlendFactor, state.colorBlendOp);
  const alpha = equation(state.srcAlphaBlendFactor, state.dstAlphaBlendFactor, state.alphaBlendOp);
  return colour === alpha ? colour : `${colour}; alpha ${alpha}`;
}

function depthWords({
  depthTestEnable,
  depthWriteEnable,
  depthCompareOp,
}: vk.VkPipelineDepthStencilStateCreateInfo = {}): string {
  if (!depthTestEnable) return 'neither tested nor written';
  return `passes if ${short('VkCompareOp', depthCompareOp)}, and is ${depthWriteEnable ? '' : 'not '}written`;
}

/** `dynamic` holds what commands have set since, by the names of the facts here. */
export function graphicsState(
  info: vk.VkGraphicsPipelineCreateInfo,
  dynamic: Partial<Record<string, string>>,
): Record<string, string> {
  const { cullMode, frontFace } = info.pRasterizationState ?? {};
  const isDynamic = (state: string): boolean =>
    !!info.pDynamicState?.pDynamicStates?.some((each) =>
      short('VkDynamicState', each).endsWith(state),
    );
  const attributes = info.pVertexInputState?.pVertexAttributeDescriptions ?? [];
  const formats = info.pNext?.VkPipelineRenderingCreateInfo;
  return {
    'vertex input':
      attributes
        .map(({ location = 0, format }) => `${location}:${short('VkFormat', format)}`)
        .join(', ') || 'none',
    topology: short('VkPrimitiveTopology', info.pInputAssemblyState?.topology),
    viewport: dynamic.viewport ?? '',
    scissor: dynamic.scissor ?? '',
    culling: (isDynamic('CULL_MODE') && dynamic.culling) || short('VkCullModeFlagBits', cullMode),
    'front face':
      (isDynamic('FRONT_FACE') && dynamic['front face']) || short('VkFrontFace', frontFace),
    samples: counted(info.pMultisampleState?.rasterizationSamples ?? 1, 'sample'),
    depth: depthWords(info.pDepthStencilState),
    blending: (info.pColorBlendState?.pAttachments ?? []).map(blendWords).join('; '),
    formats: [...(formats?.pColorAttachmentFormats ?? []), formats?.depthAttachmentFormat]
      .filter(Boolean)
      .map((format) => short('VkFormat', format))
      .join(', '),
  };
}

// What a reader may change, by the names that the panel and the command line give each value.
import { OPAQUE, PREMULTIPLIED, type Blend } from '../gpu/pipeline.ts';
import { VK } from '../native/vulkan.ts';
import type { Choices } from '../stages/stage.ts';

export const BLENDS: Record<string, Blend> = {
  off: OPAQUE,
  over: PREMULTIPLIED,
  add: { ...PREMULTIPLIED, dstColorBlendFactor: VK.BLEND_FACTOR_ONE },
  multiply: { ...PREMULTIPLIED, srcColorBlendFactor: VK.BLEND_FACTOR_DST_COLOR },
  subtract: {
    ...PREMULTIPLIED,
    dstColorBlendFactor: VK.BLEND_FACTOR_ONE,
    colorBlendOp: VK.BLEND_OP_REVERSE_SUBTRACT,
  },
};

export const FILTERS = { nearest: VK.FILTER_NEAREST, linear: VK.FILTER_LINEAR };

export const ADDRESSINGS = {
  repeat: VK.SAMPLER_ADDRESS_MODE_REPEAT,
  mirror: VK.SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
  clamp: VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
  border: VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
};

/** The first stage that each choice bears on. */
export const STAGE_OF_CHOICE: Record<keyof Choices, string> = {
  surfaceFormat: 'swapchain',
  presentMode: 'swapchain',
  imageCount: 'swapchain',
  layers: 'attachments',
  usesRenderPass: 'attachments',
  blend: 'pipeline',
  filter: 'texture',
  addressing: 'texture',
};

// Vulkan's constants, without the parts of their names that all of one type share.
import { describeValue } from '../native/describe-call.ts';

const COMMON =
  /VK_(IMAGE_LAYOUT|FORMAT|ATTACHMENT_(LOAD|STORE)_OP|BLEND_(FACTOR|OP)|COMPARE_OP|CULL_MODE|FRONT_FACE|PRIMITIVE_TOPOLOGY|DESCRIPTOR_TYPE|FILTER|SAMPLER_ADDRESS_MODE|INDEX_TYPE|PIPELINE_STAGE_2|SHADER_STAGE)_|(_OPTIMAL|_BIT|_KHR)\b/g;

/** `type` is the name of an enum or of flag bits. What was left out of a struct is 0. */
export const short = (type: string, value: number | bigint = 0): string =>
  (describeValue(value, type) as string | number).toString().replace(COMMON, '');

export const rectangleText = (x = 0, y = 0, width = 0, height = 0): string =>
  `${width}x${height}${x || y ? ` at ${x},${y}` : ''}`;

import type { Scope } from '../core/scope.ts';
import { VK } from '../native/vulkan.ts';
import type { Block, BlockType } from './block.ts';
import { createMappedBuffer } from './buffer.ts';
import type { BufferRange } from './descriptors.ts';
import { FRAMES_IN_FLIGHT } from './frame.ts';
import type { Gpu } from './gpu.ts';

/** A uniform block with a copy for each frame in flight. A descriptor set picks the frame's own. */
export interface FrameUniforms<Of extends Block> extends BufferRange {
  readonly slots: readonly Of[];
}

export function createFrameUniforms<Of extends Block>(
  gpu: Gpu,
  scope: Scope,
  label: string,
  type: BlockType<Of>,
): FrameUniforms<Of> {
  const alignment = Math.max(gpu.facts.limits.minUniformBufferOffsetAlignment, 16);
  const stride = Math.ceil(type.bytes / alignment) * alignment;
  const usage = VK.BUFFER_USAGE_UNIFORM_BUFFER_BIT;
  const description = { label, size: stride * FRAMES_IN_FLIGHT, usage };
  const { handle, contents } = createMappedBuffer(gpu, scope, description, 'upload');
  const slots = Array.from({ length: FRAMES_IN_FLIGHT }, (_, i) => new type(contents, i * stride));
  return { handle, size: stride, bytesASlot: stride, slots };
}

import type { Scope } from '../core/scope.ts';
import { VK, type VkFence, type VkSampler } from '../native/vulkan.ts';
import { createMappedBuffer } from './buffer.ts';
import { Recorder, type PooledCommands } from './commands.ts';
import {
  createDescriptorSet,
  writeDescriptorSet,
  type BufferRange,
  type DescriptorSet,
  type ImageBinding,
  type Layout,
} from './descriptors.ts';
import type { Gpu } from './gpu.ts';
import type { PassTimer } from './pass-timer.ts';

/** The host records one frame while the device draws the one before. */
export const FRAMES_IN_FLIGHT = 2;

export class Frame extends Recorder {
  flushes = 0;

  constructor(
    gpu: Gpu,
    commands: PooledCommands,
    fence: VkFence,
    readonly timer: PassTimer,
    /** Which copy of per-frame data is this frame's to overwrite. */
    readonly slot: number,
  ) {
    super(gpu, commands, fence);
  }

  /** Runs what has been recorded so far, so that the host can read its results, and carries on. */
  flush(): void {
    this.flushes++;
    this.submit();
    this.begin();
  }
}

/** A uniform block with a copy for each frame in flight, chosen by a dynamic offset. */
export interface FrameUniforms extends BufferRange {
  readonly slots: readonly {
    readonly floats: Float32Array;
    readonly integers: Int32Array;
    readonly dynamicOffsets: readonly number[];
  }[];
}

export function createFrameUniforms(
  gpu: Gpu,
  scope: Scope,
  label: string,
  size: number,
): FrameUniforms {
  const alignment = gpu.facts.limits.minUniformBufferOffsetAlignment;
  const stride = Math.ceil(size / alignment) * alignment;
  const usage = VK.BUFFER_USAGE_UNIFORM_BUFFER_BIT;
  const description = { label, size: stride * FRAMES_IN_FLIGHT, usage };
  const { handle, contents } = createMappedBuffer(gpu, scope, description, 'upload');
  const slots = Array.from({ length: FRAMES_IN_FLIGHT }, (_, slot) => ({
    floats: new Float32Array(contents, slot * stride, size / 4),
    integers: new Int32Array(contents, slot * stride, size / 4),
    dynamicOffsets: [slot * stride],
  }));
  return { handle, size, slots };
}

/** A set of one or two textures for each frame in flight, for a pass whose sources come and go. */
export class FrameSets {
  private readonly slots: {
    set: DescriptorSet;
    sampler?: VkSampler;
    first?: ImageBinding;
    second?: ImageBinding;
  }[];

  constructor(
    private readonly gpu: Gpu,
    scope: Scope,
    private readonly layout: Layout,
  ) {
    this.slots = Array.from({ length: FRAMES_IN_FLIGHT }, () => ({
      set: createDescriptorSet(gpu, scope, layout, []),
    }));
  }

  /** The frame has waited for its fence, so its set is free to change: but only once a frame. */
  showing(
    { slot }: Frame,
    sampler: VkSampler,
    first: ImageBinding,
    second?: ImageBinding,
  ): DescriptorSet {
    const shown = this.slots[slot];
    if (shown.sampler !== sampler || shown.first !== first || shown.second !== second) {
      const images = second ? [first, second] : [first];
      writeDescriptorSet(
        this.gpu,
        this.layout,
        shown.set,
        images.map(({ view }) => ({ view, sampler })),
      );
      Object.assign(shown, { sampler, first, second });
    }
    return shown.set;
  }
}

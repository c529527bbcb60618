// Often the host cannot write to a GPU's own memory. Data goes through one small buffer that both
// can see. The host fills one segment of it while the device copies out of the others.
import type { Scope } from '../core/scope.ts';
import { VK, type VkBuffer, type VkCommandBuffer } from '../native/vulkan.ts';
import { createMappedBuffer, type MappedBuffer } from './buffer.ts';
import { Recorder } from './commands.ts';
import type { Gpu } from './gpu.ts';

export const SEGMENT_BYTES = 2 ** 21;
const SEGMENTS = 3;
/** A copy to an image must start at a whole texel, and the largest is this. */
const ALIGNMENT = 16;

/** Room to fill, and where to record the copy out of it. */
export interface Staged {
  readonly memory: ArrayBuffer;
  readonly buffer: VkBuffer;
  readonly offset: number;
  readonly commands: VkCommandBuffer;
}

export class StagingRing {
  private readonly buffer: MappedBuffer;
  private readonly recorders: readonly Recorder[];
  private segment = 0;
  private used = 0;

  constructor(gpu: Gpu, scope: Scope) {
    const label = 'staging ring';
    const usage = VK.BUFFER_USAGE_TRANSFER_SRC_BIT;
    const description = { label, size: SEGMENTS * SEGMENT_BYTES, usage };
    this.buffer = createMappedBuffer(gpu, scope, description, 'upload');
    this.recorders = Array.from({ length: SEGMENTS }, () => new Recorder(gpu, scope, label));
    gpu.queue.beforeSubmit = () => this.submit();
  }

  /** At most a segment. The copy runs before whatever is next submitted. */
  take(bytes: number): Staged {
    const size = Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    if (this.used + size > SEGMENT_BYTES) this.submit();
    const recorder = this.recorders[this.segment];
    // This waits only for the copies that last came out of this same segment.
    if (!recorder.isRecording) recorder.begin();
    const offset = this.segment * SEGMENT_BYTES + this.used;
    this.used += size;
    const { handle, part } = this.buffer;
    return { memory: part(offset, size), buffer: handle, offset, commands: recorder.commands };
  }

  submit(): void {
    const recorder = this.recorders[this.segment];
    if (!recorder.isRecording) return;
    this.segment = (this.segment + 1) % SEGMENTS;
    this.used = 0;
    recorder.submit();
  }
}

export const stagingRingOf = (gpu: Gpu): StagingRing =>
  gpu.cached(StagingRing, (scope) => new StagingRing(gpu, scope));

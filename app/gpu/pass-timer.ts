import type { Scope } from '../core/scope.ts';
import {
  VK,
  vkCmdResetQueryPool,
  vkCmdWriteTimestamp2,
  vkCreateQueryPool,
  vkGetQueryPoolResults,
  type VkCommandBuffer,
  type VkQueryPool,
} from '../native/vulkan.ts';
import type { Gpu } from './gpu.ts';

const MOST_MARKS = 16;

/** Times a frame's passes by the device's own clock. On a queue with none, it reports nothing. */
export class PassTimer {
  private readonly pool?: VkQueryPool;
  private readonly bits: number;
  private readonly names = Array<string>(MOST_MARKS).fill('');
  private readonly ticks = new BigUint64Array(MOST_MARKS);
  private marks = 0;

  constructor(
    private readonly gpu: Gpu,
    scope: Scope,
    private readonly commands: VkCommandBuffer,
  ) {
    this.bits = gpu.facts.queueFamilies[gpu.queueFamily].timestampBits;
    if (this.bits === 0) return;
    const info = { queryType: VK.QUERY_TYPE_TIMESTAMP, queryCount: MOST_MARKS };
    this.pool = gpu.own(scope, 'VkQueryPool', 'pass times', vkCreateQueryPool(gpu.device, info));
  }

  start(): void {
    if (!this.pool) return;
    vkCmdResetQueryPool(this.commands, this.pool, 0, MOST_MARKS);
    this.marks = 0;
    this.mark('start');
  }

  /** Ends the pass called `name`. Not inside a multiview pass, where it would take a slot a view. */
  mark(name: string): void {
    if (!this.pool || this.marks === MOST_MARKS) return;
    vkCmdWriteTimestamp2(
      this.commands,
      VK.PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT,
      this.pool,
      this.marks,
    );
    this.names[this.marks++] = name;
  }

  /** Milliseconds by pass. The frame must have been submitted; this waits for it. */
  read(): Record<string, number> {
    const { gpu, pool, marks, ticks } = this;
    const times: Record<string, number> = {};
    if (!pool || marks === 0) return times;
    const flags = VK.QUERY_RESULT_64_BIT | VK.QUERY_RESULT_WAIT_BIT;
    vkGetQueryPoolResults(gpu.device, pool, 0, marks, ticks, ticks.BYTES_PER_ELEMENT, flags);
    for (let i = 1; i < marks; i++) {
      const elapsed = Number(BigInt.asUintN(this.bits, ticks[i] - ticks[i - 1]));
      times[this.names[i]] =
        (times[this.names[i]] ?? 0) + (elapsed * gpu.facts.limits.timestampPeriod) / 1e6;
    }
    return times;
  }
}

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

const PASSES_A_POOL = 16;
const AFTER_ALL = VK.PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT;

/** The time of each part of a frame, in order: by the device's clock for a pass, and else the host's. */
export class PassTimes {
  parts = 0;
  private readonly bits: number;
  private readonly pools: VkQueryPool[] = [];
  private readonly ticks = new BigUint64Array(2);
  // Parallel lists that are never shortened, so that a frame makes no garbage.
  private readonly names: string[] = [];
  /** For a pass that has not been read: its place among those of this command buffer. */
  private readonly queries: number[] = [];
  private readonly milliseconds: number[] = [];
  private passes = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly scope: Scope,
    private readonly commands: VkCommandBuffer,
  ) {
    this.bits = gpu.facts.timestampBits[gpu.queue.family];
  }

  clear(): void {
    this.parts = this.passes = 0;
  }

  addStep(name: string, milliseconds: number, query = -1): void {
    this.names[this.parts] = name;
    this.milliseconds[this.parts] = milliseconds;
    this.queries[this.parts++] = query;
  }

  /** Outside any rendering, where a timestamp would take a query for each view. */
  startPass(name: string): void {
    const { commands, passes } = this;
    if (this.bits === 0) return;
    const pool = (this.pools[Math.floor(passes / PASSES_A_POOL)] ??= this.createPool());
    if (passes % PASSES_A_POOL === 0) vkCmdResetQueryPool(commands, pool, 0, 2 * PASSES_A_POOL);
    vkCmdWriteTimestamp2(commands, AFTER_ALL, pool, 2 * (passes % PASSES_A_POOL));
    this.addStep(name, 0, passes);
  }

  endPass(): void {
    if (this.bits === 0) return;
    const pool = this.pools[Math.floor(this.passes / PASSES_A_POOL)];
    vkCmdWriteTimestamp2(this.commands, AFTER_ALL, pool, 2 * (this.passes++ % PASSES_A_POOL) + 1);
  }

  /** Once the command buffer has run, and before it is recorded again. */
  readPasses(): void {
    const { gpu, ticks, queries } = this;
    for (let part = 0; part < this.parts; part++) {
      if (queries[part] < 0) continue;
      const pool = this.pools[Math.floor(queries[part] / PASSES_A_POOL)];
      const first = 2 * (queries[part] % PASSES_A_POOL);
      const flags = VK.QUERY_RESULT_64_BIT | VK.QUERY_RESULT_WAIT_BIT;
      vkGetQueryPoolResults(gpu.device, pool, first, 2, ticks, ticks.BYTES_PER_ELEMENT, flags);
      const elapsed = Number(BigInt.asUintN(this.bits, ticks[1] - ticks[0]));
      this.milliseconds[part] = (elapsed * gpu.facts.limits.timestampPeriod) / 1e6;
      queries[part] = -1;
    }
    this.passes = 0;
  }

  totalOf(parts: number): number {
    let total = 0;
    for (let part = 0; part < parts; part++) total += this.milliseconds[part];
    return total;
  }

  /** Parts of one name are added up. */
  totals(): Record<string, number> {
    const totals: Record<string, number> = {};
    for (let part = 0; part < this.parts; part++)
      totals[this.names[part]] = (totals[this.names[part]] ?? 0) + this.milliseconds[part];
    return totals;
  }

  private createPool(): VkQueryPool {
    const { gpu, scope } = this;
    const info = { queryType: VK.QUERY_TYPE_TIMESTAMP, queryCount: 2 * PASSES_A_POOL };
    return gpu.own(scope, 'VkQueryPool', 'pass times', vkCreateQueryPool(gpu.device, info));
  }
}

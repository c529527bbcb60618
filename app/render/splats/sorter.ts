import { ARRAY_USAGE } from '../../gpu/arrays.ts';
import type { GpuBuffer } from '../../gpu/buffer.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import type { Frame } from '../../gpu/frame.ts';
import { DrawCommand } from '../../gpu/generated/splats/quad.vert.ts';
import { VK } from '../../native/vulkan.ts';

/** As in splats/draw-command.glsl. */
export const QUADS_AN_INSTANCE = 256;
export const DRAW_COMMAND = {
  label: 'splat draw command',
  size: DrawCommand.bytes,
  usage: VK.BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK.BUFFER_USAGE_STORAGE_BUFFER_BIT,
};

export const wordBuffer = (label: string, words: number) => ({
  label,
  size: words * 4,
  usage: ARRAY_USAGE | VK.BUFFER_USAGE_TRANSFER_SRC_BIT | VK.BUFFER_USAGE_TRANSFER_DST_BIT,
});

/** Orders splats by their keys. Ties go by rank, which is the order of the file. */
export interface Sorter {
  /** A compute shader fills this with one key a slot, a view after another. */
  readonly keys: GpuBuffer;
  /** And this with one rank a slot, which is CULLED where its keys are. */
  readonly ranks: GpuBuffer;
  /** After `sort`: for each view sorted, the slots that were not culled, smallest key first. */
  readonly order: GpuBuffer;
  /** After `sort`: the indirect draw that covers them. */
  readonly drawCommand: GpuBuffer;
  /** Sorts the first `length` keys of the first `views` views, which all cull the same slots. */
  sort(frame: Frame, length: number, views: number, breaksTies: boolean): void;
}

export type CreateSorter = (
  context: Pick<LoadContext, 'gpu' | 'scope' | 'layers'>,
  slots: number,
) => Sorter;

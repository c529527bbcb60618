import type { Scope } from '../../core/scope.ts';
import type { GpuBuffer } from '../../gpu/buffer.ts';
import type { Frame } from '../../gpu/frame.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import type { Shaders } from '../../gpu/shaders.ts';
import { VK } from '../../native/vulkan.ts';

// These two mirror splats/draw-command.glsl.
export const QUADS_AN_INSTANCE = 256;
export const DRAW_COMMAND = {
  label: 'splat draw command',
  size: 24,
  usage: VK.BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK.BUFFER_USAGE_STORAGE_BUFFER_BIT,
};

export const wordBuffer = (label: string, words: number) => ({
  label,
  size: words * 4,
  usage:
    VK.BUFFER_USAGE_STORAGE_BUFFER_BIT |
    VK.BUFFER_USAGE_TRANSFER_SRC_BIT |
    VK.BUFFER_USAGE_TRANSFER_DST_BIT,
});

/** Orders splats by their keys. Ties keep the order of the file, so a picture never flickers. */
export interface Sorter {
  /** A compute shader fills this with one key a slot, a view after another. */
  readonly keys: GpuBuffer;
  /** After `sort`: for each view sorted, the slots that were not culled, smallest key first. */
  readonly order: GpuBuffer;
  /** After `sort`: the indirect draw that covers them. */
  readonly drawCommand: GpuBuffer;
  /** Sorts the first `length` keys of the first `views` views, which all cull the same slots. */
  sort(frame: Frame, length: number, views: number): void;
}

export type CreateSorter = (scope: Scope, slots: number, views: number) => Sorter;

/** Pipelines are made apart from buffers, so that the frames of a sequence can share them. */
export interface SortMethod {
  readonly shaders: readonly string[];
  pipelines(gpu: Gpu, scope: Scope, shaders: Shaders): CreateSorter;
}

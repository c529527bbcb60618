// The device's copy of the sprite list, and the descriptor sets that point at it.
import { sameSize } from '../../core/geometry.ts';
import type { Scope } from '../../core/scope.ts';
import { ARRAY_USAGE, asArray, mostElements } from '../../gpu/arrays.ts';
import { Backdrop } from '../../gpu/backdrop.ts';
import { createMappedBuffer, type GpuBuffer } from '../../gpu/buffer.ts';
import { DescriptorSet } from '../../gpu/descriptors.ts';
import { FRAMES_IN_FLIGHT } from '../../gpu/frame.ts';
import type { Views } from '../../gpu/generated/tiles/sprite.vert.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { tooLarge } from '../../gpu/memory.ts';
import type { Target } from '../../gpu/target.ts';
import type { FrameUniforms } from '../../gpu/uniforms.ts';
import { VK, type VkImageView } from '../../native/vulkan.ts';
import type { MapPipelines } from './pipelines.ts';
import { AT, type SpriteList } from './sprite-list.ts';
import type { MapTextures } from './textures.ts';

const TWO_TRIANGLES = [0, 1, 2, 2, 1, 3];

/** What a map keeps on the device for its whole life. */
export interface MapResources {
  readonly pipelines: MapPipelines;
  readonly views: FrameUniforms<Views>;
  readonly textures: MapTextures;
}

function createIndices(gpu: Gpu, scope: Scope, sprites: number): GpuBuffer {
  const usage = VK.BUFFER_USAGE_INDEX_BUFFER_BIT;
  const description = { label: 'sprite indices', size: 4 * 6 * sprites, usage };
  const buffer = createMappedBuffer(gpu, scope, description, 'upload');
  const indices = new Uint32Array(buffer.contents);
  for (let i = 0; i < indices.length; i++)
    indices[i] = 4 * Math.floor(i / 6) + TWO_TRIANGLES[i % 6];
  return buffer;
}

/** Made again when the list outgrows them, or a backdrop no longer has the picture's size. */
export class SpriteBuffers {
  readonly indices: GpuBuffer;
  readonly backdrop?: Backdrop;
  /** By frame slot. Sets are by layer, and then by the page of its overview. */
  readonly slots: readonly { contents: Uint32Array; sets: readonly DescriptorSet[][] }[];

  private readonly capacity: number;

  constructor(gpu: Gpu, scope: Scope, resources: MapResources, list: SpriteList, target?: Target) {
    const { pipelines, views, textures } = resources;
    const { atlas, overviews, overviewSampler } = textures;
    const most = Math.floor(mostElements(gpu, 1) / AT.end);
    if (list.count > most) throw tooLarge(gpu, 'too many tiles are in view; show a smaller region');
    this.capacity = Math.min(list.floats.length / AT.end, most);
    this.indices = createIndices(gpu, scope, this.capacity);
    if (target && pipelines.readsBackdrop) this.backdrop = new Backdrop(gpu, scope, target);

    const description = {
      label: 'sprites',
      size: 4 * AT.end * this.capacity,
      usage: ARRAY_USAGE,
    };
    this.slots = Array.from({ length: FRAMES_IN_FLIGHT }, () => {
      const buffer = createMappedBuffer(gpu, scope, description, 'upload');
      const sprites = asArray(gpu, scope, 'sprites', buffer, 4);
      const cellTables = asArray(gpu, scope, 'cell tables', buffer, 1);
      const setWith = (overview: VkImageView): DescriptorSet =>
        new DescriptorSet(gpu, scope, pipelines.layout, {
          views,
          sprites,
          atlas,
          overview: { view: overview, sampler: overviewSampler },
          cellTables,
          backdrop: this.backdrop?.binding ?? atlas,
        });
      // Where there is no overview or backdrop, none is read, but something valid must be bound.
      const common = setWith(atlas.view);
      return {
        contents: new Uint32Array(buffer.contents),
        sets: overviews.map((each) => each?.pages.map(({ view }) => setWith(view)) ?? [common]),
      };
    });
  }

  fit(list: SpriteList, { size }: Target): boolean {
    return list.count <= this.capacity && (!this.backdrop || sameSize(this.backdrop.size, size));
  }

  write(slot: number, list: SpriteList): void {
    this.slots[slot].contents.set(list.integers.subarray(0, list.count * AT.end));
  }
}

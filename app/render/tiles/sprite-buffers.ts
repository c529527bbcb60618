// The device's copy of the sprite list, and the descriptor sets that point at it.
import { sameSize, type Size } from '../../core/geometry.ts';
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
import { CanvasTexture } from '../overlay/canvas-texture.ts';
import type { MapPipelines } from './pipelines.ts';
import { SHEET } from './runs.ts';
import { AT, type SpriteList } from './sprite-list.ts';
import type { MapTextures } from './textures.ts';

const NO_SIZE: Size = { width: 0, height: 0 };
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

/** What a frame needs room for. */
export interface Needs {
  readonly list: SpriteList;
  /** Of no height if there is nothing to paint. */
  readonly sheet: Size;
}

/** A sheet is uploaded whole, so it is kept within a few steps of the height that is needed. */
const SHEET_STEP = 256;

/** Made again when the list or the sheet outgrows them, or a backdrop no longer has the picture's size. */
export class SpriteBuffers {
  readonly indices: GpuBuffer;
  readonly backdrop?: Backdrop;
  readonly sheet?: CanvasTexture;
  /** By frame slot. Sets are by texture, with the sheet's last. */
  private readonly slots: readonly { contents: Uint32Array; sets: readonly DescriptorSet[] }[];

  private readonly capacity: number;

  constructor(
    gpu: Gpu,
    scope: Scope,
    resources: MapResources,
    { list, sheet }: Needs,
    target?: Target,
  ) {
    const { pipelines, views, textures } = resources;
    const { all, samplers } = textures;
    const most = Math.floor(mostElements(gpu, 1) / AT.end);
    if (list.count > most) throw tooLarge(gpu, 'too many tiles are in view; show a smaller region');
    this.capacity = Math.min(list.floats.length / AT.end, most);
    this.indices = createIndices(gpu, scope, this.capacity);
    if (target && pipelines.readsBackdrop) this.backdrop = new Backdrop(gpu, scope, target);
    if (sheet.height > 0) {
      const steps = Math.ceil(sheet.height / SHEET_STEP);
      const height = Math.min(steps * SHEET_STEP, gpu.facts.limits.maxImageDimension2D);
      this.sheet = new CanvasTexture(gpu, scope, 'shapes', { width: sheet.width, height });
    }

    const description = {
      label: 'sprites',
      size: 4 * AT.end * this.capacity,
      usage: ARRAY_USAGE,
    };
    this.slots = Array.from({ length: FRAMES_IN_FLIGHT }, () => {
      const buffer = createMappedBuffer(gpu, scope, description, 'upload');
      const sprites = asArray(gpu, scope, 'sprites', buffer, 4);
      const cellTables = asArray(gpu, scope, 'cell tables', buffer, 1);
      // Where there is no overview or backdrop, none is read, but something valid must be bound.
      const setWith = (atlas: VkImageView, overview = all[0].view): DescriptorSet =>
        new DescriptorSet(gpu, scope, pipelines.layout, {
          views,
          sprites,
          atlas: { view: atlas, sampler: samplers.atlas },
          overview: { view: overview, sampler: samplers.overview },
          cellTables,
          backdrop: this.backdrop?.binding ?? { view: all[0].view, sampler: samplers.atlas },
        });
      const sets = all.map(({ view, atlas }) =>
        atlas ? setWith(view) : setWith(all[0].view, view),
      );
      if (this.sheet) sets.push(setWith(this.sheet.texture.image.view));
      return { contents: new Uint32Array(buffer.contents), sets };
    });
  }

  fit({ list, sheet }: Needs, { size }: Target): boolean {
    const { width, height } = this.sheet?.size ?? NO_SIZE;
    const isSnug = height >= sheet.height && height <= 2 * (sheet.height + SHEET_STEP);
    const sheetFits =
      sheet.height === 0 || (isSnug && width >= sheet.width && width <= 2 * sheet.width);
    return (
      list.count <= this.capacity &&
      sheetFits &&
      (!this.backdrop || sameSize(this.backdrop.size, size))
    );
  }

  setFor(slot: number, texture: number): DescriptorSet {
    const { sets } = this.slots[slot];
    return sets[texture === SHEET ? sets.length - 1 : texture];
  }

  write(slot: number, list: SpriteList): void {
    this.slots[slot].contents.set(list.integers.subarray(0, list.count * AT.end));
  }
}

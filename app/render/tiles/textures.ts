import type { LoadContext } from '../../gpu/drawable.ts';
import { createSampler } from '../../gpu/image.ts';
import { rowsOf, uploadTexture, type Items } from '../../gpu/upload.ts';
import { VK, type VkImageView, type VkSampler } from '../../native/vulkan.ts';
import type { CellRange } from '../../scene/tiles/cell-blocks.ts';
import type { Art, TileMapScene } from '../../scene/tiles/tile-map.ts';
import { buildAtlas, type Atlas, type AtlasIndex } from './atlas.ts';
import {
  areaOf,
  cornersOf,
  MosaicMaker,
  MOST_PACKED_TEXELS,
  paintPage,
  paintRows,
  sizeOf,
  type Mosaic,
} from './overview.ts';

const format = VK.FORMAT_R8G8B8A8_UNORM;

/** An atlas, or else a page of an overview with the device's own smaller levels. */
export interface MapTexture {
  readonly view: VkImageView;
  readonly atlas?: AtlasIndex;
}

export interface Overview {
  /** The corners of each page. */
  readonly pages: readonly Float64Array[];
  /** The first page's texture. Other pages have the next textures, or the next arts of an atlas. */
  readonly texture: number;
  readonly firstArt: number;
  readonly belowZoom: number;
}

export interface MapTextures {
  /** Of the scene's own arts, which are the first of `all`. */
  readonly atlas: AtlasIndex;
  readonly all: readonly MapTexture[];
  /** By layer. */
  readonly overviews: readonly (Overview | undefined)[];
  readonly samplers: Readonly<Record<'atlas' | 'overview', VkSampler>>;
}

async function uploadAtlas(context: LoadContext, label: string, atlas: Atlas): Promise<MapTexture> {
  const description = { label, format, ...rowsOf(atlas.bitmap), mipmapped: false };
  const { view } = await uploadTexture(context.gpu, context.scope, description, context.job);
  return { view, atlas: atlas.index };
}

async function uploadPage(
  { gpu, scope, job }: LoadContext,
  label: string,
  mosaic: Mosaic,
  page: CellRange,
): Promise<MapTexture> {
  const size = sizeOf(page);
  const rows: Items = {
    count: size.height,
    stride: size.width * 4,
    write(staging, first, count) {
      const part = { ...page, top: page.top + first, bottom: page.top + first + count - 1 };
      paintRows(mosaic, part, new Uint32Array(staging, 0, size.width * count));
    },
  };
  const { view } = await uploadTexture(
    gpu,
    scope,
    { label, format, size, rows, mipmapped: true },
    job,
  );
  return { view };
}

/** Adds the overviews' textures to `all`. */
async function uploadOverviews(
  context: LoadContext,
  scene: TileMapScene,
  atlas: Atlas,
  all: MapTexture[],
): Promise<MapTextures['overviews']> {
  const maker = new MosaicMaker(scene, atlas);
  const overviews: (Overview | undefined)[] = [];
  const packed: [layer: number, mosaic: Mosaic][] = [];
  const overviewOf = (mosaic: Mosaic, firstArt: number): Overview => ({
    pages: mosaic.pages.map((page) => cornersOf(mosaic, page)),
    texture: all.length,
    firstArt,
    belowZoom: mosaic.belowZoom,
  });
  for (const [index, layer] of scene.layers.entries()) {
    const mosaic = await maker.mosaicOf(layer, context.job);
    if (mosaic?.isPacked) packed.push([index, mosaic]);
    if (!mosaic || mosaic.isPacked) continue;
    overviews[index] = overviewOf(mosaic, 0);
    for (const page of mosaic.pages)
      all.push(await uploadPage(context, `overview of ${layer.name}`, mosaic, page));
  }

  for (let next = 0; next < packed.length;) {
    const arts: Art[] = [];
    for (let texels = 0; next < packed.length; next++) {
      const [index, mosaic] = packed[next];
      texels += areaOf(mosaic.pages);
      if (texels > MOST_PACKED_TEXELS) break;
      overviews[index] = overviewOf(mosaic, arts.length);
      for (const page of mosaic.pages)
        arts.push({ x: 0, y: 0, ...sizeOf(page), image: paintPage(mosaic, page) });
    }
    all.push(await uploadAtlas(context, 'overviews', await buildAtlas(context, arts)));
  }
  return overviews;
}

export async function uploadTextures(
  context: LoadContext,
  scene: TileMapScene,
): Promise<MapTextures> {
  const { gpu, scope } = context;
  const atlas = await buildAtlas(context, scene.arts);
  const all = [await uploadAtlas(context, 'tile atlas', atlas)];
  const overviews = await uploadOverviews(context, scene, atlas, all);
  const sampling = { filter: VK.FILTER_LINEAR, addressing: VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE };
  const samplers = {
    atlas: createSampler(gpu, scope, 'tile atlas', { ...sampling, inTexels: true }),
    overview: createSampler(gpu, scope, 'overview', sampling),
  };
  return { atlas: atlas.index, all, overviews, samplers };
}

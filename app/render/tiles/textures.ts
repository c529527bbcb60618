import type { ImageBinding } from '../../gpu/descriptors.ts';
import { createSampler } from '../../gpu/image.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import { rowsOf, uploadTexture } from '../../gpu/upload.ts';
import { VK, type VkSampler } from '../../native/vulkan.ts';
import type { TileMapScene } from '../../scene/tiles/tile-map.ts';
import { buildAtlas, type AtlasIndex } from './atlas.ts';
import { uploadOverview, type Overview } from './overview.ts';

export interface MapTextures {
  readonly atlas: ImageBinding;
  readonly index: AtlasIndex;
  /** By layer. Only large tile layers have one. */
  readonly overviews: readonly (Overview | undefined)[];
  readonly overviewSampler: VkSampler;
}

export async function uploadTextures(
  context: LoadContext,
  scene: TileMapScene,
): Promise<MapTextures> {
  const { gpu, scope, job } = context;
  const atlas = await buildAtlas(context, scene.arts);
  const description = {
    label: 'tile atlas',
    format: VK.FORMAT_R8G8B8A8_UNORM,
    ...rowsOf(atlas.bitmap),
    mipmapped: false,
  };
  const { view } = await uploadTexture(gpu, scope, description, job);
  const overviews = [];
  for (const layer of scene.layers)
    overviews.push(await uploadOverview(context, scene, layer, atlas));
  const sampling = { filter: VK.FILTER_LINEAR, addressing: VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE };
  const sampler = createSampler(gpu, scope, 'tile atlas', { ...sampling, inTexels: true });
  return {
    atlas: { view, sampler },
    index: atlas.index,
    overviews,
    overviewSampler: createSampler(gpu, scope, 'overview', sampling),
  };
}

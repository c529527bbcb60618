// Gives every material its textures. Images and samplers that are alike are made once.
import type { Bitmap } from '../../core/colour.ts';
import type { ImageBinding } from '../../gpu/descriptors.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import { rowsOf, uploadTexture } from '../../gpu/upload.ts';
import { VK, vkCreateSampler, type VkImageView, type VkSampler } from '../../native/vulkan.ts';
import {
  DEFAULT_SAMPLER,
  ROLES,
  TEXTURE_ROLES,
  type Material,
  type Sampler,
  type Texture,
  type TextureRole,
} from '../../scene/mesh.ts';

const FILTERS = { nearest: VK.FILTER_NEAREST, linear: VK.FILTER_LINEAR };

const ADDRESS_MODES = {
  repeat: VK.SAMPLER_ADDRESS_MODE_REPEAT,
  mirror: VK.SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
  clamp: VK.SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
};

/** A limit of 0 would always choose the filter for magnifying. This one still rounds to level 0. */
const FIRST_LEVEL_ONLY = 0.25;
const EVERY_LEVEL = 1000;

function createMeshSampler({ gpu, scope, choices }: LoadContext, sampler: Sampler): VkSampler {
  const blendsLevels = sampler.mipmaps === 'linear' && choices.filter !== VK.FILTER_NEAREST;
  const handle = vkCreateSampler(gpu.device, {
    magFilter: choices.filter ?? FILTERS[sampler.magnify],
    minFilter: choices.filter ?? FILTERS[sampler.minify],
    mipmapMode: blendsLevels ? VK.SAMPLER_MIPMAP_MODE_LINEAR : VK.SAMPLER_MIPMAP_MODE_NEAREST,
    addressModeU: choices.addressing ?? ADDRESS_MODES[sampler.addressU],
    addressModeV: choices.addressing ?? ADDRESS_MODES[sampler.addressV],
    maxLod: sampler.mipmaps === 'none' ? FIRST_LEVEL_ONLY : EVERY_LEVEL,
  });
  return gpu.own(scope, 'VkSampler', 'mesh texture', handle);
}

/** Stands in for a missing texture, since a shader's every binding must hold something. */
const UNUSED: Texture = {
  image: { width: 1, height: 1, pixels: Uint8Array.of(255, 255, 255, 255) },
  sampler: DEFAULT_SAMPLER,
};

const FORMATS = { colour: VK.FORMAT_R8G8B8A8_SRGB, numbers: VK.FORMAT_R8G8B8A8_UNORM };

export async function uploadTextures(context: LoadContext, materials: readonly Material[]) {
  const { gpu, scope, job } = context;
  const views = { colour: new Map<Bitmap, VkImageView>(), numbers: new Map<Bitmap, VkImageView>() };
  const samplers = new Map<string, VkSampler>();
  async function bindingFor(material: Material, role: TextureRole): Promise<ImageBinding> {
    const { image, sampler: wanted } = material[role] ?? UNUSED;
    const holds = material[role] ? TEXTURE_ROLES[role] : 'colour';
    const label = material[role] ? 'mesh texture' : 'unused texture';
    const upload = { label, format: FORMATS[holds], ...rowsOf(image), mipmapped: true };
    const view = views[holds].get(image) ?? (await uploadTexture(gpu, scope, upload, job)).view;
    views[holds].set(image, view);

    const key = JSON.stringify(wanted);
    const sampler = samplers.get(key) ?? createMeshSampler(context, wanted);
    samplers.set(key, sampler);
    return { view, sampler };
  }

  const bindings = [];
  for (const material of materials) {
    const images = {} as Record<TextureRole, ImageBinding>;
    for (const role of ROLES) images[role] = await bindingFor(material, role);
    bindings.push({ ...images, baseTexture: images.texture });
  }
  return bindings;
}

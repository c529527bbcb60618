// Gives every material its two textures. Images and samplers that are alike are made once.
import type { Bitmap } from '../../core/colour.ts';
import type { ImageBinding } from '../../gpu/descriptors.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import { rowsOf, uploadTexture } from '../../gpu/upload.ts';
import { VK, vkCreateSampler, type VkImageView, type VkSampler } from '../../native/vulkan.ts';
import {
  DEFAULT_SAMPLER,
  type Material,
  type MeshScene,
  type Sampler,
  type Texture,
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
const WHITE: Texture = {
  image: { width: 1, height: 1, pixels: Uint8Array.of(255, 255, 255, 255) },
  sampler: DEFAULT_SAMPLER,
};

export async function uploadTextures(context: LoadContext, { parts }: MeshScene) {
  const { gpu, scope, job } = context;
  const materials = [...new Set(parts.map(({ material }) => material))];
  const views = new Map<Bitmap, VkImageView>();
  const samplers = new Map<string, VkSampler>();
  async function bindingFor(texture: Texture): Promise<ImageBinding> {
    const label = texture === WHITE ? 'plain white' : 'mesh texture';
    const format = VK.FORMAT_R8G8B8A8_SRGB;
    const upload = { label, format, ...rowsOf(texture.image), mipmapped: true };
    const view = views.get(texture.image) ?? (await uploadTexture(gpu, scope, upload, job)).view;
    views.set(texture.image, view);

    // A reader's choice of a border would turn the stand-in black.
    const choices = texture === WHITE ? {} : context.choices;
    const key = JSON.stringify([texture.sampler, choices.filter, choices.addressing]);
    const sampler =
      samplers.get(key) ?? createMeshSampler({ ...context, choices }, texture.sampler);
    samplers.set(key, sampler);
    return { view, sampler };
  }

  const bindings = new Map<Material, Record<'baseTexture' | 'emissiveTexture', ImageBinding>>();
  for (const material of materials) {
    bindings.set(material, {
      baseTexture: await bindingFor(material.texture ?? WHITE),
      emissiveTexture: await bindingFor(material.emissiveTexture ?? WHITE),
    });
  }
  return bindings;
}

import { FileError } from '../../core/errors.ts';
import { clamp } from '../../core/geometry.ts';
import {
  DEFAULT_MATERIAL,
  DEFAULT_SAMPLER,
  type Addressing,
  type Material,
  type Sampler,
  type Texture,
} from '../../scene/mesh.ts';
import { mapAxes } from '../../scene/positions.ts';
import type { Asset } from './asset.ts';
import { embeddedBytes, fileNameOf, item } from './container.ts';
import type * as gltf from './schema.ts';

// glTF keeps OpenGL's numbers for samplers.
const NEAREST = 9728;

const MINIFYING: Partial<Record<number, Pick<Sampler, 'minify' | 'mipmaps'>>> = {
  9728: { minify: 'nearest', mipmaps: 'none' },
  9729: { minify: 'linear', mipmaps: 'none' },
  9984: { minify: 'nearest', mipmaps: 'nearest' },
  9985: { minify: 'linear', mipmaps: 'nearest' },
  9986: { minify: 'nearest', mipmaps: 'linear' },
  9987: { minify: 'linear', mipmaps: 'linear' },
};

const ADDRESSING: Partial<Record<number, Addressing>> = { 33071: 'clamp', 33648: 'mirror' };

const ALPHA_MODES = { OPAQUE: 'opaque', MASK: 'mask', BLEND: 'blend' } as const;

function samplerOf({ json }: Asset, index: number | undefined): Sampler {
  if (index === undefined) return DEFAULT_SAMPLER;
  const { magFilter, minFilter = 0, wrapS = 0, wrapT = 0 } = item(json.samplers, index, 'sampler');
  return {
    ...DEFAULT_SAMPLER,
    ...MINIFYING[minFilter],
    magnify: magFilter === NEAREST ? 'nearest' : 'linear',
    addressU: ADDRESSING[wrapS] ?? 'repeat',
    addressV: ADDRESSING[wrapT] ?? 'repeat',
  };
}

function imageOf({ json, views, reading }: Asset, index: number) {
  const { uri, bufferView } = item(json.images, index, 'image');
  if (uri !== undefined && !/^data:/i.test(uri)) return reading.imageFile(fileNameOf(uri));
  return reading.image(`${index}`, `image ${index}`, () => {
    const bytes =
      bufferView === undefined ? embeddedBytes(uri ?? '') : item(views, bufferView, 'buffer view');
    if (!bytes?.length) throw new FileError('it has no data');
    return Promise.resolve(bytes);
  });
}

async function textureOf(asset: Asset, use?: gltf.TextureUse): Promise<Texture | undefined> {
  if (!use) return undefined;
  const { source, sampler, extensions } = item(asset.json.textures, use.index, 'texture');
  const index = source ?? (extensions?.EXT_texture_webp ?? extensions?.EXT_texture_avif)?.source;
  if (index === undefined) {
    asset.reading.notes.add(`skipped texture ${use.index}: it has no image that vitrail reads`);
    return undefined;
  }
  const image = await imageOf(asset, index);
  return image && { image, sampler: samplerOf(asset, sampler) };
}

/** Stands in for a roughness map. The factor beside one is only a multiplier, and says little. */
const MAPPED_ROUGHNESS = 0.7;

/** glTF has two ways to describe a surface. The older one is an extension. */
function surfaceOf({ pbrMetallicRoughness: pbr, extensions }: gltf.Material) {
  const glossy = extensions?.KHR_materials_pbrSpecularGlossiness;
  const roughnessMap = glossy ? glossy.specularGlossinessTexture : pbr.metallicRoughnessTexture;
  const roughness = glossy ? 1 - glossy.glossinessFactor : pbr.roughnessFactor;
  return {
    colour: glossy?.diffuseFactor ?? pbr.baseColorFactor,
    colourUse: glossy ? glossy.diffuseTexture : pbr.baseColorTexture,
    roughness: roughnessMap ? MAPPED_ROUGHNESS : clamp(roughness, 0, 1),
    roughnessMap,
    isMetal: !glossy && !roughnessMap && pbr.metallicFactor > 0.5,
  };
}

/** A material, and how its textures are laid on a primitive. */
export interface Look {
  readonly material: Material;
  readonly colourUse?: gltf.TextureUse;
  readonly emissiveUse?: gltf.TextureUse;
}

export async function readLook(asset: Asset, index: number | undefined): Promise<Look> {
  if (index === undefined) return { material: DEFAULT_MATERIAL };
  const source = item(asset.json.materials, index, 'material');
  const { colour, colourUse, roughness, roughnessMap, isMetal } = surfaceOf(source);
  const isUnlit = source.extensions?.KHR_materials_unlit !== undefined;

  const approximations = [
    source.normalTexture && 'normal maps are not drawn',
    source.occlusionTexture && 'occlusion maps are not drawn',
    roughnessMap && 'roughness and metal maps are not drawn',
    isMetal && 'metals are lit as paint',
  ];
  for (const note of approximations) {
    if (typeof note === 'string' && !isUnlit) asset.reading.notes.add(note);
  }

  const texture = await textureOf(asset, colourUse);
  const emissiveTexture = await textureOf(asset, source.emissiveTexture);
  // Without its texture, the factor would make the whole surface glow.
  const lostEmission = source.emissiveTexture && !emissiveTexture;
  const strength = source.extensions?.KHR_materials_emissive_strength?.emissiveStrength ?? 1;
  const material: Material = {
    colour,
    texture,
    emissive: mapAxes((channel) => (lostEmission ? 0 : strength * source.emissiveFactor[channel])),
    emissiveTexture,
    roughness,
    isUnlit,
    alphaMode: ALPHA_MODES[source.alphaMode],
    alphaCutoff: source.alphaCutoff,
    isDoubleSided: source.doubleSided,
  };
  return {
    material,
    colourUse: texture && colourUse,
    emissiveUse: emissiveTexture && source.emissiveTexture,
  };
}

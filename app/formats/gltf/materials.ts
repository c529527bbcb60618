import { isDeepStrictEqual } from 'node:util';
import { FileError } from '../../core/errors.ts';
import { clamp } from '../../core/geometry.ts';
import {
  DEFAULT_MATERIAL,
  DEFAULT_SAMPLER,
  ROLES,
  UV_SETS,
  type Addressing,
  type Material,
  type Sampler,
  type TextureRole,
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

/** Where a set of a geometry's texture coordinates comes from. */
export interface Mapping {
  readonly texCoord: number;
  readonly transform?: NonNullable<gltf.TextureUse['extensions']>['KHR_texture_transform'];
}

/** Textures that are laid alike share a set of coordinates. Adds to `mappings`, if there is room. */
function uvSetOf({ texCoord, extensions }: gltf.TextureUse, mappings: Mapping[]) {
  const transform = extensions?.KHR_texture_transform;
  const mapping = { texCoord: transform?.texCoord ?? texCoord, transform };
  const known = mappings.findIndex((each) => isDeepStrictEqual(each, mapping));
  if (known >= 0) return known;
  return mappings.length < UV_SETS.length ? mappings.push(mapping) - 1 : undefined;
}

async function textureOf(asset: Asset, use: gltf.TextureUse, mappings: Mapping[]) {
  const { source, sampler, extensions = {} } = item(asset.json.textures, use.index, 'texture');
  const { EXT_texture_webp, EXT_texture_avif, KHR_texture_basisu } = extensions;
  const skip = (why: string) =>
    void asset.reading.notes.add(`skipped texture ${use.index}: ${why}`);
  const index = source ?? (EXT_texture_webp ?? EXT_texture_avif ?? KHR_texture_basisu)?.source;
  if (index === undefined) return skip('it has no image that vitrail reads');
  const image = await imageOf(asset, index);
  if (!image) return undefined;
  const uvSet = uvSetOf(use, mappings);
  if (uvSet === undefined)
    return skip(`a material lays its textures in ${UV_SETS.length} ways at most`);
  return { image, sampler: samplerOf(asset, sampler), uvSet };
}

const share = (value: number): number => clamp(value, 0, 1);

/** Stands in for a roughness map that is not drawn. The factor beside one says little. */
const MAPPED_ROUGHNESS = 0.7;

/** glTF has two ways to describe a surface. The older one is an extension. */
function surfaceOf({ pbrMetallicRoughness: pbr, extensions }: gltf.Material, notes: Set<string>) {
  const glossy = extensions?.KHR_materials_pbrSpecularGlossiness;
  if (glossy?.specularGlossinessTexture) {
    notes.add('specular-glossiness maps are not drawn');
    return { colour: glossy.diffuseFactor, roughness: MAPPED_ROUGHNESS };
  }
  if (glossy) {
    const reflectance = mapAxes((channel) => share(glossy.specularFactor[channel]));
    return {
      colour: glossy.diffuseFactor,
      roughness: share(1 - glossy.glossinessFactor),
      reflectance,
    };
  }
  const ior = Math.max(extensions?.KHR_materials_ior?.ior ?? 1.5, 0);
  return {
    colour: pbr.baseColorFactor,
    roughness: share(pbr.roughnessFactor),
    metallic: share(pbr.metallicFactor),
    reflectance: mapAxes(() => ((ior - 1) / (ior + 1)) ** 2),
  };
}

/** Enough to pass no light, and small enough to stay finite in a shader. */
const MOST_ABSORPTION = 1e15;

function glassOf({ extensions }: gltf.Material) {
  const transmission = share(extensions?.KHR_materials_transmission?.transmissionFactor ?? 0);
  const volume = extensions?.KHR_materials_volume;
  const lengths = volume?.attenuationDistance
    ? volume.thicknessFactor / volume.attenuationDistance
    : 0;
  const absorption = mapAxes((channel) => {
    const passed = clamp(volume?.attenuationColor[channel] ?? 1, 1e-9, 1);
    return clamp(-Math.log(passed) * lengths || 0, 0, MOST_ABSORPTION);
  });
  return { transmission, absorption };
}

/** Those that would change the picture, so that no other image is decoded. */
function textureUses(source: gltf.Material, material: Material) {
  const { pbrMetallicRoughness: pbr, extensions = {} } = source;
  const glossy = extensions.KHR_materials_pbrSpecularGlossiness;
  const uses: Partial<Record<TextureRole, gltf.TextureUse>> = {
    texture: glossy ? glossy.diffuseTexture : pbr.baseColorTexture,
  };
  if (material.isUnlit) return uses;
  if (material.emissive.some(Boolean)) uses.emissiveTexture = source.emissiveTexture;
  if (!glossy) uses.roughMetalTexture = pbr.metallicRoughnessTexture;
  uses.normalTexture = source.normalTexture;
  uses.occlusionTexture = source.occlusionTexture;
  if (material.transmission === 0) return uses;
  uses.transmissionTexture = extensions.KHR_materials_transmission?.transmissionTexture;
  if (material.absorption.some(Boolean))
    uses.thicknessTexture = extensions.KHR_materials_volume?.thicknessTexture;
  return uses;
}

/** A material, and how its textures are laid on a primitive. */
export interface Look {
  readonly material: Material;
  /** One for each of UV_SETS that it uses. */
  readonly mappings: readonly Mapping[];
}

/** A factor beside a texture is most often 1: alone, it would make everything glow, or a metal. */
const WITHOUT_TEXTURE: Partial<Record<TextureRole, Partial<Material>>> = {
  emissiveTexture: { emissive: DEFAULT_MATERIAL.emissive },
  roughMetalTexture: { roughness: MAPPED_ROUGHNESS, metallic: 0 },
};

export async function readLook(asset: Asset, index: number | undefined): Promise<Look> {
  if (index === undefined) return { material: DEFAULT_MATERIAL, mappings: [] };
  const { notes } = asset.reading;
  const source = item(asset.json.materials, index, 'material');
  const strength = source.extensions?.KHR_materials_emissive_strength?.emissiveStrength ?? 1;
  const glass = glassOf(source);
  const material: Material = {
    ...DEFAULT_MATERIAL,
    ...surfaceOf(source, notes),
    ...glass,
    emissive: mapAxes((channel) => strength * source.emissiveFactor[channel]),
    normalScale: source.normalTexture?.scale ?? 1,
    occlusionStrength: share(source.occlusionTexture?.strength ?? 1),
    isUnlit: source.extensions?.KHR_materials_unlit !== undefined,
    alphaMode: ALPHA_MODES[source.alphaMode],
    alphaCutoff: source.alphaCutoff,
    // A volume's thickness is counted once, where the eye's ray enters it.
    isDoubleSided:
      source.doubleSided && !(glass.transmission > 0 && glass.absorption.some(Boolean)),
  };
  if (material.transmission > 0)
    notes.add('glass tints what is behind it, but does not bend or blur it');

  const mappings: Mapping[] = [];
  const uses = textureUses(source, material);
  for (const role of ROLES) {
    const use = uses[role];
    if (!use) continue;
    const texture = await textureOf(asset, use, mappings);
    Object.assign(material, texture ? { [role]: texture } : WITHOUT_TEXTURE[role]);
  }
  return { material, mappings };
}

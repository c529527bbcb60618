// The parts of a glTF's JSON that vitrail reads, with the specification's defaults.
import { z } from 'zod';

const index = z.int().nonnegative();
const number = z.number();
const vec2 = z.tuple([number, number]);
const vec3 = z.tuple([number, number, number]);
const vec4 = z.tuple([number, number, number, number]);
const list = <Item extends z.ZodType>(item: Item) => z.array(item).default([]);
const attributes = z.record(z.string(), index);

/** The extensions that an object may have. Any others are dropped. */
const extensions = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.object(shape).partial().optional();

export const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };

const inView = { bufferView: index, byteOffset: index.default(0) };

const Accessor = z.object({
  ...inView,
  bufferView: index.optional(),
  componentType: z.literal([5120, 5121, 5122, 5123, 5125, 5126]),
  normalized: z.boolean().default(false),
  count: index,
  type: z.enum(['SCALAR', 'VEC2', 'VEC3', 'VEC4', 'MAT2', 'MAT3', 'MAT4']),
  sparse: z
    .object({
      count: index,
      indices: z.object({ ...inView, componentType: z.literal([5121, 5123, 5125]) }),
      values: z.object(inView),
    })
    .optional(),
});

const TextureUse = z.object({
  index,
  texCoord: index.default(0),
  extensions: extensions({
    KHR_texture_transform: z.object({
      offset: vec2.default([0, 0]),
      rotation: number.default(0),
      scale: vec2.default([1, 1]),
      texCoord: index.optional(),
    }),
  }),
});

const Material = z.object({
  pbrMetallicRoughness: z
    .object({
      baseColorFactor: vec4.default([1, 1, 1, 1]),
      baseColorTexture: TextureUse.optional(),
      metallicFactor: number.default(1),
      roughnessFactor: number.default(1),
      metallicRoughnessTexture: TextureUse.optional(),
    })
    .prefault({}),
  normalTexture: TextureUse.extend({ scale: number.default(1) }).optional(),
  occlusionTexture: TextureUse.extend({ strength: number.default(1) }).optional(),
  emissiveFactor: vec3.default([0, 0, 0]),
  emissiveTexture: TextureUse.optional(),
  alphaMode: z.enum(['OPAQUE', 'MASK', 'BLEND']).default('OPAQUE'),
  alphaCutoff: number.default(0.5),
  doubleSided: z.boolean().default(false),
  extensions: extensions({
    KHR_materials_ior: z.object({ ior: number.default(1.5) }),
    KHR_materials_transmission: z.object({
      transmissionFactor: number.default(0),
      transmissionTexture: TextureUse.optional(),
    }),
    KHR_materials_volume: z.object({
      thicknessFactor: number.default(0),
      thicknessTexture: TextureUse.optional(),
      attenuationDistance: number.optional(),
      attenuationColor: vec3.default([1, 1, 1]),
    }),
    KHR_materials_unlit: z.object({}),
    KHR_materials_emissive_strength: z.object({ emissiveStrength: number.default(1) }),
    KHR_materials_pbrSpecularGlossiness: z.object({
      diffuseFactor: vec4.default([1, 1, 1, 1]),
      diffuseTexture: TextureUse.optional(),
      specularFactor: vec3.default([1, 1, 1]),
      glossinessFactor: number.default(1),
      specularGlossinessTexture: z.unknown().optional(),
    }),
  }),
});

export const Mode = {
  points: 0,
  lines: 1,
  loop: 2,
  lineStrip: 3,
  triangles: 4,
  strip: 5,
  fan: 6,
} as const;

const Compressed = z.object({ bufferView: index });

const Primitive = z.object({
  attributes,
  indices: index.optional(),
  material: index.optional(),
  mode: index.max(Mode.fan).default(Mode.triangles),
  targets: list(attributes),
  // Ours: the extension has no place for it. Others' extras may be anything.
  extras: z.object({ antialiasVariance: z.number().positive().optional() }).catch({}),
  extensions: extensions({
    KHR_gaussian_splatting: z.object({
      // Files made under earlier drafts have neither of the first two.
      kernel: z.string().default('ellipse'),
      colorSpace: z.string().default('srgb_rec709_display'),
      projection: z.string().default('perspective'),
      sortingMethod: z.string().default('cameraDistance'),
      extensions: extensions({ KHR_gaussian_splatting_compression_spz_2: Compressed }),
    }),
    KHR_spz_gaussian_splats_compression: Compressed,
    KHR_draco_mesh_compression: Compressed.extend({ attributes }),
    KHR_materials_variants: z.object({
      mappings: list(z.object({ material: index, variants: list(index) })),
    }),
  }),
});

const Node = z.object({
  children: list(index),
  mesh: index.optional(),
  skin: index.optional(),
  matrix: z.array(number).length(16).optional(),
  translation: vec3.default([0, 0, 0]),
  rotation: vec4.default([0, 0, 0, 1]),
  scale: vec3.default([1, 1, 1]),
  weights: z.array(number).optional(),
  extensions: extensions({ EXT_mesh_gpu_instancing: z.object({ attributes }) }),
});

const Animation = z.object({
  name: z.string().optional(),
  channels: list(
    z.object({ sampler: index, target: z.object({ node: index.optional(), path: z.string() }) }),
  ),
  samplers: list(
    z.object({
      input: index,
      output: index,
      interpolation: z.enum(['STEP', 'LINEAR', 'CUBICSPLINE']).default('LINEAR'),
    }),
  ),
});

const Meshopt = z.object({
  buffer: index,
  byteOffset: index.default(0),
  byteLength: index,
  byteStride: index.min(1).max(256),
  count: index,
  mode: z.enum(['ATTRIBUTES', 'TRIANGLES', 'INDICES']),
  filter: z.enum(['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR']).default('NONE'),
});

const Source = z.object({ source: index.optional() });

/** Read first: a file of another version, or with an extension that we lack, may differ anywhere. */
export const Preamble = z.object({
  asset: z.object({ version: z.union([z.string(), number]) }),
  extensionsUsed: list(z.string()),
  extensionsRequired: list(z.string()),
});

export const Gltf = z.object({
  asset: z.object({ generator: z.string().catch('') }),
  buffers: list(z.object({ uri: z.string().optional() })),
  bufferViews: list(
    z.object({
      buffer: index,
      byteOffset: index.default(0),
      byteLength: index,
      // Some exporters write 0 for data with no gaps.
      byteStride: index.optional().transform((stride) => stride || undefined),
      extensions: extensions({
        EXT_meshopt_compression: Meshopt,
        KHR_meshopt_compression: Meshopt,
      }),
    }),
  ),
  accessors: list(Accessor),
  images: list(z.object({ uri: z.string().optional(), bufferView: index.optional() })),
  samplers: list(
    z.object({ magFilter: index, minFilter: index, wrapS: index, wrapT: index }).partial(),
  ),
  textures: list(
    Source.extend({
      sampler: index.optional(),
      extensions: extensions({
        EXT_texture_webp: Source,
        EXT_texture_avif: Source,
        KHR_texture_basisu: Source,
      }),
    }),
  ),
  materials: list(Material),
  meshes: list(z.object({ primitives: list(Primitive), weights: list(number) })),
  nodes: list(Node),
  skins: list(z.object({ joints: z.array(index).min(1), inverseBindMatrices: index.optional() })),
  animations: list(Animation),
  scenes: list(z.object({ nodes: list(index) })),
  scene: index.default(0),
  extensions: extensions({
    KHR_materials_variants: z.object({ variants: list(z.object({ name: z.string().optional() })) }),
  }),
});

export type Gltf = z.output<typeof Gltf>;
export type Accessor = z.output<typeof Accessor>;
export type Animation = z.output<typeof Animation>;
export type Material = z.output<typeof Material>;
export type Meshopt = z.output<typeof Meshopt>;
export type Node = z.output<typeof Node>;
export type Primitive = z.output<typeof Primitive>;
export type TextureUse = z.output<typeof TextureUse>;

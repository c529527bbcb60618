// A mesh scene as plain data. mesh-pose.ts says where its triangles are at a time, and
// mesh-lighting.ts what colour they are.
import { WHITE, type Bitmap, type Rgba } from '../core/colour.ts';
import type { Vec3 } from '../core/geometry.ts';
import type { Placed } from './placed.ts';

export type Filter = 'nearest' | 'linear';
export type Addressing = 'repeat' | 'mirror' | 'clamp';

/** Vulkan's sampler rules apply, with no anisotropy. */
export interface Sampler {
  readonly magnify: Filter;
  readonly minify: Filter;
  /** How a level is chosen. Each level is a linear blit of the one before, at half the size. */
  readonly mipmaps: Filter | 'none';
  readonly addressU: Addressing;
  readonly addressV: Addressing;
}

/** A geometry's sets of texture coordinates. */
export const UV_SETS = ['uvs', 'uvs1', 'uvs2', 'uvs3'] as const;

/** Texels of colour are decoded to linear light and then filtered, with straight alpha. */
export interface Texture {
  readonly image: Bitmap;
  readonly sampler: Sampler;
  /** A place in UV_SETS. The first by default. */
  readonly uvSet?: number;
}

/** The textures that a material may have, and whether each holds sRGB colours or plain numbers. */
export const TEXTURE_ROLES = {
  texture: 'colour',
  emissiveTexture: 'colour',
  /** Green is roughness, and blue is metal. */
  roughMetalTexture: 'numbers',
  /** Along the tangent, the bitangent and the normal, from -1 to 1. */
  normalTexture: 'numbers',
  /** Red, in both. */
  occlusionTexture: 'numbers',
  transmissionTexture: 'numbers',
  /** Green. */
  thicknessTexture: 'numbers',
} as const;

export type TextureRole = keyof typeof TEXTURE_ROLES;

export const ROLES = Object.keys(TEXTURE_ROLES) as TextureRole[];

/** glTF's metallic-roughness material. Each factor is multiplied by its texture. */
export interface Material extends Readonly<Partial<Record<TextureRole, Texture>>> {
  /** Linear light. It is multiplied by `texture` and by the vertex colours, alpha included. */
  readonly colour: Rgba;
  /** Linear light. */
  readonly emissive: Vec3;
  /** From 0, polished, to 1, matt. */
  readonly roughness: number;
  readonly metallic: number;
  /** The share of light that it mirrors head on, where it is not metal. */
  readonly reflectance: Vec3;
  /** A factor on how far `normalTexture` tilts the normal. */
  readonly normalScale: number;
  /** How much `occlusionTexture` counts. */
  readonly occlusionStrength: number;
  /** The share of the light that enters it which passes through. Above 0, it is glass. */
  readonly transmission: number;
  /** Glass passes exp(-absorption x the scale of its node) of each channel. */
  readonly absorption: Vec3;
  /** Shows the base colour as it is, with no light, no emission and no transmission. */
  readonly isUnlit: boolean;
  /**
   * `opaque` ignores alpha. `mask` drops fragments whose alpha is below the cutoff, and is opaque
   * elsewhere. `blend` is laid over the picture: it tests depth and does not write it.
   */
  readonly alphaMode: 'opaque' | 'mask' | 'blend';
  readonly alphaCutoff: number;
  /** Otherwise back faces are culled. A blended part draws its back faces, then its front ones. */
  readonly isDoubleSided: boolean;
}

/** Offsets that are added to a geometry's vertices, times a weight, before any matrix. */
export interface MorphTarget {
  readonly positions?: Float32Array;
  readonly normals?: Float32Array;
}

export const CORNERS = { triangles: 3, lines: 2, points: 1 } as const;

export type Topology = keyof typeof CORNERS;

/** A list of shapes, in the space of the node that shows it. Every number is finite. */
export interface Geometry {
  /** Triangles by default. */
  readonly topology?: Topology;
  readonly positions: Float32Array;
  /** The corners of each shape. A triangle's run anticlockwise as seen from its front. */
  readonly indices: Uint32Array;
  /** Where they are missing, triangles are shaded flat, and lines and points are not lit. */
  readonly normals?: Float32Array;
  /** Towards the right of the normal map. Its top lies along w x (normal x tangent). */
  readonly tangents?: Float32Array;
  /** (0, 0) is an image's top left corner, and the default. Texture transforms are baked in. */
  readonly uvs?: Float32Array;
  readonly uvs1?: Float32Array;
  readonly uvs2?: Float32Array;
  readonly uvs3?: Float32Array;
  /** Linear RGBA with straight alpha. White by default. */
  readonly colours?: Float32Array;
  /** Four places in a skin's list of joints for each vertex, and four weights whose sum is 1. */
  readonly joints?: Uint16Array;
  readonly weights?: Float32Array;
  readonly morphTargets?: readonly MorphTarget[];
}

/** One draw. Parts may share a geometry, a material or a node. */
export interface Part {
  readonly geometry: Geometry;
  readonly material: Material;
  readonly node: number;
  /** If set, the geometry has joints and weights, and they place it instead of the node. */
  readonly skin?: number;
}

/** Its matrix is parent x translation x rotation x scale. */
export interface MeshNode {
  /** Always earlier in the list. A root has none, and lies in the file's coordinates. */
  readonly parent?: number;
  readonly translation: Readonly<Vec3>;
  /** A unit quaternion, as x, y, z, w. */
  readonly rotation: readonly [x: number, y: number, z: number, w: number];
  readonly scale: Readonly<Vec3>;
  /** One for each morph target of the node's parts. */
  readonly morphWeights: readonly number[];
}

export interface Joint {
  readonly node: number;
  /** A column-major 4x4 matrix, from the geometry's space to the joint's own. */
  readonly inverseBind: readonly number[];
}

/** Drives one property of one node. Outside its times it holds its first or last value. */
export interface Channel {
  readonly node: number;
  readonly property: 'translation' | 'rotation' | 'scale' | 'morphWeights';
  readonly interpolation: 'step' | 'linear' | 'cubic';
  /** Seconds, in rising order. There is at least one. */
  readonly times: Float32Array;
  /** A value for each time. For `cubic`: an in-tangent, a value and an out-tangent. */
  readonly values: Float32Array;
}

export interface Clip {
  /** In seconds, or 0. */
  readonly duration: number;
  readonly channels: readonly Channel[];
}

export interface Animation extends Clip {
  readonly name: string;
}

/** The same model in other materials. */
export interface Variant {
  readonly name: string;
  readonly parts: readonly Part[];
}

/**
 * Its own `parts` and `channels` are those shown when no variant or animation is chosen. Its
 * `positions` are their vertices at time 0, and serve bounds and framing, not drawing.
 */
export interface MeshScene extends Placed, Clip {
  readonly kind: 'mesh';
  readonly parts: readonly Part[];
  readonly nodes: readonly MeshNode[];
  readonly skins: readonly (readonly Joint[])[];
  readonly animations: readonly Animation[];
  readonly variants: readonly Variant[];
}

export const DEFAULT_SAMPLER: Sampler = {
  magnify: 'linear',
  minify: 'linear',
  mipmaps: 'linear',
  addressU: 'repeat',
  addressV: 'repeat',
};

export const DEFAULT_MATERIAL: Material = {
  colour: WHITE,
  emissive: [0, 0, 0],
  roughness: 1,
  metallic: 0,
  reflectance: [0.04, 0.04, 0.04],
  normalScale: 1,
  occlusionStrength: 1,
  transmission: 0,
  absorption: [0, 0, 0],
  isUnlit: false,
  alphaMode: 'opaque',
  alphaCutoff: 0.5,
  isDoubleSided: false,
};

export const DEFAULT_NODE: MeshNode = {
  translation: [0, 0, 0],
  rotation: [0, 0, 0, 1],
  scale: [1, 1, 1],
  morphWeights: [],
};

export const countVertices = (geometry: Geometry): number => geometry.positions.length / 3;

export const topologyOf = (geometry: Geometry): Topology => geometry.topology ?? 'triangles';

export const countShapes = ({ parts }: MeshScene, topology: Topology): number =>
  parts
    .filter(({ geometry }) => topologyOf(geometry) === topology)
    .reduce((sum, { geometry }) => sum + geometry.indices.length / CORNERS[topology], 0);

export const countTriangles = (scene: MeshScene): number => countShapes(scene, 'triangles');

/** Those of every variant too. */
export const allParts = ({ parts, variants }: MeshScene): Part[] => [
  ...new Set([parts, ...variants.map((variant) => variant.parts)].flat()),
];

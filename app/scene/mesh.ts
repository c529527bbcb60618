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

/** Texels are decoded to linear light and then filtered, with straight alpha. */
export interface Texture {
  readonly image: Bitmap;
  readonly sampler: Sampler;
}

export interface Material {
  /** Linear light. It is multiplied by `texture` and by the vertex colours, alpha included. */
  readonly colour: Rgba;
  readonly texture?: Texture;
  /** Linear light, multiplied by `emissiveTexture`. */
  readonly emissive: Vec3;
  readonly emissiveTexture?: Texture;
  /** From 0, polished, to 1, matt. */
  readonly roughness: number;
  /** Shows the base colour as it is, with no light and no emission. */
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

/** A list of triangles, in the space of the node that shows it. Every number is finite. */
export interface Geometry {
  readonly positions: Float32Array;
  /** Three for each triangle, anticlockwise as seen from its front. */
  readonly indices: Uint32Array;
  /** Where they are missing or zero, shading is flat. */
  readonly normals?: Float32Array;
  /** (0, 0) is an image's top left corner, and the default. Texture transforms are baked in. */
  readonly uvs?: Float32Array;
  /** The same, for the emissive texture. */
  readonly emissiveUvs?: Float32Array;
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

/** Its `positions` are every part's vertices at rest. They serve bounds and framing, not drawing. */
export interface MeshScene extends Placed {
  readonly kind: 'mesh';
  /** The length of its animation in seconds, or 0. */
  readonly duration: number;
  readonly parts: readonly Part[];
  readonly nodes: readonly MeshNode[];
  readonly skins: readonly (readonly Joint[])[];
  readonly channels: readonly Channel[];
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

export const countTriangles = (scene: MeshScene): number =>
  scene.parts.reduce((sum, { geometry }) => sum + geometry.indices.length / 3, 0);

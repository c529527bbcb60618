// A pipeline for each set of features in use. Parts that are alike share one.
import { isDeepStrictEqual } from 'node:util';
import type { LoadContext } from '../../gpu/drawable.ts';
import * as FRAGMENT from '../../gpu/generated/mesh/mesh.frag.ts';
import * as VERTEX from '../../gpu/generated/mesh/mesh.vert.ts';
import {
  graphicsPipeline,
  OPAQUE,
  PREMULTIPLIED,
  type Blend,
  type PassFormat,
  type Pipeline,
} from '../../gpu/pipeline.ts';
import { VK, type VkPipelineVertexInputStateCreateInfo } from '../../native/vulkan.ts';
import { isGlass, isLit, isPartlyGlass, type Layer } from '../../scene/mesh-passes.ts';
import { ROLES, topologyOf, type Geometry, type Part, type Texture } from '../../scene/mesh.ts';

const BLENDS: Record<Layer, Blend> = {
  solid: OPAQUE,
  blend: PREMULTIPLIED,
  filter: {
    ...PREMULTIPLIED,
    srcColorBlendFactor: VK.BLEND_FACTOR_ZERO,
    dstColorBlendFactor: VK.BLEND_FACTOR_SRC_COLOR,
  },
  shine: {
    ...PREMULTIPLIED,
    dstColorBlendFactor: VK.BLEND_FACTOR_ONE,
    alphaBlendOp: VK.BLEND_OP_MAX,
  },
};

const flatness = new WeakMap<Geometry, boolean>();

/** An OBJ may give normals to only some of its faces. */
function lacksNormals(geometry: Geometry): boolean {
  const { normals } = geometry;
  if (!normals) return true;
  const isZero = (x: number, at: number) =>
    at % 3 === 0 && !(x || normals[at + 1] || normals[at + 2]);
  if (!flatness.has(geometry)) flatness.set(geometry, normals.some(isZero));
  return flatness.get(geometry)!;
}

const setOf = (texture?: Texture): number => (texture ? (texture.uvSet ?? 0) + 1 : 0);

const readsAlike = (a?: Texture, b?: Texture): boolean =>
  a !== undefined &&
  a.image === b?.image &&
  setOf(a) === setOf(b) &&
  isDeepStrictEqual(a.sampler, b.sampler);

/** What decides a part's shape and coverage. */
const shapeFeatures = ({ geometry, material, skin }: Part) => ({
  SKINNED: skin !== undefined,
  MORPHS: Boolean(geometry.morphTargets?.length),
  POINTS: geometry.topology === 'points',
  LINES: geometry.topology === 'lines',
  PAINTED: geometry.colours !== undefined,
  MASKS: material.alphaMode === 'mask',
  BLENDS: material.alphaMode === 'blend',
  BASE_UV: setOf(material.texture),
  UV_SETS: Math.max(...ROLES.map((role) => setOf(material[role]))),
});

function lightFeatures(part: Part) {
  const { geometry, material } = part;
  return {
    SMOOTH: isLit(part) && geometry.normals !== undefined,
    FLAT: isLit(part) && topologyOf(geometry) === 'triangles' && lacksNormals(geometry),
    GLASS: isGlass(part),
    PARTLY_GLASS: isPartlyGlass(part),
    EMISSIVE_UV: setOf(material.emissiveTexture),
    ROUGH_METAL_UV: setOf(material.roughMetalTexture),
    NORMAL_UV: geometry.tangents ? setOf(material.normalTexture) : 0,
    OCCLUSION_UV: setOf(material.occlusionTexture),
    OCCLUSION_WITH_METAL: readsAlike(material.occlusionTexture, material.roughMetalTexture),
    TRANSMISSION_UV: setOf(material.transmissionTexture),
    THICKNESS_UV: setOf(material.thicknessTexture),
  };
}

/** What a frame draws into. */
export interface Canvas {
  readonly format: PassFormat;
  readonly showsDepth: boolean;
}

export function pipelineFor(
  { gpu, choices }: LoadContext,
  vertexInput: VkPipelineVertexInputStateCreateInfo,
  { format, showsDepth }: Canvas,
  part: Part,
  layer: Layer,
): Pipeline {
  const LAYER = Object.keys(BLENDS).indexOf(layer);
  const isPlain = layer === 'solid' || layer === 'blend';
  const light = showsDepth ? { SHOWS_DEPTH: true } : lightFeatures(part);
  const constants = { ...shapeFeatures(part), ...light, LAYER };
  return graphicsPipeline(gpu, {
    vertex: VERTEX,
    fragment: FRAGMENT,
    constants,
    vertexInput,
    pass: format,
    blend: (isPlain && choices.blend) || BLENDS[layer],
    depth: layer === 'solid' ? 'test and write' : 'test',
    culls: true,
    drawsLines: part.geometry.topology === 'lines',
  });
}

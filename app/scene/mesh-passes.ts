// How a part is drawn: the rules that the GPU and the CPU reference both follow.
import type { View } from '../core/view.ts';
import { topologyOf, type Part } from './mesh.ts';

/** Vulkan's standard places for four samples, from a pixel's top left. */
export const SAMPLE_PLACES = {
  1: [[0.5, 0.5]],
  4: [
    [0.375, 0.125],
    [0.875, 0.375],
    [0.125, 0.625],
    [0.625, 0.875],
  ],
} as const;

/**
 * Splats and points are tested against one depth in a pixel. An edge that was partly background
 * would leave a dark fringe in front of them, so beside them meshes have one sample too.
 */
export const samplesIn = ({ samples, objects }: View, meshes: number): View['samples'] =>
  objects.length > meshes ? 1 : samples;

/** The side of a point's square, at a point size of 1. A line is one pixel wide. */
export const POINT_PIXELS = 3;

/** Lines and points count as nearer by this factor, so that they show on faces that they outline. */
export const STROKE_LIFT = 1.002;

/** Where a texture leaves glass less transmission than this, it is solid. */
export const LEAST_TRANSMISSION = 0.02;

/**
 * `solid` replaces the picture and writes depth, and `blend` is laid over it. One blend cannot
 * tint, so glass takes two: `filter` multiplies the picture, and `shine` adds the glass's own light.
 */
export type Layer = 'solid' | 'blend' | 'filter' | 'shine';

export interface PartPass {
  readonly layer: Layer;
  readonly side: 'front' | 'back' | 'both';
}

export const isLit = ({ geometry, material }: Part): boolean =>
  !material.isUnlit && (topologyOf(geometry) === 'triangles' || geometry.normals !== undefined);

export function isGlass(part: Part): boolean {
  const { transmission, metallic, roughMetalTexture } = part.material;
  return isLit(part) && transmission * (roughMetalTexture ? 1 : 1 - metallic) >= LEAST_TRANSMISSION;
}

/** Such a part is solid in some places and glass in others. */
export function isPartlyGlass(part: Part): boolean {
  const { transmissionTexture, roughMetalTexture, alphaMode } = part.material;
  return (
    isGlass(part) && alphaMode !== 'blend' && Boolean(transmissionTexture ?? roughMetalTexture)
  );
}

export const isSeeThrough = (part: Part): boolean =>
  part.material.alphaMode === 'blend' || isGlass(part);

/** The `solid` passes of all parts come first, and then the `seeThrough` ones, from back to front. */
export function passesOf(part: Part): Record<'solid' | 'seeThrough', PartPass[]> {
  const hasFaces = topologyOf(part.geometry) === 'triangles';
  const side = part.material.isDoubleSided || !hasFaces ? 'both' : 'front';
  const solid: PartPass[] = [{ layer: 'solid', side }];
  if (!isSeeThrough(part)) return { solid, seeThrough: [] };

  const sides: PartPass['side'][] = side === 'both' && hasFaces ? ['back', 'front'] : [side];
  const layers: Layer[] = isGlass(part) ? ['filter', 'shine'] : ['blend'];
  return {
    solid: isPartlyGlass(part) ? solid : [],
    seeThrough: sides.flatMap((each) => layers.map((layer) => ({ layer, side: each }))),
  };
}

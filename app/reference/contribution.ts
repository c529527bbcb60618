// What the reference can say of each thing that reached a pixel. Colours run from 0 to 1.
import type { Rgba } from '../core/colour.ts';
import type { Vec3 } from '../core/geometry.ts';

export type Vec2 = readonly [number, number];

export interface SplatContribution {
  readonly kind: 'splat';
  readonly index: number;
  /** Of its centre, along the view. */
  readonly depth: number;
  /** In pixels. */
  readonly centre: Vec2;
  readonly colour: Vec3;
  readonly opacity: number;
  /** For an opacity above 1: the radius of its solid core, in standard deviations. */
  readonly core?: number;
  /** Its opacity, times its Gaussian at this pixel, or the falloff around its core. */
  readonly alpha: number;
  /** Its share of the pixel: alpha, times the light that the splats in front had left. */
  readonly weight: number;
  /** The share that is still open to whatever lies behind it. */
  readonly lightLeft: number;
}

export interface PointContribution {
  readonly kind: 'point';
  readonly index: number;
  /** Along the view. */
  readonly depth: number;
  /** Of its disc, in pixels. */
  readonly centre: Vec2;
  readonly radius: number;
  readonly colour: Vec3;
  /** The factor on that colour at this pixel. */
  readonly shade: number;
}

/** One texel that a filter read, and how much it counted. */
export interface TexelRead {
  readonly level: number;
  readonly x: number;
  readonly y: number;
  readonly weight: number;
  readonly colour: Rgba;
}

export interface TileContribution {
  readonly kind: 'tile';
  readonly layer: string;
  /** An image layer has no tile. */
  readonly tile?: { readonly tileset: string; readonly id: number; readonly flips: string[] };
  /** The one under the pixel's centre, counted from the tile's top left and from its image's. */
  readonly texel: Vec2;
  readonly imageTexel: Vec2;
  /** All that the pixel covers. Their colours are premultiplied. */
  readonly texels: readonly TexelRead[];
  /** The layer's, with the opacity in its alpha. */
  readonly tint: Rgba;
  readonly blendMode: string;
  /** Filtered and tinted, with straight alpha. */
  readonly colour: Rgba;
}

/** The light that reaches the eye from one source: the dome, or a lamp. */
export interface LightTerm {
  readonly source: string;
  readonly diffuse: Vec3;
  readonly specular: Vec3;
}

/** One of a pixel's samples, once all meshes are drawn. */
export interface PixelSample {
  /** From the pixel's top left. */
  readonly at: Vec2;
  /** With straight alpha. */
  readonly linear: Rgba;
}

/** A line has two corners and a dot one, so their other weights are 0. */
export interface TriangleContribution {
  readonly kind: 'triangle' | 'line' | 'dot';
  /** Which of the mesh's parts, and which of that part's shapes. */
  readonly primitive: number;
  readonly index: number;
  readonly isFront: boolean;
  /** Where a pixel has several: those in which it shows. It is shaded once, at the centre. */
  readonly samples?: readonly number[];
  /** Along the view. */
  readonly depth: number;
  /** The corners' shares of the pixel's centre on the picture, and of the point that it shows. */
  readonly screenWeights: Vec3;
  readonly weights: Vec3;
  /** Where there is a texture: the coordinates by each set of weights. Only `uv` is right. */
  readonly affineUv?: Vec2;
  readonly uv?: Vec2;
  /** The sampler's level of detail. At 0 or below it magnifies. */
  readonly detail?: number;
  /** Their colours are linear light. */
  readonly texels: readonly TexelRead[];
  /** Material x texture x vertex colour, in linear light. */
  readonly base: Rgba;
  /** Where the material is lit: all that the light met, with its textures applied. */
  readonly normal?: Vec3;
  /** Before a normal map tilted it. */
  readonly unmappedNormal?: Vec3;
  readonly metallic?: number;
  readonly roughness?: number;
  readonly occlusion?: number;
  /** `linear` is the sum of these and `emission`, up to 1. */
  readonly lights?: readonly LightTerm[];
  readonly emission?: Vec3;
  /** Glass: the share of each channel that it passes from behind. `linear` is added to that. */
  readonly passed?: Vec3;
  /** Its colour, with straight alpha, before and after the sRGB curve. */
  readonly linear: Rgba;
  readonly encoded: Rgba;
}

export type Contribution = (
  SplatContribution | PointContribution | TileContribution | TriangleContribution
) & {
  /** Which of the picture's scenes it belongs to. */
  readonly part: number;
};

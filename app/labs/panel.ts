// A panel of a lab, and its draws, as data. frame/ turns that into Vulkan calls.
import type { Bitmap, BlendSpace, Rgba } from '../core/colour.ts';
import type { Size } from '../core/geometry.ts';
import type { Block } from '../gpu/block.ts';
import type { Shader } from '../gpu/shaders.ts';
import type { BlendState } from '../reference/blend.ts';
import type { Vec2 } from '../reference/contribution.ts';
import type { AddressMode } from '../reference/sampler.ts';
import type { Filter } from '../scene/mesh.ts';
import type { Values } from './controls.ts';
import type { Pen } from './frame/pen.ts';

/** The pixels that a panel's picture has. */
export interface Room extends Size {
  /** Pixels to one point, the unit in which text and lines are sized. */
  readonly point: number;
}

export interface LabTexture {
  readonly image: Bitmap;
  /** Makes it an sRGB image, whose texels are decoded before they are filtered. */
  readonly isSrgb?: boolean;
  readonly mipmapped?: boolean;
}

/** One vkCmdDraw of a list of triangles, with all the state that it needs. */
export interface Draw {
  /** From `pack`, in frame/shapes.ts. */
  readonly vertices: Float32Array;
  /** From native-shaders/labs/. Both are `plain` by default. */
  readonly vertexShader?: Shader;
  readonly fragmentShader?: Shader;
  readonly vertexUniforms?: Block;
  readonly fragmentUniforms?: Block;
  /** One of the lab's `textures`. */
  readonly texture?: LabTexture;
  readonly filter?: Filter;
  readonly addressing?: AddressMode;
  readonly blend?: BlendState;
  /** Tests and writes depth, which starts at 0. */
  readonly depthTest?: 'ALWAYS' | 'LESS' | 'GREATER';
}

/** Places on a panel run from 0, 0 at its top left to 1, 1 at its bottom right. */
export interface Picture {
  readonly draws: readonly Draw[];
  /** The pixel that the numbers speak of. It gets a ring. */
  readonly mark?: Vec2;
  /** Labels and guides, painted over the drawing. */
  readonly annotate?: (pen: Pen) => void;
}

export interface Panel<Of = Values> {
  readonly caption: string;
  readonly verdict?: 'wrong' | 'right';
  /** Up to two lines, below the picture. */
  readonly note?: string;
  /** `linear` draws into an sRGB image, so that the hardware blends light and encodes it. */
  readonly space?: BlendSpace;
  /** sRGB-encoded. */
  readonly background?: Rgba;
  /** The picture's width over its height, where that matters. */
  readonly aspect?: number;
  /** Draws into an image of this size, and magnifies it. */
  readonly pretendPixels?: Size;
  picture(room: Room): Picture;
  /** The values that a drag to this place sets. */
  drag?(place: Vec2): Partial<Of>;
}

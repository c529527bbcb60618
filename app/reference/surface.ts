import {
  linearToSrgb,
  srgbToLinear,
  type Bitmap,
  type BlendSpace,
  type Rgba,
} from '../core/colour.ts';
import { clamp, type Rectangle, type Size } from '../core/geometry.ts';
import type { PartView } from '../scene/part-view.ts';
import type { Contribution, PixelSample } from './contribution.ts';

/** One part of a scene, with the view in its own coordinates, and its place in the drawing order. */
export interface NumberedPart<Of> {
  readonly scene: Of;
  readonly view: PartView;
  readonly part: number;
}

export const premultiply = ([red, green, blue, alpha]: Rgba): Rgba => [
  red * alpha,
  green * alpha,
  blue * alpha,
  alpha,
];

export const unpremultiply = ([red, green, blue, alpha]: Rgba): Rgba =>
  alpha > 0 ? [red / alpha, green / alpha, blue / alpha, alpha] : [0, 0, 0, 0];

export const mapRgb = ([red, green, blue, alpha]: Rgba, map: (value: number) => number): Rgba => [
  map(red),
  map(green),
  map(blue),
  alpha,
];

export const saturate = (value: number): number => clamp(value, 0, 1);

export const toByte = (value: number): number => Math.round(255 * saturate(value));

/** The curve that takes values from the other space into this one. */
export const CURVE_INTO = { linear: srgbToLinear, encoded: linearToSrgb } as const;

/**
 * What the reference draws on: a window of a picture's pixels. The probe's window is one pixel, so
 * an explanation comes from the very code that draws whole pictures.
 */
export class Surface {
  /** Along the view, of the nearest opaque thing. */
  readonly depths: Float64Array;
  /** Premultiplied. */
  private readonly colours: Float64Array;
  /** Of a probe's pixel, if it has several. */
  samples?: PixelSample[];

  constructor(
    readonly size: Size,
    readonly window: Rectangle,
    background: Rgba,
    /** If given, it gathers what reached the window, back to front. */
    readonly log?: Contribution[],
    private space: BlendSpace = 'encoded',
  ) {
    this.depths = new Float64Array(window.width * window.height).fill(Infinity);
    this.colours = new Float64Array(4 * this.depths.length);
    const colour = premultiply(background);
    for (let pixel = 0; pixel < this.depths.length; pixel++) this.write(pixel, colour);
  }

  pixelAt(x: number, y: number): number {
    return (y - this.window.y) * this.window.width + x - this.window.x;
  }

  read(pixel: number): Rgba {
    const { colours } = this;
    const at = 4 * pixel;
    return [colours[at], colours[at + 1], colours[at + 2], colours[at + 3]];
  }

  write(pixel: number, colour: Rgba): void {
    for (let channel = 0; channel < 4; channel++)
      this.colours[4 * pixel + channel] = colour[channel];
  }

  /** Something opaque is now the nearest thing in this pixel. */
  hideAllBehind(pixel: number, depth: number): void {
    this.depths[pixel] = depth;
    this.log?.splice(0);
  }

  /** Rewrites what has been drawn so far, for the kind of scene that comes next. */
  blendIn(space: BlendSpace): void {
    if (space === this.space) return;
    this.space = space;
    const convert = (value: number): number => CURVE_INTO[space](saturate(value));
    for (let pixel = 0; pixel < this.depths.length; pixel++) {
      this.write(pixel, premultiply(mapRgb(unpremultiply(this.read(pixel)), convert)));
    }
  }

  toBitmap(): Bitmap {
    this.blendIn('encoded');
    const pixels = new Uint8Array(this.colours.length);
    for (let pixel = 0; pixel < this.depths.length; pixel++) {
      const colour = unpremultiply(this.read(pixel));
      for (let channel = 0; channel < 4; channel++)
        pixels[4 * pixel + channel] = toByte(colour[channel]);
    }
    return { width: this.window.width, height: this.window.height, pixels };
  }
}

/** Columns and rows of pixels, with both ends included. It may be inside out, and so empty. */
export interface Span {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** The pixels of `window` whose centres lie in a box. */
export const pixelsWithin = (window: Rectangle, box: Span): Span => ({
  left: Math.max(Math.ceil(box.left - 0.5), window.x),
  top: Math.max(Math.ceil(box.top - 0.5), window.y),
  right: Math.min(Math.floor(box.right - 0.5), window.x + window.width - 1),
  bottom: Math.min(Math.floor(box.bottom - 0.5), window.y + window.height - 1),
});

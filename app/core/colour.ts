/** Channels from 0 to 1, with straight alpha. */
export type Rgba = readonly [red: number, green: number, blue: number, alpha: number];

export const BLACK: Rgba = [0, 0, 0, 1];
export const WHITE: Rgba = [1, 1, 1, 1];
export const TRANSPARENT: Rgba = [0, 0, 0, 0];

/**
 * The values on which a scene's blending works. Splats are trained, and Tiled's maps drawn, on
 * display-encoded values; meshes are shaded in linear light and encoded once, on output.
 */
export type BlendSpace = 'encoded' | 'linear';

export const srgbToLinear = (value: number): number =>
  value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;

export const linearToSrgb = (value: number): number =>
  value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055;

/** Reads `#rrggbb`; the `#` is optional. */
export function parseHexColour(text: string): Rgba | undefined {
  if (!/^#?[0-9a-f]{6}$/i.test(text)) return undefined;
  const value = parseInt(text.slice(-6), 16);
  return [(value >> 16) / 255, ((value >> 8) & 255) / 255, (value & 255) / 255, 1];
}

/** Rows from the top down, of 8-bit sRGB-encoded RGBA with straight alpha. */
export interface Bitmap {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
}

export const cssColour = ([red, green, blue, alpha]: Rgba): string =>
  `rgba(${[red, green, blue].map((value) => Math.round(value * 255)).join(',')},${alpha})`;

export const hexColour = (colour: Rgba): string =>
  `#${Buffer.from(colour.slice(0, 3).map((value) => Math.round(value * 255))).toString('hex')}`;

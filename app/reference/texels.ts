import type { Bitmap, Rgba } from '../core/colour.ts';
import type { Rectangle, Size } from '../core/geometry.ts';
import type { TexelRead } from './contribution.ts';

/** One level of a texture. */
export interface Texels extends Size {
  at(x: number, y: number): Rgba;
}

/** A rectangle of an image, with each texel passed through `decode`. */
export function texelsOf(
  image: Bitmap,
  decode: (stored: Rgba) => Rgba,
  area: Rectangle = { x: 0, y: 0, width: image.width, height: image.height },
): Texels {
  const { pixels } = image;
  return {
    width: area.width,
    height: area.height,
    at(x, y) {
      const at = 4 * ((area.y + y) * image.width + area.x + x);
      const channel = (k: number): number => pixels[at + k] / 255;
      return decode([channel(0), channel(1), channel(2), channel(3)]);
    },
  };
}

/** Works each texel out when it is first read, so that a probe pays only for what it touches. */
export function lazyTexels({ width, height }: Size, compute: Texels['at']): Texels {
  let store: { isKnown: Uint8Array; values: Float64Array } | undefined;
  return {
    width,
    height,
    at(x, y) {
      const count = width * height;
      store ??= { isKnown: new Uint8Array(count), values: new Float64Array(4 * count) };
      const { isKnown, values } = store;
      const texel = y * width + x;
      if (!isKnown[texel]) values.set(compute(x, y), 4 * texel);
      isKnown[texel] = 1;
      const at = 4 * texel;
      return [values[at], values[at + 1], values[at + 2], values[at + 3]];
    },
  };
}

/** A filter's result: the sum of what it read, by weight. */
export function sumOf(reads: readonly TexelRead[]): Rgba {
  const sum: [number, number, number, number] = [0, 0, 0, 0];
  for (const { weight, colour } of reads) {
    for (let channel = 0; channel < 4; channel++) sum[channel] += weight * colour[channel];
  }
  return sum;
}

import type { Bitmap } from '../../core/colour.ts';
import type { Size } from '../../core/geometry.ts';
import type { Art } from './tile-map.ts';

/** The sizes of an art's levels of detail, each half the last, down to one texel. */
export function levelSizes({ width, height }: Size): Size[] {
  if (width === 1 && height === 1) return [{ width, height }];
  return [
    { width, height },
    ...levelSizes({ width: Math.ceil(width / 2), height: Math.ceil(height / 2) }),
  ];
}

/** Before any filtering: mixing straight colours would let invisible texels darken the edges. */
function premultiplied({ image, x, y, width, height }: Art): Bitmap {
  const pixels = new Uint8Array(width * height * 4);
  for (let row = 0, to = 0; row < height; row++) {
    for (
      let from = ((y + row) * image.width + x) * 4, end = to + width * 4;
      to < end;
      from += 4, to += 4
    ) {
      const alpha = image.pixels[from + 3];
      for (let k = 0; k < 3; k++) pixels[to + k] = (image.pixels[from + k] * alpha) / 255 + 0.5;
      pixels[to + 3] = alpha;
    }
  }
  return { width, height, pixels };
}

/** Each texel is the mean of the area that it covers, which keeps odd sizes from drifting. */
function shrink(from: Bitmap, { width, height }: Size): Bitmap {
  const pixels = new Uint8Array(width * height * 4);
  const [stepX, stepY] = [from.width / width, from.height / height];
  const sum = new Float64Array(4);
  for (let y = 0; y < height; y++) {
    const [top, bottom] = [y * stepY, Math.min((y + 1) * stepY, from.height)];
    for (let x = 0; x < width; x++) {
      const left = x * stepX;
      const right = Math.min(left + stepX, from.width);
      sum[0] = sum[1] = sum[2] = sum[3] = 0;
      for (let row = Math.floor(top); row < bottom; row++) {
        const rowShare = Math.min(row + 1, bottom) - Math.max(row, top);
        for (let column = Math.floor(left); column < right; column++) {
          const share = rowShare * (Math.min(column + 1, right) - Math.max(column, left));
          for (let k = 0; k < 4; k++)
            sum[k] += share * from.pixels[(row * from.width + column) * 4 + k];
        }
      }
      for (let k = 0; k < 4; k++) pixels[(y * width + x) * 4 + k] = sum[k] / (stepX * stepY) + 0.5;
    }
  }
  return { width, height, pixels };
}

/** Premultiplied, and made from this art alone, so that no level holds any of its neighbours. */
export function artLevels(art: Art): Bitmap[] {
  const levels = [premultiplied(art)];
  for (const size of levelSizes(art).slice(1)) levels.push(shrink(levels[levels.length - 1], size));
  return levels;
}

/** Two, and a little more, so that at a zoom of exactly a half rounding never decides the level. */
const MOST_TEXELS_A_PIXEL = 2.0001;

/** The first level on which a pixel spans at most two texels. */
export const levelFor = (texelsAPixel: number, levels: number): number =>
  texelsAPixel <= MOST_TEXELS_A_PIXEL
    ? 0
    : Math.min(Math.ceil(Math.log2(texelsAPixel / MOST_TEXELS_A_PIXEL)), levels - 1);

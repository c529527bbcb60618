import type { Bitmap } from '../../core/colour.ts';
import { clamp, type Size } from '../../core/geometry.ts';

const MOST_SIDE = 128;
const SHADE = 0.5;

/** What stands for a tile that is missing, as in Tiled: a red box and cross, over a shade. */
export function paintMarker(size: Size): Bitmap {
  const [width, height] = [size.width, size.height].map((side) => Math.min(side, MOST_SIDE));
  const [right, bottom] = [width - 1, height - 1];
  const pixels = new Uint8Array(4 * width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const sides = [x * bottom - y * right, (right - x) * bottom - y * right];
      const toCross = Math.min(...sides.map(Math.abs)) / (Math.hypot(right, bottom) || 1);
      const red = clamp(1 - Math.min(x, y, right - x, bottom - y, toCross), 0, 1);
      const alpha = red + (1 - red) * SHADE;
      pixels.set(
        [Math.round((255 * red) / alpha), 0, 0, Math.round(255 * alpha)],
        4 * (y * width + x),
      );
    }
  }
  return { width, height, pixels };
}

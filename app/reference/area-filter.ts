// How maps are filtered: a pixel is the mean of the texels under it, each by the area that it covers.
import { clamp } from '../core/geometry.ts';
import type { Art } from '../scene/tiles/tile-map.ts';
import type { TexelRead, Vec2 } from './contribution.ts';
import { premultiply } from './surface.ts';
import { lazyTexels, sumOf, texelsOf, type Texels } from './texels.ts';

/** Less of a texel than this is rounding error. */
const SLIVER = 1e-9;

/** Along one axis. The span is cut to the art, so nothing bleeds in from beside it. */
function overlaps(centre: number, radius: number, size: number) {
  const low = clamp(centre - radius, 0, size - 2 * SLIVER);
  const high = clamp(centre + radius, low + 2 * SLIVER, size);
  const found: { texel: number; share: number }[] = [];
  for (let texel = Math.floor(low + SLIVER / 2); texel < high - SLIVER / 2; texel++) {
    found.push({ texel, share: (Math.min(texel + 1, high) - Math.max(texel, low)) / (high - low) });
  }
  return found;
}

/** The texels under a box, whose centre and radii are in widths and heights of the art. */
export function readArea(texels: Texels, level: number, centre: Vec2, radii: Vec2): TexelRead[] {
  const { width, height } = texels;
  const columns = overlaps(centre[0] * width, radii[0] * width, width);
  const reads: TexelRead[] = [];
  for (const row of overlaps(centre[1] * height, radii[1] * height, height)) {
    for (const { texel: x, share } of columns) {
      const y = row.texel;
      reads.push({ level, x, y, weight: share * row.share, colour: texels.at(x, y) });
    }
  }
  return reads;
}

function withSmallerLevels(first: Texels): Texels[] {
  if (first.width === 1 && first.height === 1) return [first];
  const [width, height] = [Math.ceil(first.width / 2), Math.ceil(first.height / 2)];
  const radii: Vec2 = [0.5 / width, 0.5 / height];
  const next = lazyTexels({ width, height }, (x, y) =>
    sumOf(readArea(first, 0, [(x + 0.5) / width, (y + 0.5) / height], radii)),
  );
  return [first, ...withSmallerLevels(next)];
}

/** Premultiplied, so that invisible texels add no colour. Each is half the last, rounded up. */
export const levelsOfArt = (art: Art): Texels[] =>
  withSmallerLevels(texelsOf(art.image, premultiply, art));

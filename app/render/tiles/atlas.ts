// Packs every art that a map uses, with its smaller levels, into one texture: one draw a layer.
import type { Bitmap } from '../../core/colour.ts';
import type { Rectangle, Size } from '../../core/geometry.ts';
import { checkpoint } from '../../core/job.ts';
import { tooLarge } from '../../gpu/memory.ts';
import type { LoadContext } from '../../gpu/drawable.ts';
import { artLevels, levelSizes } from '../../scene/tiles/art-levels.ts';
import type { Art } from '../../scene/tiles/tile-map.ts';

/** What frames need to know of an atlas once its pixels are on the device. */
export interface AtlasIndex {
  readonly size: Size;
  /** By art, and then by level. */
  readonly places: readonly (readonly Rectangle[])[];
  /** By art. */
  readonly isOpaque: readonly boolean[];
}

export interface Atlas {
  readonly bitmap: Bitmap;
  readonly index: AtlasIndex;
}

function isOpaque({ image, x, y, width, height }: Art): boolean {
  for (let row = y; row < y + height; row++) {
    for (let column = x; column < x + width; column++)
      if (image.pixels[4 * (row * image.width + column) + 3] !== 255) return false;
  }
  return true;
}

/** Shelves, tallest first. Sets each rectangle's x and y, and returns the height that they take. */
function pack(rectangles: readonly Rectangle[], width: number): number {
  let [x, y, shelfHeight] = [0, 0, 1];
  for (const rectangle of rectangles.toSorted((a, b) => b.height - a.height)) {
    if (x + rectangle.width > width) [x, y, shelfHeight] = [0, y + shelfHeight, 0];
    rectangle.x = x;
    rectangle.y = y;
    x += rectangle.width;
    shelfHeight = Math.max(shelfHeight, rectangle.height);
  }
  return y + shelfHeight;
}

const TEXELS_BETWEEN_CHECKPOINTS = 2 ** 20;

export async function buildAtlas({ gpu, job }: LoadContext, arts: readonly Art[]): Promise<Atlas> {
  const places = arts.map((art) => levelSizes(art).map((size) => ({ x: 0, y: 0, ...size })));
  const all = places.flat();
  const area = all.reduce((sum, each) => sum + each.width * each.height, 0);
  const widest = arts.reduce((most, art) => Math.max(most, art.width), 1);
  const most = gpu.facts.limits.maxImageDimension2D;
  const width = Math.max(
    Math.min(Math.ceil(Math.max(1.5 * widest, Math.sqrt(area))), most),
    widest,
  );
  const height = pack(all, width);
  if (Math.max(width, height) > most)
    throw tooLarge(gpu, `its images do not fit in one ${most}x${most} texture`);

  const pixels = new Uint8Array(width * height * 4);
  let sinceCheckpoint = 0;
  for (const [index, art] of arts.entries()) {
    artLevels(art).forEach((level, i) => {
      const { x, y } = places[index][i];
      const rowBytes = level.width * 4;
      for (let row = 0; row < level.height; row++) {
        pixels.set(
          level.pixels.subarray(row * rowBytes, (row + 1) * rowBytes),
          ((y + row) * width + x) * 4,
        );
      }
    });
    sinceCheckpoint += art.width * art.height;
    if (sinceCheckpoint < TEXELS_BETWEEN_CHECKPOINTS) continue;
    sinceCheckpoint = 0;
    await checkpoint(job, 'Packing tiles', index / arts.length);
  }
  const size = { width, height };
  return { bitmap: { ...size, pixels }, index: { size, places, isOpaque: arts.map(isOpaque) } };
}

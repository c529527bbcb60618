// Zoomed far out, a layer of very many objects has several to a pixel. Their colours are then spread
// on a grid, which has an overview as a layer of tiles does.
import { checkpoint, type Job } from '../../core/job.ts';
import { BLOCK, Cell, CellBlocks } from '../../scene/tiles/cell-blocks.ts';
import { isLarge } from '../../scene/tiles/object-index.ts';
import { ObjectPlacer } from '../../scene/tiles/object-placer.ts';
import { cellOf } from '../../scene/tiles/objects.ts';
import type { ObjectLayer, TileMapScene } from '../../scene/tiles/tile-map.ts';

/** A layer with this many objects is simplified when it is seen from afar. */
export const CROWD = 16_384;
/** A shape that is too small for its outline is a dot of this width in pixels, and this opacity. */
export const DOT = { pixels: 1.5, alpha: 0.7 } as const;
/** An overview takes over when its texels are narrower than this on the screen. */
export const TEXEL_PIXELS = 2.5;

const MOST_TEXELS_AN_OBJECT = 16;
const OBJECTS_BETWEEN_CHECKPOINTS = 2 ** 17;
const FARTHEST = 2 ** 30;

/** Both are premultiplied, with red in the low byte. */
function over(above: number, share: number, below: number): number {
  const left = 1 - ((above >>> 24) * share) / 255;
  let sum = 0;
  for (let shift = 0; shift < 32; shift += 8) {
    const value = ((above >>> shift) & 255) * share + ((below >>> shift) & 255) * left;
    sum |= Math.min(255, Math.round(value)) << shift;
  }
  return sum;
}

/**
 * Cells of the layer's grain, which hold colours. Large objects are left out, to be drawn as they
 * are. Undefined if the objects are too scattered. `means` is each tile's colour, by its number.
 */
export async function spreadObjects(
  scene: TileMapScene,
  layer: ObjectLayer,
  means: Uint32Array,
  job: Job,
): Promise<CellBlocks | undefined> {
  const { rows, grain } = layer.index;
  const placer = new ObjectPlacer(scene);
  const { box } = placer;
  const [red, green, blue, alpha] = layer.shapeColour;
  const dot = [red, green, blue, 1].map((value) => 255 * value * alpha * DOT.alpha);
  const [shapeColour] = new Uint32Array(Uint8ClampedArray.from(dot).buffer);
  const leastShape = (grain * DOT.pixels) / TEXEL_PIXELS;
  const [cells, texel] = [new CellBlocks(), new Uint32Array(1)];

  for (let rank = 0; rank < rows.length; rank++) {
    if (rank % OBJECTS_BETWEEN_CHECKPOINTS === 0)
      await checkpoint(job, 'Making an overview', rank / rows.length);
    const form = placer.place(layer, rows[rank]);
    if (isLarge(box, form, grain)) continue;
    const isTile = form.kind === 'tile';
    const width = Math.max(box.width, isTile ? 0 : leastShape) / grain;
    const height = Math.max(box.height, isTile ? 0 : leastShape) / grain;
    const columns = Math.max(1, Math.round(width));
    const lines = Math.max(1, Math.round(height));
    const left = Math.round((box.x + box.width / 2) / grain - columns / 2);
    const top = Math.round((box.y + box.height / 2) / grain - lines / 2);
    const isTooScattered = cells.blockCount * BLOCK * BLOCK > MOST_TEXELS_AN_OBJECT * rows.length;
    if (isTooScattered || Math.max(Math.abs(left), Math.abs(top)) > FARTHEST) return undefined;
    const colour = isTile ? means[cellOf(layer.objects, rows[rank]) & Cell.NUMBER] : shapeColour;
    const share = form.opacity * Math.min(1, (width * height) / (columns * lines));
    for (let y = top; y < top + lines; y++) {
      for (let x = left; x < left + columns; x++) {
        texel[0] = over(colour, share, cells.at(x, y));
        cells.setRow(x, y, texel, 0, 1);
      }
    }
  }
  return cells;
}

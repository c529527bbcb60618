// What the last draft showed to be hidden, so that the next spends its budget on what is seen.
import { asKind } from '../../core/camera.ts';
import { clamp } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import type { Frame } from '../../gpu/frame.ts';
import type { Sight } from '../../scene/detail/sight.ts';
import { TILE, type TileCover } from './tile-cover.ts';

const MOST_SAMPLES_A_SIDE = 6;
/** What starts this near the depth at which a tile was finished gets little of its light. */
const DEPTH_MARGIN = 1.01;

export class Occluders {
  private depths = new Float32Array();
  private columns = 0;
  private rows = 0;
  private near = 0;
  private awaited?: TileCover;

  /** Once a draft has been recorded. */
  expect(tiles: TileCover, { cameras }: View): void {
    this.awaited = tiles;
    this.near = asKind('perspective', cameras[0]).near;
  }

  /** Before anything else is drawn, which would overwrite the tiles. */
  collect(frame: Frame): void {
    if (!this.awaited) return;
    const { columns, rows, depths } = this.awaited;
    frame.waitForPasses();
    if (this.depths.length !== depths.length) this.depths = new Float32Array(depths.length);
    this.depths.set(depths);
    this.columns = columns;
    this.rows = rows;
    this.awaited = undefined;
  }

  /** `sight` is that draft's. What it did not look at counts as seen. */
  shareSeen(sight: Sight, bounds: Float32Array, node: number): number {
    const { depths, columns, rows } = this;
    if (columns === 0 || !sight.sees(bounds, node, sight.whole, undefined, 0.2)) return 1;
    const { box } = sight;
    const left = clamp(box[0] / TILE, 0, columns - 0.5);
    const top = clamp(box[1] / TILE, 0, rows - 0.5);
    const width = clamp(box[2] / TILE, 0, columns - 0.5) - left;
    const height = clamp(box[3] / TILE, 0, rows - 0.5) - top;
    const across = Math.min(Math.ceil(width + 0.5), MOST_SAMPLES_A_SIDE);
    const down = Math.min(Math.ceil(height + 0.5), MOST_SAMPLES_A_SIDE);
    const own = this.near / (DEPTH_MARGIN * sight.near);
    let seen = 0;
    for (let y = 0.5; y < down; y++) {
      const row = ((top + (height * y) / down) | 0) * columns;
      for (let x = 0.5; x < across; x++)
        seen += +(depths[row + ((left + (width * x) / across) | 0)] < own);
    }
    return seen / (across * down);
  }
}

// Which tiles of the picture are finished: no light passes them, so nothing behind them can show.
import type { Size } from '../../core/geometry.ts';
import type { Scope } from '../../core/scope.ts';
import { ARRAY_USAGE, asArray, type ShaderArray } from '../../gpu/arrays.ts';
import { createMappedBuffer } from '../../gpu/buffer.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import type { Cover } from '../../scene/detail/sight.ts';

/** In pixels, as in splats/bins.glsl. */
export const TILE = 4;

export class TileCover implements Cover {
  readonly columns: number;
  readonly rows: number;
  /** splats/tiles.glsl writes this: for each tile, near / z at which it was finished, or 0. */
  readonly finished: ShaderArray;
  readonly depths: Float32Array;
  /** A summed-area table of the others, so that a box of any size takes four reads. */
  readonly open: ShaderArray;
  private readonly sums: Uint32Array;

  constructor(
    gpu: Gpu,
    scope: Scope,
    { width, height }: Size,
    private readonly views: number,
  ) {
    const columns = (this.columns = Math.ceil(width / TILE));
    const rows = (this.rows = Math.ceil(height / TILE));
    const create = (label: string, words: number): [ShaderArray, ArrayBuffer] => {
      const description = { label, size: 4 * words * views, usage: ARRAY_USAGE };
      const buffer = createMappedBuffer(gpu, scope, description, 'readback');
      return [asArray(gpu, scope, label, buffer, 1), buffer.contents];
    };
    const [finished, depths] = create('finished tiles', columns * rows);
    const [open, sums] = create('open tiles', (columns + 1) * (rows + 1));
    this.finished = finished;
    this.depths = new Float32Array(depths);
    this.open = open;
    this.sums = new Uint32Array(sums).fill(0);
  }

  /** Once the device has drawn a slice. */
  measure(): void {
    const { columns, rows, depths, sums } = this;
    for (let view = 0, tile = 0; view < this.views; view++) {
      for (let row = 1; row <= rows; row++) {
        let at = (view * (rows + 1) + row) * (columns + 1) + 1;
        for (let sum = 0, end = tile + columns; tile < end; tile++, at++)
          sums[at] = (sum += +(depths[tile] === 0)) + sums[at - columns - 1];
      }
    }
  }

  shareOpen(view: number, left: number, top: number, right: number, bottom: number): number {
    const { sums, rows } = this;
    const stride = this.columns + 1;
    const above = (view * (rows + 1) + (top >> 2)) * stride;
    const below = (view * (rows + 1) + (bottom >> 2) + 1) * stride;
    const first = left >> 2;
    const end = (right >> 2) + 1;
    const open = sums[below + end] + sums[above + first] - sums[above + end] - sums[below + first];
    return (open * stride) / ((below - above) * (end - first));
  }
}

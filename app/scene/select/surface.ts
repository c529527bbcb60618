// How deep the eye sees into a part of the picture, on a coarse grid.
import { clamp, type Rectangle } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { frontToBack } from './front-to-back.ts';
import type { Projector, Sight } from './projector.ts';
import type { Shown } from './runs.ts';

/** What gets less of the light than this counts as covered. */
export const LEAST_LIGHT = 0.2;
const MOST_CELLS = 30_000;
/** Covers the steps of the sort. */
const DEPTH_SLACK = 0.004;

/** Whether a centre is before this depth, or within its own size of it. */
export const reaches = (projector: Projector, index: number, depth: number): boolean =>
  projector.z <=
  depth + DEPTH_SLACK * (projector.z - projector.sight.camera.near) + 2 * projector.sizeOf(index);

export class Surface {
  private readonly area: Rectangle;
  /** In pixels. */
  private readonly cell: number;
  private readonly columns: number;
  private readonly rows: number;
  private readonly light: Float32Array;
  /** Where each cell's light ran out. */
  private readonly depths: Float32Array;
  private openCells: number;

  private constructor({ x, y, width, height }: Rectangle) {
    const cell = (this.cell = Math.max(1.5, Math.sqrt((width * height) / MOST_CELLS)));
    this.columns = Math.ceil(width / cell) + 2;
    this.rows = Math.ceil(height / cell) + 2;
    this.area = { x: x - cell, y: y - cell, width: cell * this.columns, height: cell * this.rows };
    this.openCells = this.columns * this.rows;
    this.light = new Float32Array(this.openCells).fill(1);
    this.depths = new Float32Array(this.openCells).fill(Infinity);
  }

  static async of(
    all: readonly Shown[],
    sight: Sight,
    area: Rectangle,
    job: Job,
  ): Promise<Surface> {
    const surface = new Surface(area);
    await frontToBack(all, sight, surface.area, job, (projector, index) => {
      surface.cover(projector, index);
      return surface.openCells > 0;
    });
    surface.deepen();
    return surface;
  }

  /** Whether a centre in the area is in sight, or within its own size of what is. */
  shows(projector: Projector, index: number): boolean {
    const row = Math.round(this.rowAt(projector.y));
    const deepest = this.depths[row * this.columns + Math.round(this.columnAt(projector.x))];
    return reaches(projector, index, deepest);
  }

  /**
   * Footprints are blurred into the next cell, so each takes the third deepest of the nine round it:
   * that is a whole row's on a slope, and no pinhole's.
   */
  private deepen(): void {
    const { depths, columns, rows } = this;
    const own = depths.slice();
    for (let row = 1; row < rows - 1; row++)
      for (let at = row * columns + 1; at < (row + 1) * columns - 1; at++) {
        let [first, second, third] = [0, 0, 0];
        for (let k = 0; k < 9; k++) {
          const depth = own[at + (Math.floor(k / 3) - 1) * columns + (k % 3) - 1];
          third = Math.max(third, Math.min(second, depth));
          second = Math.max(second, Math.min(first, depth));
          first = Math.max(first, depth);
        }
        depths[at] = third;
      }
  }

  /** Whole at the cells' middles. */
  private columnAt(x: number): number {
    return (x - this.area.x) / this.cell - 0.5;
  }

  private rowAt(y: number): number {
    return (y - this.area.y) / this.cell - 0.5;
  }

  /** Most of a scan is behind something, and is dropped here for a few reads. */
  private isCovered({ x, y }: Projector, reach: number): boolean {
    const { light, columns, rows } = this;
    const left = Math.max(0, Math.ceil(this.columnAt(x - reach)));
    const right = Math.min(columns - 1, Math.floor(this.columnAt(x + reach)));
    const bottom = Math.min(rows - 1, Math.floor(this.rowAt(y + reach)));
    for (let row = Math.max(0, Math.ceil(this.rowAt(y - reach))); row <= bottom; row++)
      for (let column = left; column <= right; column++)
        if (light[row * columns + column] > 0) return false;
    return true;
  }

  private cover(projector: Projector, index: number): void {
    const { light, depths, columns, rows, cell, area } = this;
    if (this.isCovered(projector, projector.reachOf(index) + cell)) return;
    if (!projector.shown.isDrawn(index)) return;
    projector.spread(index, 0.25 * cell * cell);
    const { x, y, across, down } = projector;
    const left = clamp(Math.ceil(this.columnAt(x - across)), 0, columns);
    const right = Math.min(columns - 1, Math.floor(this.columnAt(x + across)));
    const bottom = Math.min(rows - 1, Math.floor(this.rowAt(y + down)));
    for (let row = clamp(Math.ceil(this.rowAt(y - down)), 0, rows); row <= bottom; row++) {
      const atY = area.y + cell * (row + 0.5);
      for (let column = left; column <= right; column++) {
        const at = row * columns + column;
        if (light[at] === 0) continue;
        const atX = area.x + cell * (column + 0.5);
        light[at] *= 1 - projector.alphaAt(atX, atY);
        if (light[at] >= LEAST_LIGHT) continue;
        light[at] = 0;
        // At a glancing angle, a floor is covered by splats of its own that lie a little nearer.
        depths[at] = Math.max(projector.z, projector.depthAt(atX, atY)) + projector.sizeOf(index);
        this.openCells--;
      }
    }
  }
}

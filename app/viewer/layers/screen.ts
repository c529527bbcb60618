// Where each layer of a comparison lies in the window, and which part of it is in sight.
import { clamp, contains, fitInside, type Rectangle } from '../../core/geometry.ts';
import { WHOLE, type Zoom } from '../../render/layers/comparer.ts';
import { cellsOf, comparisonSize, overlays, type Cell } from '../../render/layers/comparison.ts';
import { inverse, mapPoint } from '../../scene/homography.ts';
import type { Workspace } from '../workspace.ts';
import type { Pane, Shown, Spot } from './source.ts';

const ZOOM_A_STEP = 1.3;
/** The least of a layer that can fill its cell. */
const LEAST_PIXELS = 32;

export class LayerScreen {
  zoom: Zoom = WHOLE;

  constructor(private readonly workspace: Workspace) {}

  /** In the viewport's pixels. */
  cells({ comparison, sources }: Shown, seconds: number): Cell[] {
    const { viewport } = this.workspace;
    const { size, layers } = sources.targets[0];
    const whole = comparisonSize(comparison.compare, layers, size);
    const place = fitInside(whole, viewport, 1);
    const scale = place.width / whole.width;
    return cellsOf(comparison, layers, size, seconds).map((cell) => ({
      ...cell,
      x: place.x - viewport.x + cell.x * scale,
      y: place.y + cell.y * scale,
      width: cell.width * scale,
      height: cell.height * scale,
    }));
  }

  /** One for each layer that a cell shows: two, where they lie over each other. */
  panesIn({ comparison, sources }: Shown, cell: Cell): Pane[] {
    const { workspace, zoom } = this;
    const { compare, pair, acrossModes } = comparison;
    const { width, height } = sources.targets[0].size;
    const [left, top] = workspace.inPoints([cell.x, cell.y]);
    const area = {
      x: left,
      y: top,
      width: cell.width / workspace.scale,
      height: cell.height / workspace.scale,
    };
    const place = (x: number, y: number) =>
      [
        left + ((x / width - zoom[0]) / zoom[2]) * area.width,
        top + ((y / height - zoom[1]) / zoom[2]) * area.height,
      ] as const;
    if (!overlays(compare) || acrossModes) return [{ layer: cell.layer, area, place }];
    const toFirst = sources.toSecond && inverse(sources.toSecond);
    return [
      { layer: pair[0], area, place },
      {
        layer: pair[1],
        area,
        place: (x, y) => (toFirst ? place(...mapPoint(toFirst, x, y)) : place(x, y)),
      },
    ];
  }

  /** The pixel at a place in the viewport. Where layers lie over each other, it is the first's. */
  spotAt(shown: Shown, x: number, y: number): Spot | undefined {
    const cell = this.cells(shown, 0).find((each) => contains(each, x, y));
    if (!cell) return undefined;
    const { width, height } = shown.sources.targets[0].size;
    const [across, down] = this.sharesAt(cell, x, y).map(
      (share, k) => this.zoom[k] + share * this.zoom[2],
    );
    return {
      layer: cell.layer,
      at: [Math.floor(across * width) + 0.5, Math.floor(down * height) + 0.5],
    };
  }

  /** About the pointer, in every cell alike. */
  zoomBy(shown: Shown, steps: number): void {
    const { x, y } = this.workspace.gestures;
    const cell = this.cells(shown, 0).find((each) => contains(each, x, y));
    const { width, height } = shown.sources.targets[0].size;
    const side = Math.min(
      Math.max(this.zoom[2] / ZOOM_A_STEP ** steps, LEAST_PIXELS / Math.min(width, height)),
      1,
    );
    const shares = cell ? this.sharesAt(cell, x, y) : [0.5, 0.5];
    this.moveTo(
      shares.map((share, k) => this.zoom[k] + share * (this.zoom[2] - side)),
      side,
    );
  }

  panBy(shown: Shown, across: number, down: number): void {
    const [{ width, height }] = this.cells(shown, 0);
    const [x, y, side] = this.zoom;
    this.moveTo([x - (side * across) / width, y - (side * down) / height], side);
  }

  private moveTo([x, y]: number[], side: number): void {
    this.zoom = [clamp(x, 0, 1 - side), clamp(y, 0, 1 - side), side];
  }

  private sharesAt(cell: Rectangle, x: number, y: number): number[] {
    return [(x - cell.x) / cell.width, (y - cell.y) / cell.height];
  }
}

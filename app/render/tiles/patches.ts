// Shapes, text and the grid are painted by the host, and yet keep their place among the layers.
// Each stretch of them with no picture in between is one patch of a sheet, just large enough for
// what is in view, and is drawn as a sprite in its turn.
import type { Rectangle, Size } from '../../core/geometry.ts';
import type { View } from '../../core/view.ts';
import { isShown } from '../../scene/tiles/layer-choice.ts';
import type { TileMapScene } from '../../scene/tiles/tile-map.ts';
import type { Context2d } from '../overlay/canvas.ts';
import { paintGrid } from './grid-lines.ts';
import { blendOf, SHEET, type LayerRun } from './runs.ts';
import { ShapePainter } from './shapes.ts';
import type { Screen, SpriteList } from './sprite-list.ts';

const MOST_SHEET_PIXELS = 2 ** 25;
const PIXELS: Screen = {
  x: 0,
  y: 0,
  scaleX: 1,
  scaleY: 1,
  visible: { x: 0, y: 0, width: 0, height: 0 },
};

interface Patch {
  /** In the picture, for an eye in the middle. `right` and `bottom` are just past it. */
  left: number;
  top: number;
  right: number;
  bottom: number;
  readonly onSheet: Rectangle;
  /** The end of its share of `painted`. */
  end: number;
}

export class Patches {
  /** What this frame's patches take of the sheet. */
  readonly size = { width: 0, height: 0 };

  private readonly painter: ShapePainter;
  /** Both are kept from frame to frame, and may be longer than their counts. */
  private readonly patches: Patch[] = [];
  private readonly painted: LayerRun[] = [];
  private count = 0;
  private readonly corners = new Float64Array(8);

  constructor(
    scene: TileMapScene,
    private readonly runs: readonly LayerRun[],
    private readonly mostSide: number,
  ) {
    this.painter = new ShapePainter(scene);
  }

  /** Once the pictures' runs are known. Adds a sprite for each patch to the run at its top. */
  plan(view: View, size: Size, widestEye: number, list: SpriteList): void {
    this.divide(view, size, widestEye, true);
    const { width, height } = this.size;
    // Dozens of layers of shapes that fill the picture, with tiles between each and the next.
    if (height > Math.min(this.mostSide, MOST_SHEET_PIXELS / width))
      this.divide(view, size, widestEye, false);

    const { corners } = this;
    for (let i = 0; i < this.count; i++) {
      const { left, top, right, bottom, onSheet, end } = this.patches[i];
      for (let corner = 0; corner < 4; corner++) {
        corners[2 * corner] = corner & 1 ? right : left;
        corners[2 * corner + 1] = corner & 2 ? bottom : top;
      }
      this.painted[end - 1].first = list.count;
      this.painted[end - 1].count = 1;
      list.add(corners, PIXELS, onSheet);
    }
  }

  paint(context: Context2d): void {
    for (let i = 0, next = 0; i < this.count; i++) {
      const { left, top, onSheet, end } = this.patches[i];
      context.save();
      context.beginPath();
      context.rect(onSheet.x, onSheet.y, onSheet.width, onSheet.height);
      context.clip();
      for (; next < end; next++) {
        const run = this.painted[next];
        if (run.layer.type === 'tiles')
          paintGrid(context, run.layer.grid, run.screen, onSheet.x - left, onSheet.y - top);
        else this.painter.paint(context, run, onSheet.x - left, onSheet.y - top);
      }
      context.restore();
    }
  }

  private divide(view: View, size: Size, widestEye: number, keepsOrder: boolean): void {
    const { painter, painted, patches } = this;
    let needsGrid = view.showGrid;
    let isOpen = false;
    let end = (this.count = 0);
    for (const run of this.runs) {
      if (run.texture !== SHEET) {
        if (run.count > 0 && keepsOrder) isOpen = false;
        continue;
      }
      const isGrid = run.role === 'grid';
      if (view.mode === 'depth' || (isGrid && !needsGrid) || !isShown(run.layer, view)) continue;
      if (isGrid) needsGrid = false;
      else painter.measure(run);
      const margin = Math.min(Math.ceil(widestEye * Math.abs(run.nearness)), size.width);
      const room = Math.min(margin, Math.floor((this.mostSide - size.width) / 2));
      const { extent } = painter;
      const left = Math.max(isGrid ? -Infinity : Math.floor(extent.left), -room);
      const top = Math.max(isGrid ? 0 : Math.floor(extent.top), 0);
      const right = Math.min(isGrid ? Infinity : Math.ceil(extent.right), size.width + room);
      const bottom = Math.min(isGrid ? Infinity : Math.ceil(extent.bottom), size.height);
      if (left >= right || top >= bottom) continue;

      if (!isOpen || (keepsOrder && !drawAlike(painted[end - 1], run, widestEye))) {
        const patch = (patches[this.count++] ??= newPatch());
        patch.left = patch.top = Infinity;
        patch.right = patch.bottom = -Infinity;
      }
      isOpen = true;
      painted[end++] = run;
      const patch = patches[this.count - 1];
      patch.left = Math.min(patch.left, left);
      patch.top = Math.min(patch.top, top);
      patch.right = Math.max(patch.right, right);
      patch.bottom = Math.max(patch.bottom, bottom);
      patch.end = end;
    }
    this.pack(size.width);
  }

  /** On shelves, in their order. */
  private pack(leastWidth: number): void {
    const { size, patches } = this;
    size.width = leastWidth;
    size.height = 0;
    for (let i = 0; i < this.count; i++)
      size.width = Math.max(size.width, patches[i].right - patches[i].left);
    for (let i = 0, x = 0, y = 0; i < this.count; i++) {
      const { left, top, right, bottom, onSheet } = patches[i];
      if (x + right - left > size.width) {
        x = 0;
        y = size.height;
      }
      onSheet.x = x;
      onSheet.y = y;
      x += onSheet.width = right - left;
      onSheet.height = bottom - top;
      size.height = Math.max(size.height, y + onSheet.height);
    }
  }
}

const newPatch = (): Patch => ({
  ...{ left: 0, top: 0, right: 0, bottom: 0, end: 0 },
  onSheet: { x: 0, y: 0, width: 0, height: 0 },
});

const drawAlike = (a: LayerRun, b: LayerRun, widestEye: number): boolean =>
  blendOf(a) === 'normal' &&
  blendOf(b) === 'normal' &&
  (widestEye === 0 || a.nearness === b.nearness);

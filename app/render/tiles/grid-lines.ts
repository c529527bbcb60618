import type { Grid } from '../../scene/tiles/grid.ts';
import type { Context2d } from '../overlay/canvas.ts';
import type { Screen } from './sprite-list.ts';

const LEAST_CELL_PIXELS = 6;
const range = { left: 0, top: 0, right: 0, bottom: 0 };

/** `shiftX` and `shiftY` are where the picture's top left is on the canvas. */
export function paintGrid(
  context: Context2d,
  grid: Grid,
  screen: Screen,
  shiftX: number,
  shiftY: number,
): void {
  const { scaleX, scaleY, visible } = screen;
  if (Math.sqrt(grid.cellArea * scaleX * scaleY) < LEAST_CELL_PIXELS) return;
  grid.cellsNear(visible, grid.width + grid.height, range);
  // A steep skew makes cells too thin to see, however large their area.
  const pixels = visible.width * scaleX * visible.height * scaleY;
  if ((range.right - range.left) * (range.bottom - range.top) > pixels) return;
  context.setTransform(1, 0, 0, 1, shiftX, shiftY);
  context.globalAlpha = 1;
  context.lineWidth = 1;
  context.strokeStyle = 'rgba(0,0,0,0.45)';
  const { outline } = grid;
  for (let y = range.top; y <= range.bottom; y++) {
    context.beginPath();
    for (let x = range.left; x <= range.right; x++) {
      const left = grid.anchorX(x, y) - screen.x;
      const top = grid.anchorY(x, y) - screen.y;
      // Half of each outline: the neighbours draw the rest.
      for (let i = 0; i <= outline.length / 2; i++)
        context[i ? 'lineTo' : 'moveTo'](
          (left + outline[i][0]) * scaleX,
          (top + outline[i][1]) * scaleY,
        );
    }
    context.stroke();
  }
}

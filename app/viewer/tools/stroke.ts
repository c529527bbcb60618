// A rectangle, a lasso or a brush's stroke, while it is being drawn on the picture.
import { enclose, isEmpty, type Rectangle } from '../../core/geometry.ts';
import { createContext } from '../../render/overlay/canvas.ts';
import type { Stencil } from '../../scene/select/stencil.ts';
import { COLOURS, line, type Point, type Shape } from '../../ui/shapes.ts';
import { paintShapes } from '../paint.ts';
import { edged } from './handles/screen.ts';

export type StrokeShape = 'Rectangle' | 'Lasso' | 'Brush';

/** In the window's points. */
export class Stroke {
  private readonly points: Point[];

  constructor(
    private readonly shape: StrokeShape,
    private readonly brushSize: number,
    start: Point,
  ) {
    // A line of no length is not painted, and a click of the brush is a dab.
    this.points = [start, [start[0] + 0.01, start[1]]];
  }

  moveTo(point: Point): void {
    this.points.push(point);
  }

  shapes(): Shape[] {
    const tint = `${COLOURS.highlight}50`;
    if (this.shape === 'Brush') return [line(this.points, tint, this.brushSize)];
    return [
      line(this.outline, 'transparent', 1, tint),
      ...edged(this.outline, COLOURS.highlight, 1),
    ];
  }

  /** The pixels of the picture that it covers. It is painted as it was shown. */
  stencil(viewport: Rectangle, scale: number): Pick<Stencil, 'area' | 'covers'> | undefined {
    const isBrush = this.shape === 'Brush';
    const reach = isBrush ? (scale * this.brushSize) / 2 : 0;
    const all = enclose(
      this.outline.map(([x, y]) => ({
        x: scale * x - viewport.x - reach,
        y: scale * y - reach,
        width: 2 * reach,
        height: 2 * reach,
      })),
    );
    const [x, y] = [Math.max(all.x, 0), Math.max(all.y, 0)];
    const width = Math.max(0, Math.min(all.x + all.width, viewport.width) - x);
    const height = Math.max(0, Math.min(all.y + all.height, viewport.height) - y);
    const area = { x, y, width, height };
    if (isEmpty(area)) return undefined;
    const context = createContext(area);
    context.setTransform(scale, 0, 0, scale, -viewport.x - x, -y);
    paintShapes(context, [
      isBrush
        ? line(this.points, '#fff', this.brushSize)
        : line(this.outline, 'transparent', 1, '#fff'),
    ]);
    const pixels = context.canvas.data();
    const covers = new Uint8Array(width * height);
    for (let i = 0; i < covers.length; i++) covers[i] = pixels[4 * i + 3] >> 7;
    return { area, covers };
  }

  private get outline(): Point[] {
    const { points } = this;
    const [first, last] = [points[0], points.at(-1)!];
    return this.shape === 'Rectangle'
      ? [first, [last[0], first[1]], last, [first[0], last[1]], first]
      : [...points, first];
  }
}

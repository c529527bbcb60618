import { cssColour, type Rgba } from '../../core/colour.ts';
import type { Rectangle } from '../../core/geometry.ts';
import type { Vec2 } from '../../reference/contribution.ts';
import { SANS, type Context2d } from '../../render/overlay/canvas.ts';
import { faded, PALETTE } from './palette.ts';

export interface LineStyle {
  /** In points. */
  readonly width?: number;
  readonly isDashed?: boolean;
  readonly isClosed?: boolean;
}

/** The column and row of the pixel at a place on a panel, in the whole picture. */
export const pixelOf = ({ x, y, width, height }: Rectangle, place: readonly number[]) =>
  [x + Math.floor(place[0] * width), y + Math.floor(place[1] * height)] as const;

/** Paints guides and labels over a panel. Places run from 0, 0 at its top left to 1, 1. */
export class Pen {
  constructor(
    private readonly context: Context2d,
    private readonly area: Rectangle,
    private readonly point: number,
  ) {}

  line(places: readonly Vec2[], colour: Rgba, style: LineStyle = {}): void {
    const { context, point } = this;
    context.beginPath();
    for (const place of places) context.lineTo(...this.pixels(place));
    if (style.isClosed) context.closePath();
    context.setLineDash(style.isDashed ? [4 * point, 4 * point] : []);
    this.stroke(colour, style.width ?? 1);
    context.setLineDash([]);
  }

  /** Hollow, so that the pixel in its middle stays as the GPU drew it. */
  ring(place: Vec2): void {
    const { context, point } = this;
    const [x, y] = pixelOf(this.area, place);
    context.beginPath();
    context.arc(x + 0.5, y + 0.5, 6 * point, 0, 2 * Math.PI);
    this.stroke(PALETTE.page, 3.5);
    this.stroke(PALETTE.text, 1.5);
  }

  /** With a dark rim, so that it can be read over any drawing. */
  label(
    text: string,
    place: Vec2,
    colour = PALETTE.muted,
    align: Context2d['textAlign'] = 'center',
  ) {
    const { context, point } = this;
    context.font = `${11 * point}px ${SANS}`;
    context.textAlign = align;
    context.textBaseline = 'middle';
    context.lineWidth = 3 * point;
    context.strokeStyle = cssColour(faded(PALETTE.card, 0.85));
    context.strokeText(text, ...this.pixels(place));
    context.fillStyle = cssColour(colour);
    context.fillText(text, ...this.pixels(place));
  }

  private stroke(colour: Rgba, width: number): void {
    this.context.strokeStyle = cssColour(colour);
    this.context.lineWidth = width * this.point;
    this.context.stroke();
  }

  private pixels([across, down]: Vec2): [number, number] {
    const { x, y, width, height } = this.area;
    return [x + across * width, y + down * height];
  }
}

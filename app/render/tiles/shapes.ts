// Paints a layer's shapes and text. Lines keep their width on the screen at any zoom, as in Tiled.
import { cssColour } from '../../core/colour.ts';
import type { Rectangle } from '../../core/geometry.ts';
import { wrapText } from '../../core/text.ts';
import type { Point } from '../../scene/tiles/grid.ts';
import { ObjectFinder } from '../../scene/tiles/object-index.ts';
import { overflowOf } from '../../scene/tiles/object-placer.ts';
import type { Form, TextStyle } from '../../scene/tiles/objects.ts';
import { PIN, pinShare } from '../../scene/tiles/pin.ts';
import type { TileMapScene } from '../../scene/tiles/tile-map.ts';
import { SANS, SANS_BOLD, type Context2d } from '../overlay/canvas.ts';
import { CROWD, DOT } from './crowd.ts';
import { showsOverview, type LayerRun } from './runs.ts';
import type { Screen } from './sprite-list.ts';

/** Tiled's share of a shape's colour that fills it. */
const FILL_ALPHA = 0.2;
/** In pixels: how far a line reaches from its place, and how far a point's pin does. */
const LINE_REACH = 3;
const PIN_REACH = PIN.height + PIN.radius + LINE_REACH;
/** A shape is a dot if it is smaller than the first, or in a crowd that is closer than the second. */
const LEAST_SHAPE_PIXELS = 3;
const LEAST_CROWD_PIXELS = 16;

function paintText(
  context: Context2d,
  { width, height }: Rectangle,
  style: TextStyle,
  align: Point,
): void {
  const { pixelSize } = style;
  const family = style.family.replace(/[^\p{L}\p{N} -]/gu, '');
  const own = family && family !== 'sans-serif' ? `"${family}",` : '';
  context.font = `${style.italic ? 'italic ' : ''}${style.bold && own ? 'bold ' : ''}${pixelSize}px ${own}${style.bold ? SANS_BOLD : SANS}`;
  const widthOf = (text: string): number => context.measureText(text).width;
  const lines = wrapText(style.text, style.wrap ? width : Infinity, widthOf);
  const lineHeight = 1.2 * pixelSize;
  lines.forEach((line, index) => {
    const x = (width - widthOf(line)) * align[0];
    const baseline =
      (height - lines.length * lineHeight) * align[1] + index * lineHeight + 0.95 * pixelSize;
    context.fillText(line, x, baseline);
    if (style.underline)
      context.fillRect(x, baseline + 0.1 * pixelSize, widthOf(line), pixelSize / 14);
    if (style.strikeout)
      context.fillRect(x, baseline - 0.3 * pixelSize, widthOf(line), pixelSize / 14);
  });
}

/** `pin` is the length, in the shape's own units, of what would be a pixel of a full-size pin. */
function trace(context: Context2d, { kind, points = [] }: Form, own: Rectangle, pin: number): void {
  const { x, y, width, height } = own;
  const radiusX = Math.abs(width) / 2;
  const radiusY = Math.abs(height) / 2;
  context.beginPath();
  if (kind === 'rectangle' || kind === 'missing') context.rect(x, y, width, height);
  else if (kind === 'capsule') context.roundRect(x, y, width, height, Math.min(radiusX, radiusY));
  else if (kind === 'ellipse')
    context.ellipse(x + width / 2, y + height / 2, radiusX, radiusY, 0, 0, 2 * Math.PI);
  else if (kind === 'point') {
    context.moveTo(0, 0);
    context.arc(0, -PIN.height * pin, PIN.radius * pin, (5 * Math.PI) / 6, Math.PI / 6);
  } else for (let i = 0; i < points.length; i += 2) context.lineTo(points[i], points[i + 1]);
  if (kind !== 'polyline') context.closePath();
  if (kind !== 'missing') return;
  for (let side = 0; side < 2; side++) {
    context.moveTo(x + side * width, y);
    context.lineTo(x + (1 - side) * width, y + height);
  }
}

export class ShapePainter {
  /** Of the shapes that were last measured, in the picture's pixels. Inside out if there were none. */
  readonly extent = { left: 0, top: 0, right: 0, bottom: 0 };

  private readonly finder: ObjectFinder;
  private readonly wanted = { kinds: 'shapes' as const, onlyLarge: false };
  private readonly region = { x: 0, y: 0, width: 0, height: 0 };
  /** These describe the layer in hand, so that its visitors need no closure. */
  private screen!: Screen;
  private context!: Context2d;
  private colour = '';
  private opacity = 1;
  private isCrowded = false;
  private shiftX = 0;
  private shiftY = 0;
  /** The opacity that the canvas is set up to paint dots with, if it is. */
  private dotOpacity?: number;

  constructor(scene: TileMapScene) {
    this.finder = new ObjectFinder(scene);
  }

  measure(run: LayerRun): void {
    const { extent } = this;
    extent.left = extent.top = Infinity;
    extent.right = extent.bottom = -Infinity;
    this.visit(run, this.takeIn);
  }

  /** `shiftX` and `shiftY` are where the picture's top left is on the canvas. */
  paint(context: Context2d, run: LayerRun, shiftX: number, shiftY: number): void {
    const { layer, screen } = run;
    if (layer.type !== 'objects') return;
    const { rows, grain } = layer.index;
    const spacing = grain * Math.sqrt(screen.scaleX * screen.scaleY);
    this.isCrowded = rows.length >= CROWD && spacing < LEAST_CROWD_PIXELS;
    this.context = context;
    this.colour = cssColour(layer.shapeColour);
    this.opacity = layer.colour[3];
    this.shiftX = shiftX;
    this.shiftY = shiftY;
    this.dotOpacity = undefined;
    context.lineJoin = 'round';
    this.visit(run, this.paintShape);
  }

  private visit(run: LayerRun, visit: (row: number, form: Form) => void): void {
    const { region, wanted } = this;
    const { visible, scaleX, scaleY } = (this.screen = run.screen);
    region.x = visible.x - PIN_REACH / scaleX;
    region.y = visible.y - PIN_REACH / scaleY;
    region.width = visible.width + (2 * PIN_REACH) / scaleX;
    region.height = visible.height + (2 * PIN_REACH) / scaleY;
    wanted.onlyLarge = showsOverview(run);
    if (run.layer.type === 'objects') this.finder.find(run.layer, region, wanted, visit);
  }

  private readonly takeIn = (_: number, form: Form): void => {
    const { extent } = this;
    const { x, y, scaleX, scaleY } = this.screen;
    const { box } = this.finder;
    const overflow = overflowOf(form);
    const reach = form.kind === 'point' ? PIN_REACH : LINE_REACH;
    extent.left = Math.min(extent.left, (box.x - overflow - x) * scaleX - reach);
    extent.top = Math.min(extent.top, (box.y - overflow - y) * scaleY - reach);
    extent.right = Math.max(extent.right, (box.x + box.width + overflow - x) * scaleX + reach);
    extent.bottom = Math.max(extent.bottom, (box.y + box.height + overflow - y) * scaleY + reach);
  };

  private readonly paintShape = (_: number, form: Form): void => {
    const { context, finder } = this;
    const { x, y, scaleX, scaleY } = this.screen;
    const opacity = this.opacity * form.opacity;
    const pin = pinShare(Math.sqrt(scaleX * scaleY));
    const pixels = Math.max(finder.box.width * scaleX, finder.box.height * scaleY);
    const size = form.kind === 'point' ? 2 * PIN.radius * pin : pixels + overflowOf(form) * scaleX;
    const isInCrowd = this.isCrowded && (form.kind === 'point' || size < LEAST_CROWD_PIXELS);
    if (size < LEAST_SHAPE_PIXELS || isInCrowd) return this.paintDot(opacity);

    // Skia works in floats, so the camera's place is taken off here, in doubles.
    const pose = finder.transform;
    context.setTransform(
      pose[0] * scaleX,
      pose[1] * scaleY,
      pose[2] * scaleX,
      pose[3] * scaleY,
      (pose[4] - x) * scaleX + this.shiftX,
      (pose[5] - y) * scaleY + this.shiftY,
    );
    this.dotOpacity = undefined;
    context.globalAlpha = opacity;
    const colour = form.kind === 'missing' ? '#ff0000' : this.colour;
    context.fillStyle = form.text ? cssColour(form.text.colour) : colour;
    if (form.text) return paintText(context, finder.own, form.text, form.align);

    const pixel = 1 / Math.sqrt(Math.abs(pose[0] * pose[3] - pose[1] * pose[2]) * scaleX * scaleY);
    trace(context, form, finder.own, pin * pixel);
    this.stroke('rgba(0,0,0,0.6)', 3 * pixel);
    this.stroke(colour, 1.5 * pixel);
    context.globalAlpha = opacity * FILL_ALPHA;
    if (form.kind !== 'polyline') context.fill();
  };

  private stroke(colour: string, width: number): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.stroke();
  }

  private paintDot(opacity: number): void {
    const { context } = this;
    const { x, y, scaleX, scaleY } = this.screen;
    const { box } = this.finder;
    if (this.dotOpacity !== opacity) {
      context.setTransform(1, 0, 0, 1, this.shiftX, this.shiftY);
      context.globalAlpha = (this.dotOpacity = opacity) * DOT.alpha;
      context.fillStyle = this.colour;
    }
    const width = Math.max(box.width * scaleX, DOT.pixels);
    const height = Math.max(box.height * scaleY, DOT.pixels);
    const left = (box.x + box.width / 2 - x) * scaleX - width / 2;
    context.fillRect(left, (box.y + box.height / 2 - y) * scaleY - height / 2, width, height);
  }
}

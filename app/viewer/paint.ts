// Paints a display list with the canvas.
import { Path2D } from '@napi-rs/canvas';
import type { Bitmap } from '../core/colour.ts';
import { createContext, MONO, SANS, SANS_BOLD, type Context2d } from '../render/overlay/canvas.ts';
import { FONTS, type Font, type Measure, type Shape } from '../ui/shapes.ts';

const FACES = { regular: SANS, bold: SANS_BOLD, mono: MONO };
const cssFont = (font: Font): string => `${FONTS[font].size}px ${FACES[FONTS[font].face]}`;

const MOST_REMEMBERED = 20_000;
const ruler = createContext({ width: 1, height: 1 });
const widths = new Map<string, number>();

export const measureText: Measure = (text, font) => {
  const key = `${font} ${text}`;
  let width = widths.get(key);
  if (width === undefined) {
    if (widths.size > MOST_REMEMBERED) widths.clear();
    ruler.font = cssFont(font);
    widths.set(key, (width = text ? ruler.measureText(text).width : 0));
  }
  return width;
};

const canvases = new WeakMap<Bitmap, Context2d>();

function canvasOf(bitmap: Bitmap): Context2d['canvas'] {
  let context = canvases.get(bitmap);
  if (!context) {
    canvases.set(bitmap, (context = createContext(bitmap)));
    const image = context.createImageData(bitmap.width, bitmap.height);
    image.data.set(bitmap.pixels);
    context.putImageData(image, 0, 0);
  }
  return context.canvas;
}

function paintShape(context: Context2d, shape: Shape): void {
  context.beginPath();
  if (shape.kind === 'text') {
    context.font = cssFont(shape.font);
    context.fillStyle = shape.colour;
    // Inter's capitals are 0.73 of its size, so this centres them on the line.
    context.fillText(shape.text, shape.x, Math.round(shape.y + 0.36 * FONTS[shape.font].size));
  } else if (shape.kind === 'line') {
    for (const [x, y] of shape.points) context.lineTo(x, y);
    context.strokeStyle = shape.colour;
    context.lineWidth = shape.width;
    context.lineJoin = context.lineCap = 'round';
    context.fillStyle = shape.fill ?? 'transparent';
    if (shape.fill) context.fill();
    context.stroke();
  } else if (shape.kind === 'icon') {
    context.save();
    context.transform(shape.size / 20, 0, 0, shape.size / 20, shape.x, shape.y);
    context.strokeStyle = shape.colour;
    context.lineWidth = 1.5;
    context.lineJoin = context.lineCap = 'round';
    context.stroke(new Path2D(shape.path));
    context.restore();
  } else if (shape.kind === 'image') {
    context.imageSmoothingQuality = 'medium';
    context.drawImage(canvasOf(shape.image.bitmap), shape.x, shape.y, shape.width, shape.height);
  } else if (shape.kind === 'clip') {
    context.save();
    context.rect(shape.x, shape.y, shape.width, shape.height);
    context.clip();
    paintShapes(context, shape.shapes);
    context.restore();
  } else {
    const { x, y, width, height, radius, fill, stroke } = shape;
    const inward = stroke ? 0.5 : 0;
    context.roundRect(x + inward, y + inward, width - 2 * inward, height - 2 * inward, radius);
    context.fillStyle = fill ?? 'transparent';
    context.fill();
    context.strokeStyle = stroke ?? 'transparent';
    context.lineWidth = 1;
    if (stroke) context.stroke();
  }
}

export function paintShapes(context: Context2d, shapes: readonly Shape[]): void {
  for (const shape of shapes) paintShape(context, shape);
}

// Paints what a map has besides pictures: its shapes, its text and the grid. Lines keep their
// width on the screen at any zoom, as they do in Tiled.
import type { FlatCamera } from '../../core/camera.ts';
import { cssColour } from '../../core/colour.ts';
import type { Rectangle } from '../../core/geometry.ts';
import { wrapText } from '../../core/text.ts';
import type { View } from '../../core/view.ts';
import { isShown } from '../../scene/tiles/layer-choice.ts';
import { layerNearness } from '../../scene/tiles/layer-depth.ts';
import { layerOrigin } from '../../scene/tiles/sprites.ts';
import {
  type Shape,
  type TextStyle,
  type TileLayer,
  type TileMapScene,
} from '../../scene/tiles/tile-map.ts';
import { SANS, SANS_BOLD, type Context2d } from '../overlay/canvas.ts';

/** Tiled's size for a shape that has none, and the share of its colour that fills a shape. */
const MARKER = 20;
const FILL_ALPHA = 0.2;
/** No line or point's pin reaches farther than this from its place on the screen. */
const MARKER_PIXELS = 32;
const LEAST_GRID_PIXELS = 6;

function paintText(context: Context2d, { width, height }: Shape, style: TextStyle): void {
  const { pixelSize, align } = style;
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

function trace(context: Context2d, shape: Shape, pixel: number): void {
  const isSizeless = shape.width === 0 && shape.height === 0;
  const [start, width, height] = isSizeless
    ? [-MARKER / 2, MARKER, MARKER]
    : [0, shape.width, shape.height];
  const [radiusX, radiusY] = [Math.abs(width) / 2, Math.abs(height) / 2];
  context.beginPath();
  if (shape.kind === 'rectangle') context.rect(start, start, width, height);
  else if (shape.kind === 'capsule')
    context.roundRect(start, start, width, height, Math.min(radiusX, radiusY));
  else if (shape.kind === 'ellipse')
    context.ellipse(start + width / 2, start + height / 2, radiusX, radiusY, 0, 0, 2 * Math.PI);
  else if (shape.kind === 'point') {
    context.moveTo(0, 0);
    context.arc(0, -16 * pixel, 8 * pixel, (5 * Math.PI) / 6, Math.PI / 6);
  } else for (const [x, y] of shape.points) context.lineTo(x, y);
  if (shape.kind !== 'polyline') context.closePath();
}

/** A quick test against a circle about the shape's origin. Text may overflow its box. */
function mayShow(shape: Shape, region: Rectangle, margin: number): boolean {
  const { transform, width, height, points, text } = shape;
  let own = Math.abs(width) + Math.abs(height) + MARKER;
  for (const [x, y] of points) own = Math.max(own, Math.abs(x) + Math.abs(y));
  if (text) own += 2 * text.pixelSize * (text.text.length + 1);
  const [a, b, c, d, x, y] = transform;
  const radius = own * Math.hypot(a, b, c, d) + margin;
  return (
    Math.abs(x - region.x - region.width / 2) < region.width / 2 + radius &&
    Math.abs(y - region.y - region.height / 2) < region.height / 2 + radius
  );
}

function paintShape(
  context: Context2d,
  shape: Shape,
  opacity: number,
  region: Rectangle,
  part: Rectangle,
): void {
  const [a, b, c, d, e, f] = shape.transform;
  const [scaleX, scaleY] = [part.width / region.width, part.height / region.height];
  if (!mayShow(shape, region, MARKER_PIXELS / Math.min(scaleX, scaleY))) return;
  // Skia works in floats, so the camera's place is taken off here, in doubles.
  context.setTransform(
    a * scaleX,
    b * scaleY,
    c * scaleX,
    d * scaleY,
    (e - region.x) * scaleX,
    (f - region.y) * scaleY + part.y,
  );
  context.globalAlpha = opacity;
  context.fillStyle = cssColour(shape.colour);
  if (shape.text) return paintText(context, shape, shape.text);

  const pixel = 1 / Math.sqrt(Math.abs(a * d - b * c) * scaleX * scaleY);
  trace(context, shape, pixel);
  context.lineJoin = 'round';
  for (const [colour, width] of [
    ['rgba(0,0,0,0.6)', 3],
    [cssColour(shape.colour), 1.5],
  ] as const) {
    context.strokeStyle = colour;
    context.lineWidth = width * pixel;
    context.stroke();
  }
  context.globalAlpha = opacity * FILL_ALPHA;
  if (shape.kind !== 'polyline') context.fill();
}

function paintGrid(
  context: Context2d,
  { grid }: TileLayer,
  region: Rectangle,
  part: Rectangle,
): void {
  const [scaleX, scaleY] = [part.width / region.width, part.height / region.height];
  if (Math.sqrt(grid.cellArea * scaleX * scaleY) < LEAST_GRID_PIXELS) return;
  const range = grid.cellsNear(region, grid.width + grid.height, {
    left: 0,
    top: 0,
    right: 0,
    bottom: 0,
  });
  // A steep skew makes cells too thin to see, however large their area.
  if ((range.right - range.left) * (range.bottom - range.top) > part.width * part.height) return;
  // Half of each outline: the neighbours draw the rest.
  const half = grid.outline.slice(0, grid.outline.length / 2 + 1);
  context.setTransform(1, 0, 0, 1, 0, part.y);
  context.globalAlpha = 1;
  context.lineWidth = 1;
  context.strokeStyle = 'rgba(0,0,0,0.45)';
  for (let y = range.top; y <= range.bottom; y++) {
    context.beginPath();
    for (let x = range.left; x <= range.right; x++) {
      const [left, top] = [grid.anchorX(x, y) - region.x, grid.anchorY(x, y) - region.y];
      half.forEach(([dx, dy], i) =>
        context[i ? 'lineTo' : 'moveTo']((left + dx) * scaleX, (top + dy) * scaleY),
      );
    }
    context.stroke();
  }
}

/** Paints what `camera` sees into `part` of the canvas. */
export function paintOutlines(
  context: Context2d,
  part: Rectangle,
  scene: TileMapScene,
  view: View,
  { region, focus, eyeOffset }: FlatCamera,
): void {
  context.save();
  context.beginPath();
  context.rect(part.x, part.y, part.width, part.height);
  context.clip();
  const nearness = layerNearness(scene);
  let needsGrid = view.showGrid;
  scene.layers.forEach((layer, index) => {
    if (!isShown(layer, view)) return;
    const eyeShift = (eyeOffset * nearness[index] * region.width) / part.width;
    const own = {
      ...region,
      x: region.x - layerOrigin(layer, 0, focus?.[0]) + eyeShift,
      y: region.y - layerOrigin(layer, 1, focus?.[1]),
    };
    if (needsGrid && layer.type === 'tiles' && layer.parallax.every((each) => each === 1)) {
      paintGrid(context, layer, own, part);
      needsGrid = false;
    }
    if (layer.type !== 'objects') return;
    for (const shape of layer.shapes) paintShape(context, shape, layer.colour[3], own, part);
  });
  context.restore();
}

// The CPU renderer that says what a pixel should be. It works in doubles, and needs no Vulkan.
import type { Bitmap } from '../core/colour.ts';
import { UsageError } from '../core/errors.ts';
import { sizeText, type Size } from '../core/geometry.ts';
import type { View } from '../core/view.ts';
import type { Contribution, PixelSample } from '../reference/contribution.ts';
import { Surface } from '../reference/surface.ts';
import { partsOf } from '../scene/group.ts';
import { partViewer } from '../scene/part-view.ts';
import type { Scene } from '../scene/scene.ts';
import { kindOf, partsByKind } from './kinds/kinds.ts';

export interface Explanation {
  /** 8-bit sRGB, with straight alpha. */
  readonly colour: number[];
  /** Front to back. */
  readonly contributions: Contribution[];
  /** Where meshes are anti-aliased. The pixel is their mean. */
  readonly samples?: PixelSample[];
}

function paint(surface: Surface, scene: Scene, view: View): Bitmap {
  const { mode } = view;
  if (mode !== 'colour') throw new UsageError(`the reference draws colour only, not ${mode}`);
  let painted = 0;
  for (const { kind, parts } of partsByKind(scene)) {
    kind.paint(
      surface,
      parts.map(({ scene, index }) => ({ scene, view: partViewer(index)(view), part: painted++ })),
    );
  }
  return surface.toBitmap();
}

/** A larger picture is drawn in bands, since a pixel takes up to 250 bytes while it is drawn. */
const BAND_PIXELS = 2 ** 20;

/** Through camera 0 of the view. */
export function drawReference(scene: Scene, size: Size, view: View): Bitmap {
  const { width, height } = size;
  const pixels = new Uint8Array(4 * width * height);
  const rows = Math.ceil(BAND_PIXELS / width);
  for (let y = 0; y < height; y += rows) {
    const band = { x: 0, y, width, height: Math.min(rows, height - y) };
    pixels.set(paint(new Surface(size, band, view.background), scene, view).pixels, 4 * width * y);
  }
  return { width, height, pixels };
}

function checkPixel(size: Size, x: number, y: number): void {
  const isWithin = (value: number, end: number) =>
    Number.isInteger(value) && value >= 0 && value < end;
  if (!isWithin(x, size.width) || !isWithin(y, size.height))
    throw new UsageError(`there is no pixel ${x},${y} in a picture of ${sizeText(size)}`);
}

/** One pixel of `drawReference`, counted from the top left, and all that made it. */
export function explainPixel(
  scene: Scene,
  size: Size,
  view: View,
  x: number,
  y: number,
): Explanation {
  checkPixel(size, x, y);
  const log: Contribution[] = [];
  const surface = new Surface(size, { x, y, width: 1, height: 1 }, view.background, log);
  const colour = Array.from(paint(surface, scene, view).pixels);
  return { colour, contributions: log.reverse(), samples: surface.samples };
}

export function wordDifference(
  gpu: readonly number[],
  reference: readonly number[],
  scene: Scene,
  view: View,
): string {
  if (view.mode !== 'colour') return 'the reference draws colour only';
  const difference = Math.max(...gpu.map((value, k) => Math.abs(value - reference[k])));
  if (difference === 0) return 'none';
  const [unpainted] = partsOf(scene).flatMap((part) => kindOf(part).unpainted?.(part, view) ?? []);
  const why = difference > 1 && unpainted ? `; the reference leaves out ${unpainted}` : '';
  return `${difference} of 255${why}`;
}

// The CPU renderer that says what a pixel should be. It works in doubles, and needs no Vulkan.
import type { Bitmap } from '../core/colour.ts';
import { UsageError } from '../core/errors.ts';
import { sizeText, type Size } from '../core/geometry.ts';
import type { View } from '../core/view.ts';
import { partsInView } from '../scene/group.ts';
import type { Scene } from '../scene/scene.ts';
import type { Contribution } from './contribution.ts';
import { drawMesh } from './meshes.ts';
import { drawPoints } from './points.ts';
import { drawSplats } from './splats.ts';
import { Surface, type NumberedPart, type Part } from './surface.ts';
import { drawMap } from './tiles.ts';

export type { Part };

export interface Explanation {
  /** 8-bit sRGB, with straight alpha. */
  readonly colour: number[];
  /** Front to back. */
  readonly contributions: Contribution[];
}

function paint(surface: Surface, parts: readonly Part[]): Bitmap {
  const { mode } = parts[0].view;
  if (mode !== 'colour') throw new UsageError(`the reference draws colour only, not ${mode}`);
  const ofKind = <Kind extends Scene['kind']>(kind: Kind) =>
    parts
      .map(({ scene, view }, part) => ({ scene, view, part }))
      .filter(({ scene }) => scene.kind === kind) as NumberedPart<Extract<Scene, { kind: Kind }>>[];

  for (const map of ofKind('tiles')) drawMap(surface, map);
  for (const mesh of ofKind('mesh')) drawMesh(surface, mesh);
  for (const cloud of ofKind('points')) drawPoints(surface, cloud);
  drawSplats(surface, ofKind('splats'));
  return surface.toBitmap();
}

/** A larger picture is drawn in bands, since a pixel takes some seventy bytes while it is drawn. */
const BAND_PIXELS = 2 ** 21;

/** Several scenes in one picture, each through camera 0 of its view, on the first's background. */
export function drawParts(parts: readonly Part[], size: Size): Bitmap {
  const { width, height } = size;
  const pixels = new Uint8Array(4 * width * height);
  const rows = Math.ceil(BAND_PIXELS / width);
  for (let y = 0; y < height; y += rows) {
    const band = { x: 0, y, width, height: Math.min(rows, height - y) };
    const surface = new Surface(size, band, parts[0].view.background);
    pixels.set(paint(surface, parts).pixels, 4 * width * y);
  }
  return { width, height, pixels };
}

function checkPixel(size: Size, x: number, y: number): void {
  const isWithin = (value: number, end: number) =>
    Number.isInteger(value) && value >= 0 && value < end;
  if (!isWithin(x, size.width) || !isWithin(y, size.height))
    throw new UsageError(`there is no pixel ${x},${y} in a picture of ${sizeText(size)}`);
}

/** One pixel of `drawParts`, counted from the top left, and all that made it. */
export function explainParts(
  parts: readonly Part[],
  size: Size,
  x: number,
  y: number,
): Explanation {
  checkPixel(size, x, y);
  const log: Contribution[] = [];
  const surface = new Surface(size, { x, y, width: 1, height: 1 }, parts[0].view.background, log);
  const colour = Array.from(paint(surface, parts).pixels);
  return { colour, contributions: log.reverse() };
}

export const drawReference = (scene: Scene, size: Size, view: View): Bitmap =>
  drawParts(partsInView(scene, view), size);

export const explainPixel = (
  scene: Scene,
  size: Size,
  view: View,
  x: number,
  y: number,
): Explanation => explainParts(partsInView(scene, view), size, x, y);

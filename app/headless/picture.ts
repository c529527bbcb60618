// Draws scenes with no window.
import type { Bitmap } from '../core/colour.ts';
import { checkpoint } from '../core/job.ts';
import type { Renderer } from '../gpu/renderer.ts';
import { loaderFor, type RenderOptions } from '../project/loader.ts';
import type { Scene } from '../scene/scene.ts';
import type { Shot } from '../project/shot.ts';
import { withLoaded, type LoadOptions, type TargetShape } from './session.ts';

export interface DrawOptions extends LoadOptions, RenderOptions {}

/** Puts `scene` on a device, with a target of this shape, for `work` to use. */
export const withRenderer = <T>(
  scene: Scene,
  shape: TargetShape,
  options: DrawOptions,
  work: (renderer: Renderer) => T | Promise<T>,
): Promise<T> => withLoaded(loaderFor(scene, options), shape, options, work);

/** Every device can make an image of this side, and it keeps a huge map's memory small. */
const PIECE_SIDE = 2048;

const pieceOf = (side: number): number => Math.ceil(side / Math.ceil(side / PIECE_SIDE));

function paste(from: Bitmap, to: Bitmap, left: number, top: number): void {
  const rowBytes = 4 * Math.min(from.width, to.width - left);
  for (let y = 0; y < Math.min(from.height, to.height - top); y++) {
    const start = 4 * y * from.width;
    to.pixels.set(from.pixels.subarray(start, start + rowBytes), 4 * ((top + y) * to.width + left));
  }
}

/** Every layer of a shot: one for each of its cameras. */
export function drawLayers(scene: Scene, shot: Shot, options: DrawOptions): Promise<Bitmap[]> {
  const { size, view } = shot;
  return withRenderer(scene, { size, layers: view.cameras.length }, options, (renderer) => {
    renderer.render(view);
    return renderer.capture();
  });
}

/** A map of any size is drawn in pieces, each with its own share of the region. */
export async function drawPicture(scene: Scene, shot: Shot, options: DrawOptions): Promise<Bitmap> {
  const { size, view } = shot;
  const [camera] = view.cameras;
  if (camera.kind !== 'flat') return (await drawLayers(scene, shot, options))[0];

  const piece = { width: pieceOf(size.width), height: pieceOf(size.height) };
  const whole = { ...size, pixels: new Uint8Array(4 * size.width * size.height) };
  const { x, y, width, height } = camera.region;
  const [stepX, stepY] = [width / size.width, height / size.height];
  await withRenderer(scene, { size: piece }, options, async (renderer) => {
    for (let top = 0; top < size.height; top += piece.height) {
      for (let left = 0; left < size.width; left += piece.width) {
        const region = {
          x: x + left * stepX,
          y: y + top * stepY,
          width: piece.width * stepX,
          height: piece.height * stepY,
        };
        renderer.render({ ...view, cameras: [{ ...camera, region }] });
        paste(renderer.capture()[0], whole, left, top);
        await checkpoint(options.job ?? {}, 'Drawing', top / size.height);
      }
    }
  });
  return whole;
}

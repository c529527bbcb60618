// Draws scenes with no window.
import type { Bitmap } from '../core/colour.ts';
import type { Size } from '../core/geometry.ts';
import { checkpoint, type Job } from '../core/job.ts';
import { rendererFor, type RenderOptions } from '../render/registry.ts';
import type { Scene } from '../scene/scene.ts';
import type { Shot } from '../scene/shot.ts';
import { Engine } from '../stages/engine.ts';
import type { Choices } from '../stages/stage.ts';
import { withVulkan, type DeviceOptions } from './session.ts';

export interface DrawOptions extends DeviceOptions, RenderOptions {
  readonly job?: Job;
  readonly choices?: Choices;
}

/** Puts `scene` on a device, with a target of this size and number of layers, for `work` to use. */
export function withEngine<T>(
  scene: Scene,
  { size, layers = 1 }: { size: Size; layers?: number },
  options: DrawOptions,
  work: (engine: Engine) => T | Promise<T>,
): Promise<T> {
  return withVulkan(options, async (scope, request) => {
    const renderer = await rendererFor(scene, options);
    const { job = {}, choices } = options;
    return work(await Engine.start(scope, { ...request, size, layers, renderer, job, choices }));
  });
}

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
  return withEngine(scene, { size, layers: view.cameras.length }, options, (engine) => {
    engine.render(view);
    return engine.capture();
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
  await withEngine(scene, { size: piece }, options, async (engine) => {
    for (let top = 0; top < size.height; top += piece.height) {
      for (let left = 0; left < size.width; left += piece.width) {
        const region = {
          x: x + left * stepX,
          y: y + top * stepY,
          width: piece.width * stepX,
          height: piece.height * stepY,
        };
        engine.render({ ...view, cameras: [{ ...camera, region }] });
        paste(engine.capture()[0], whole, left, top);
        await checkpoint(options.job ?? {}, 'Drawing', top / size.height);
      }
    }
  });
  return whole;
}

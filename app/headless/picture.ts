// Draws scenes with no window.
import type { Camera } from '../core/camera.ts';
import type { Bitmap } from '../core/colour.ts';
import { sameSize, type Rectangle, type Size } from '../core/geometry.ts';
import { checkpoint, type Job } from '../core/job.ts';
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

/** Every device can make an image of the first side. The second keeps a huge map's memory small. */
const [TILE_SIDE, MAP_TILE_SIDE] = [4096, 2048];

/** The size of the tiles in which a shot is drawn. Most shots are one tile. */
export function tileSizeOf({ size, view }: Shot): Size {
  const most = view.cameras[0].kind === 'flat' ? MAP_TILE_SIDE : TILE_SIDE;
  const shareOf = (side: number): number => Math.ceil(side / Math.ceil(side / most));
  return { width: shareOf(size.width), height: shareOf(size.height) };
}

/** The camera that sees only this rectangle of its picture. */
function narrowed(camera: Camera, size: Size, tile: Rectangle): Camera {
  const [x, width] = [tile.x / size.width, tile.width / size.width];
  const [y, height] = [tile.y / size.height, tile.height / size.height];
  if (camera.kind === 'flat') {
    const all = camera.region;
    const [stepX, stepY] = [all.width / size.width, all.height / size.height];
    const region = {
      x: all.x + tile.x * stepX,
      y: all.y + tile.y * stepY,
      width: tile.width * stepX,
      height: tile.height * stepY,
    };
    return { ...camera, region };
  }
  const whole = camera.slopes;
  const across = (share: number): number => whole.left + share * (whole.right - whole.left);
  const down = (share: number): number => whole.top + share * (whole.bottom - whole.top);
  const slopes = {
    left: across(x),
    right: across(x + width),
    top: down(y),
    bottom: down(y + height),
  };
  return { ...camera, slopes, whole };
}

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

/** Draws a picture of any size, through camera 0, of the scene that a renderer holds. */
export async function drawOn(renderer: Renderer, shot: Shot, job: Job = {}): Promise<Bitmap> {
  const { size, view } = shot;
  const tile = tileSizeOf(shot);
  renderer.resize(tile);
  if (sameSize(tile, size)) {
    renderer.render(view);
    return renderer.capture()[0];
  }
  const whole = { ...size, pixels: new Uint8Array(4 * size.width * size.height) };
  for (let y = 0; y < size.height; y += tile.height) {
    for (let x = 0; x < size.width; x += tile.width) {
      await checkpoint(job, 'Drawing', (y + (tile.height * x) / size.width) / size.height);
      renderer.render({ ...view, cameras: [narrowed(view.cameras[0], size, { x, y, ...tile })] });
      paste(renderer.capture()[0], whole, x, y);
    }
  }
  return whole;
}

export const drawPicture = (scene: Scene, shot: Shot, options: DrawOptions): Promise<Bitmap> =>
  withRenderer(scene, { size: tileSizeOf(shot) }, options, (renderer) =>
    drawOn(renderer, shot, options.job),
  );

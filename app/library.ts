// What `import ... from 'vitrail'` gives. docs/library.md has an example of each function.
import type { Bitmap } from './core/colour.ts';
import { pixelAt as readPixel } from './core/difference.ts';
import { blame, UsageError } from './core/errors.ts';
import type { Job } from './core/job.ts';
import type { OpenOptions } from './formats/format.ts';
import { openTogether, type Moment, type OpenedFiles } from './formats/open-together.ts';
import { writePng as writeBitmap } from './formats/png.ts';
import type { DrawOptions } from './headless/picture.ts';
import { withDrawing, type Draw } from './headless/series.ts';
import {
  checkBitmap,
  checkOpened,
  checkOptions,
  checkPaths,
  checkPixel,
} from './library-checks.ts';
import { composeShot, type ShotOptions } from './project/shot.ts';
import { summarise as summariseOpened, type Summary } from './project/summary.ts';

export { maxDifference, psnr } from './core/difference.ts';
export { Failure, FileError, UnavailableError, UsageError } from './core/errors.ts';
export * from './library-layers.ts';
export { ValidationFailure } from './headless/session.ts';
export * from './library-projects.ts';
export { LostFiles } from './formats/project/lost.ts';
export type { CameraPath } from './scene/camera-path.ts';
export type { Project } from './scene/project.ts';
export type { Scene } from './scene/scene.ts';
export type { Bitmap, Job, OpenedFiles, Summary };

/** One picture's camera, size and moment. Whatever is left out is chosen to suit the scene. */
export interface ViewOptions extends ShotOptions, Omit<Moment, 'seconds'> {}

export interface RenderOptions extends Omit<DrawOptions, 'choices'> {
  /** Draws with the CPU reference, which needs no Vulkan. */
  readonly reference?: boolean;
}

/** Opens a file, a folder, a project or a `demo:` scene, or several of them as one scene. */
export async function open(
  paths: string | readonly string[],
  options: OpenOptions & { readonly job?: Job } = {},
): Promise<OpenedFiles> {
  checkPaths(paths);
  checkOptions(options);
  return openTogether([paths].flat(), options.job, options);
}

/** The keys of `vitrail info --json`. */
export function summarise(opened: OpenedFiles): Summary {
  checkOpened(opened);
  return summariseOpened(opened);
}

/** Red, green, blue and alpha, from 0 to 255. */
export function pixelAt(picture: Bitmap, x: number, y: number): number[] {
  checkBitmap(picture);
  checkPixel(picture, x, y);
  return readPixel(picture, x, y);
}

/** Draws each view in turn on one device. The scene is uploaded again only if it changes. */
export async function renderViews(
  opened: OpenedFiles,
  views: readonly ViewOptions[],
  options: RenderOptions = {},
): Promise<Bitmap[]> {
  checkOpened(opened);
  return blame(opened.path, async () => {
    const isList: boolean = Array.isArray(views);
    if (!isList) throw new UsageError('the views must be an array');
    [options, ...views].forEach(checkOptions);
    const shots = views.map((view) => composeShot(opened.scene, view));
    const pictures: Bitmap[] = [];
    if (shots.length === 0) return pictures;
    const first = await opened.sceneAt(views[0], options.job);
    const drawAll = async (draw: Draw): Promise<void> => {
      for (const [index, shot] of shots.entries()) {
        options.job?.signal?.throwIfAborted();
        pictures.push(
          await draw(index ? await opened.sceneAt(views[index], options.job) : first, shot),
        );
      }
    };
    await withDrawing(first, shots[0], options, drawAll);
    return pictures;
  });
}

/** Draws one picture with no window: 8-bit sRGB with straight alpha, from the top left. */
export async function render(
  opened: OpenedFiles,
  options: ViewOptions & RenderOptions = {},
): Promise<Bitmap> {
  return (await renderViews(opened, [options], options))[0];
}

/** The file appears whole or not at all. */
export async function writePng(path: string, picture: Bitmap): Promise<void> {
  checkPaths([path]);
  checkBitmap(picture);
  await writeBitmap(path, picture);
}

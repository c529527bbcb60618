// Pairs of eye pictures that other programs saved: two images, one that holds both, or folders of either.
import { readdirSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, extname, join, parse } from 'node:path';
import type { Bitmap } from '../core/colour.ts';
import { blame, FileError, UsageError } from '../core/errors.ts';
import { sameSize, sizeText, type Rectangle } from '../core/geometry.ts';
import { counted } from '../core/text.ts';
import { readImage } from './image.ts';
import { EXTENSIONS } from './registry.ts';

export const SPLITS = ['side-by-side', 'top-bottom'] as const;
export type Split = (typeof SPLITS)[number];

export interface EyeImages {
  readonly paths: readonly string[];
  /** For one path: how each image holds both eyes. The left is on the left, or on top. */
  readonly split?: Split;
}

export interface EyeFrames extends EyeImages {
  readonly areFolders: boolean;
  /** For each frame, its one or two files. */
  readonly frames: readonly (readonly string[])[];
}

/** In one image: four times the pixels of 8K. */
const MOST_PIXELS = 2 ** 27;

const isImage = (name: string): boolean => /\.(png|jpe?g|webp|avif|tiff?|bmp|tga|gif)$/i.test(name);

/** A log or a table may well lie among frames. A SOG's index means that its images are a scene. */
const isScene = (name: string): boolean =>
  /^(lod-)?meta\.json$/i.test(name) ||
  (EXTENSIONS.includes(extname(name).toLowerCase()) && !/\.(txt|[ct]sv|json|xml|zip)$/i.test(name));

const isShown = (name: string): boolean => !name.startsWith('.');

function holdsImages(path: string): boolean {
  try {
    const names = readdirSync(path).filter(isShown);
    return names.some(isImage) && !names.some(isScene);
  } catch {
    // It is no folder, or whatever opens it will say what is wrong.
    return isImage(path);
  }
}

/** Whether the user means these as pictures, and not as a scene. */
export const areEyeImages = (paths: readonly string[]): boolean =>
  paths.length > 0 && paths.every(holdsImages);

/** As a file manager lists them: 9 before 10, and left before Right. */
export const byName = new Intl.Collator('en', { numeric: true }).compare;

async function imagesIn(folder: string): Promise<string[]> {
  const names = (await blame(folder, () => readdir(folder))).filter(isShown).filter(isImage);
  if (names.length === 0) throw new FileError(`${folder}: it holds no images`);
  return names.sort(byName).map((name) => join(folder, name));
}

/** Frames are paired in order, so a frame that one folder lacks would put all after it out of step. */
function checkInStep(folders: readonly string[], lists: readonly string[][]): void {
  const names = lists.map((list) => new Set(list.map((path) => parse(path).name)));
  const areNamedAlike = [...names[0]].some((name) => names[1].has(name));
  for (const eye of areNamedAlike ? [0, 1] : []) {
    const lone = lists[eye].find((path) => !names[1 - eye].has(parse(path).name));
    if (lone)
      throw new FileError(
        `${folders[1 - eye]}: it has no ${basename(lone)}, which ${folders[eye]} has`,
      );
  }
  if (lists[0].length !== lists[1].length)
    throw new FileError(
      `${folders[0]} has ${counted(lists[0].length, 'image')}, and ${folders[1]} has ${lists[1].length}`,
    );
}

export async function findEyeFrames({ paths, split }: EyeImages): Promise<EyeFrames> {
  if (paths.length !== (split ? 1 : 2)) {
    throw new UsageError(
      `give two images or folders, left and then right, or one with --split ${SPLITS.join(' or ')}`,
    );
  }
  const kinds = await Promise.all(
    paths.map((path) => blame(path, async () => (await stat(path)).isDirectory())),
  );
  if (kinds.includes(!kinds[0]))
    throw new UsageError('give two images or two folders, not one of each');
  if (!kinds[0]) return { paths, split, areFolders: false, frames: [paths] };
  const lists = await Promise.all(paths.map(imagesIn));
  if (!split) checkInStep(paths, lists);
  return {
    paths,
    split,
    areFolders: true,
    frames: lists[0].map((_, i) => lists.map((list) => list[i])),
  };
}

function cropped(from: Bitmap, { x, y, width, height }: Rectangle): Bitmap {
  const pixels = new Uint8Array(4 * width * height);
  for (let row = 0; row < height; row++) {
    const start = 4 * ((y + row) * from.width + x);
    pixels.set(from.pixels.subarray(start, start + 4 * width), 4 * row * width);
  }
  return { width, height, pixels };
}

/** An odd row or column in the middle is a divider. */
function halvesOf(image: Bitmap, split: Split): Bitmap[] {
  const width = split === 'side-by-side' ? image.width >> 1 : image.width;
  const height = split === 'top-bottom' ? image.height >> 1 : image.height;
  if (width * height === 0)
    throw new FileError(`it is ${sizeText(image)}, too small to hold two eyes`);
  return [0, 1].map((eye) =>
    cropped(image, {
      x: eye * (image.width - width),
      y: eye * (image.height - height),
      width,
      height,
    }),
  );
}

/** Opaque: a headset ignores an eye buffer's alpha, so engines leave anything in it. */
export async function readEyes(files: readonly string[], split?: Split): Promise<[Bitmap, Bitmap]> {
  const images = await Promise.all(
    files.map((path) => blame(path, () => readImage(path, MOST_PIXELS))),
  );
  for (const { pixels } of images) for (let i = 3; i < pixels.length; i += 4) pixels[i] = 255;
  const [left, right] = split ? await blame(files[0], () => halvesOf(images[0], split)) : images;
  if (sameSize(left, right)) return [left, right];
  throw new FileError(
    `${files[0]} is ${sizeText(left)}, and ${files[1]} is ${sizeText(right)}; the eyes must be of one size`,
  );
}

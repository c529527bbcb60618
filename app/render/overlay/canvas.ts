// Text and outlines are painted on the CPU by Skia, and drawn by Vulkan as a texture.
import { createRequire } from 'node:module';
import { createCanvas, GlobalFonts, type SKRSContext2D } from '@napi-rs/canvas';
import type { Size } from '../../core/geometry.ts';

export type Context2d = SKRSContext2D;

const require = createRequire(import.meta.url);

/** Each file is a family to itself: the canvas does not tell these files' weights apart. */
function register(font: string, subset: string, weight: number): string {
  const file = `${font}-${subset}-${weight}-normal`;
  GlobalFonts.registerFromPath(require.resolve(`@fontsource/${font}/files/${file}.woff2`), file);
  return `"${file}"`;
}

const inter = (weight: number): string =>
  [
    ...['latin', 'latin-ext', 'greek', 'cyrillic'].map((subset) =>
      register('inter', subset, weight),
    ),
    'sans-serif',
  ].join();

/** Font lists for a canvas. They ship with vitrail, so that text looks the same on every machine. */
export const SANS = inter(400);
export const SANS_BOLD = inter(600);
export const MONO = [register('jetbrains-mono', 'latin', 400), SANS].join();

export const createContext = ({ width, height }: Size): Context2d =>
  createCanvas(width, height).getContext('2d');

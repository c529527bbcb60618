// Text and outlines are painted on the CPU by Skia, and drawn by Vulkan as a texture.
import { createRequire } from 'node:module';
import { createCanvas, GlobalFonts, type SKRSContext2D } from '@napi-rs/canvas';
import type { Size } from '../../core/geometry.ts';

export type Context2d = SKRSContext2D;

const require = createRequire(import.meta.url);

function register(font: string, subset: string, weights: readonly number[]): string {
  const family = `vitrail ${font} ${subset}`;
  for (const weight of weights) {
    GlobalFonts.registerFromPath(
      require.resolve(`@fontsource/${font}/files/${font}-${subset}-${weight}-normal.woff2`),
      family,
    );
  }
  return `"${family}"`;
}

/** Font lists for a canvas. They ship with vitrail, so that text looks the same on every machine. */
export const SANS = [
  ...['latin', 'latin-ext', 'greek', 'cyrillic'].map((subset) =>
    register('inter', subset, [400, 600]),
  ),
  'sans-serif',
].join();
export const MONO = [register('jetbrains-mono', 'latin', [400]), SANS].join();

export const createContext = ({ width, height }: Size): Context2d =>
  createCanvas(width, height).getContext('2d');

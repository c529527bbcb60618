// Pixel art for the archipelago, each tile a function from a texel to a colour.
import { parseHexColour, type Bitmap } from '../core/colour.ts';
import { mix, speckle } from './noise.ts';

export const TILE = 16;

/** As #rrggbb or #rrggbbaa. Nothing is transparent. */
type Painter = (x: number, y: number) => string | undefined;

function paint(width: number, height: number, painter: Painter): Bitmap {
  const pixels = new Uint8Array(width * height * 4);
  for (let i = 0; i < width * height; i++) {
    const colour = painter(i % width, Math.floor(i / width)) ?? '#00000000';
    pixels.set(
      parseHexColour(colour.slice(0, 7))?.map((value) => Math.round(value * 255)) ?? [],
      4 * i,
    );
    pixels[4 * i + 3] = parseInt(colour.slice(7) || 'ff', 16);
  }
  return { width, height, pixels };
}

export const sea = (frame: number, variant: number): Bitmap =>
  paint(TILE, TILE, (x, y) => {
    const crest = speckle((x + frame) >> 2, y, variant) > 0.988;
    return crest ? '#4f8fc0' : '#27588f';
  });

export interface Terrain {
  readonly name: string;
  /** The height above which it covers the ground. */
  readonly level: number;
  readonly fill: string;
  readonly fleck: string;
  readonly rim: string;
  /** Shows below its southern edges, as a cliff or a shadow. */
  readonly side?: string;
}

/** `corners` has a bit for each of top left, top right, bottom left and bottom right that is in. */
export function ground(
  { fill, fleck, rim, side }: Terrain,
  corners: number,
  variant: number,
): Bitmap {
  const depthAt = (x: number, y: number): number => {
    const edge = (shift: number) =>
      mix((corners >> shift) & 1, (corners >> (shift + 1)) & 1, (x + 0.5) / TILE);
    return mix(edge(0), edge(2), Math.max(0, y + 0.5) / TILE) - 0.5;
  };
  return paint(TILE, TILE, (x, y) => {
    const depth = depthAt(x, y) + 0.05 * speckle(x >> 1, y >> 1) - 0.025;
    if (depth < 0) return depthAt(x, y - 4) > 0 ? side : undefined;
    if (depth < 0.09) return rim;
    return speckle(x, y >> 1, variant) > 0.965 ? fleck : fill;
  });
}

const shadow = (x: number, y: number, middle: number, foot: number): string | undefined =>
  Math.hypot((x - middle - 1) / middle, (y - foot) / 2.6) < 0.9 ? '#10203048' : undefined;

export const roundTree = (shades: readonly string[]): Bitmap =>
  paint(20, 26, (x, y) => {
    const ruffle = 1.6 * speckle(x >> 1, y >> 1, 3);
    if (Math.hypot(x - 9.5, y - 9.5) + ruffle < 9.6) {
      return shades[Math.min(3, Math.floor((Math.hypot(x - 6, y - 5) + 2 * ruffle) / 4.4))];
    }
    if (y > 12 && y < 24 && Math.abs(x - 9.5) < 2) return x < 10 ? '#7a5236' : '#54371f';
    return shadow(x, y, 9, 23);
  });

export const pine = (): Bitmap =>
  paint(16, 28, (x, y) => {
    const reach = 0.8 + 0.62 * (y % 7) + 1.5 * Math.floor(y / 7);
    if (y < 21 && Math.abs(x - 7.5) < reach) return x + (y % 7) / 2 < 8 ? '#3d8660' : '#225a48';
    if (y < 26 && y > 20 && Math.abs(x - 7.5) < 1) return '#54371f';
    return shadow(x, y, 7, 25);
  });

export const cottage = (roof: readonly [string, string]): Bitmap =>
  paint(26, 26, (x, y) => {
    const across = Math.abs(x - 11.5);
    if (y > 1 && y < 13 && across < 7 + y * 0.42) return roof[Number(y % 3 === 0)];
    if (y < 13 || y > 23 || across > 10) return shadow(x, y, 12, 22);
    if (y > 16 && across < 2) return '#6b4428';
    if (y > 15 && y < 20 && Math.abs(across - 6) < 2) return '#ffd866';
    return y < 15 ? '#b9a58a' : '#f1e4c8';
  });

export const flowers = (colour: string): Bitmap =>
  paint(TILE, TILE, (x, y) => {
    if (y < TILE - 1 && speckle(x, y, 21) > 0.972) return colour;
    return y > 0 && speckle(x, y - 1, 21) > 0.972 ? '#3f8a45' : undefined;
  });

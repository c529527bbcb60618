// Measures how far apart two pictures of one size are.
import type { Bitmap } from './colour.ts';

const MID_GREY = 128;

function overGrey(pixels: Uint8Array, at: number, channel: number): number {
  const alpha = pixels[at + 3] / 255;
  return Math.round(pixels[at + channel] * alpha + MID_GREY * (1 - alpha));
}

/** In decibels, over 8-bit RGB, with both laid over mid grey so that alpha counts too. */
export function psnr({ pixels: a }: Bitmap, { pixels: b }: Bitmap): number {
  let squares = 0;
  for (let at = 0; at < a.length; at += 4) {
    for (let k = 0; k < 3; k++) squares += (overGrey(a, at, k) - overGrey(b, at, k)) ** 2;
  }
  return 10 * Math.log10((255 ** 2 * a.length * 0.75) / squares);
}

/** The largest difference in any 8-bit channel. */
export function maxDifference({ pixels: a }: Bitmap, { pixels: b }: Bitmap): number {
  let most = 0;
  for (let i = 0; i < a.length; i++) most = Math.max(most, Math.abs(a[i] - b[i]));
  return most;
}

export function pixelAt({ width, pixels }: Bitmap, x: number, y: number): number[] {
  return Array.from(pixels.subarray(4 * (y * width + x), 4 * (y * width + x + 1)));
}

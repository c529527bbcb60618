// The small number formats that splat files have in common.
import { clamp } from '../core/geometry.ts';

export const toByte = (value: number): number => (clamp(value, 0, 255) + 0.5) | 0;

/** What each of a byte's 256 values stands for. */
export const byteTable = (valueOf: (byte: number) => number): Float32Array =>
  Float32Array.from({ length: 256 }, (_, byte) => valueOf(byte));

export const between = (low: number, high: number, fraction: number): number =>
  low + (high - low) * fraction;

/**
 * Where a file's four quaternion components go in the scene's x, y, z, w. A unit quaternion is
 * often stored as its three smallest, each within ±√½, and the place of the one left out.
 */
export type ComponentOrder = readonly [number, number, number, number];
export const XYZW: ComponentOrder = [0, 1, 2, 3];
export const WXYZ: ComponentOrder = [3, 0, 1, 2];

/** `three` holds the stored components in the file's order, scaled to run from -1 to 1. */
export function fromSmallestThree(
  three: Float64Array,
  omitted: number,
  order: ComponentOrder,
  rotations: Float32Array,
  splat: number,
): void {
  let squared = 0;
  for (let k = 0; k < 3; k++) {
    const value = three[k] * Math.SQRT1_2;
    rotations[splat * 4 + order[k < omitted ? k : k + 1]] = value;
    squared += value * value;
  }
  rotations[splat * 4 + order[omitted]] = Math.sqrt(Math.max(1 - squared, 0));
}

/** Fills `three` as `fromSmallestThree` takes it, and returns the place of the omitted one. */
export function toSmallestThree(
  three: Float64Array,
  order: ComponentOrder,
  rotations: Float32Array,
  splat: number,
): number {
  let omitted = 0;
  let largest = 0;
  for (let k = 0; k < 4; k++) {
    const value = rotations[splat * 4 + order[k]];
    if (Math.abs(value) <= Math.abs(largest)) continue;
    omitted = k;
    largest = value;
  }
  // A quaternion and its negative are one rotation, so the omitted one can be made positive.
  const factor = largest < 0 ? -Math.SQRT2 : Math.SQRT2;
  for (let k = 0; k < 3; k++) {
    three[k] = clamp(rotations[splat * 4 + order[k < omitted ? k : k + 1]] * factor, -1, 1);
  }
  return omitted;
}

// Turns splats into the pixels of a SOG scene, as decode.ts turns them back.
import type { SplatScene } from '../../scene/splats.ts';
import { toByte, toSmallestThree, WXYZ } from '../quantised.ts';
import { OPAQUE_BYTE } from './meta.ts';
import { bitsOf, type Codebook, type Histogram } from './write-codebook.ts';

/** Fills the RGBA pixels of the splats from `first` up to `end`. Alpha starts out as 255. */
export type Encoder = (images: Uint8Array[], first: number, end: number) => void;

const MOST_POSITION_STEP = 65535;

export const opacityByte = (opacity: number): number => toByte(Math.sqrt(opacity) * OPAQUE_BYTE);
export const opacityOfByte = (byte: number): number => (byte / OPAQUE_BYTE) ** 2;

const signedLog = (value: number): number =>
  value < 0 ? -Math.log(1 - value) : Math.log(1 + value);

export function positionRange({ positions, origin }: SplatScene) {
  const [mins, maxs] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  for (let k = 0; k < 3; k++) {
    let [least, most] = [Infinity, -Infinity];
    for (let at = k; at < positions.length; at += 3) {
      if (positions[at] < least) least = positions[at];
      if (positions[at] > most) most = positions[at];
    }
    mins[k] = signedLog(origin[k] + least);
    maxs[k] = signedLog(origin[k] + most);
  }
  return { mins, maxs };
}

type PositionRange = ReturnType<typeof positionRange>;

/** The most by which a coordinate of about this value is rounded. */
export const roundingAt = ({ mins, maxs }: PositionRange, axis: number, value: number): number =>
  ((1 + Math.abs(value)) * (maxs[axis] - mins[axis])) / MOST_POSITION_STEP / 2;

export const positionEncoder =
  ({ positions, origin }: SplatScene, { mins, maxs }: PositionRange): Encoder =>
  ([low, high], first, end) => {
    for (let k = 0; k < 3; k++) {
      const steps = maxs[k] > mins[k] ? MOST_POSITION_STEP / (maxs[k] - mins[k]) : 0;
      for (let splat = first; splat < end; splat++) {
        const step = (signedLog(origin[k] + positions[splat * 3 + k]) - mins[k]) * steps + 0.5;
        low[splat * 4 + k] = step & 255;
        high[splat * 4 + k] = step >> 8;
      }
    }
  };

export const smallestThreeEncoder =
  ({ rotations }: SplatScene): Encoder =>
  ([pixels], first, end) => {
    const three = new Float64Array(3);
    for (let splat = first; splat < end; splat++) {
      pixels[splat * 4 + 3] = 252 + toSmallestThree(three, WXYZ, rotations, splat);
      for (let k = 0; k < 3; k++) pixels[splat * 4 + k] = toByte((three[k] + 1) * 127.5);
    }
  };

export const rotationVectorEncoder =
  ({ rotations }: SplatScene): Encoder =>
  ([pixels], first, end) => {
    for (let at = first * 4; at < end * 4; at += 4) {
      let squared = 0;
      for (let k = at; k < at + 3; k++) squared += rotations[k] * rotations[k];
      const sine = Math.sqrt(squared);
      // The quaternion's negative is the same rotation, and one of the two turns by half or less.
      const halfAngle = Math.atan(sine / rotations[at + 3]);
      const factor = sine && ((halfAngle / (Math.PI / 2)) * 127) / sine;
      for (let k = at; k < at + 3; k++) pixels[k] = 128.5 + rotations[k] * factor;
    }
  };

/** Counts the first `length` of each item's `stride` values, for the items from `first` to `end`. */
export function tally(
  histogram: Histogram,
  values: Float32Array,
  [length, stride]: readonly [number, number],
  weights: Float32Array,
  first: number,
  end: number,
): void {
  const bits = bitsOf(values);
  for (let item = first; item < end; item++) {
    for (let at = item * stride; at < item * stride + length; at++)
      histogram.add(values[at], bits[at], weights[item]);
  }
}

/** A pixel's RGB are the first three of its `stride` values. */
export const codebookEncoder =
  (codebook: Codebook, values: Float32Array, stride: number): Encoder =>
  ([pixels], first, end) => {
    const bits = bitsOf(values);
    for (let pixel = first; pixel < end; pixel++) {
      for (let k = 0; k < 3; k++) pixels[pixel * 4 + k] = codebook.byteOf(bits[pixel * stride + k]);
    }
  };

export const opacityEncoder =
  ({ opacities }: SplatScene, version: number): Encoder =>
  ([pixels], first, end) => {
    for (let splat = first; splat < end; splat++) {
      const opacity = opacities[splat];
      pixels[splat * 4 + 3] = version < 3 ? toByte(opacity * 255) : opacityByte(opacity);
    }
  };

export const labelEncoder =
  (labels: Uint32Array): Encoder =>
  ([pixels], first, end) => {
    for (let splat = first; splat < end; splat++) {
      for (let k = 0; k < 3; k++) pixels[splat * 4 + k] = labels[splat] >> (8 * k);
    }
  };

// An object's colour, as the one matrix that both a renderer and an export apply.
import type { Asset } from './scene.ts';
import { SH_C0, coefficientsOf, type SplatScene } from './splats.ts';

export interface Colour {
  /** In stops. */
  readonly exposure: number;
  /** From -1, cool, to 1, warm. */
  readonly temperature: number;
  /** From -1, green, to 1, magenta. */
  readonly tint: number;
  /** 0 is grey, and 1 is as stored. */
  readonly saturation: number;
}

export const NEUTRAL: Colour = { exposure: 0, temperature: 0, tint: 0, saturation: 1 };

export const COLOUR_RANGES: Record<keyof Colour, readonly [least: number, most: number]> = {
  exposure: [-8, 8],
  temperature: [-1, 1],
  tint: [-1, 1],
  saturation: [0, 4],
};

/** Rec. 709. */
const LUMA = [0.2126, 0.7152, 0.0722];

/** sRGB is nearly this power, so a gain on light is a gain on encoded values too. */
const GAMMA = 2.2;

export const isNeutral = (colour: Colour): boolean =>
  Object.entries(NEUTRAL).every(([name, value]) => colour[name as keyof Colour] === value);

/** White balance keeps a grey's brightness. Saturation comes after it. */
export function gradeOf(colour: Colour, asset: Asset): number[] {
  const isLinear = 'isLinear' in asset && asset.isLinear;
  const { exposure, temperature, tint, saturation } = colour;
  const balance = [2 ** temperature, 2 ** -tint, 2 ** -temperature];
  const brightness = balance.reduce((sum, gain, k) => sum + LUMA[k] * gain, 0);
  return balance.flatMap((share, from) => {
    const gain = ((2 ** exposure * share) / brightness) ** (isLinear ? 1 : 1 / GAMMA);
    return [0, 1, 2].map(
      (to) => gain * ((1 - saturation) * LUMA[from] + (to === from ? saturation : 0)),
    );
  });
}

/** A colour is 0.5 plus a sum of harmonics, so the constant one also takes what becomes of 0.5. */
export function gradeInPlace({ harmonics, shDegree }: SplatScene, grade: readonly number[]): void {
  for (let at = 0; at < harmonics.length; at += 3) {
    const red = harmonics[at];
    const green = harmonics[at + 1];
    const blue = harmonics[at + 2];
    for (let k = 0; k < 3; k++)
      harmonics[at + k] = grade[k] * red + grade[3 + k] * green + grade[6 + k] * blue;
  }
  const values = 3 * coefficientsOf(shDegree);
  for (let k = 0; k < 3; k++) {
    const offset = (0.5 * (grade[k] + grade[3 + k] + grade[6 + k] - 1)) / SH_C0;
    for (let at = k; at < harmonics.length; at += values) harmonics[at] += offset;
  }
}

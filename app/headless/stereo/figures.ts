// What was measured of a pair, in the units that people use.
import { degrees, type Rectangle } from '../../core/geometry.ts';
import type { DisparityRange, Measured } from './measure.ts';
import type { Region } from './regions.ts';

export const EYE_NAMES = ['left', 'right'] as const;

export interface OneEyeRegion extends Rectangle {
  /** The eye that has it, whose pixels these are. */
  readonly eye: (typeof EYE_NAMES)[number];
  readonly kind: Region['kind'];
}

interface Alignment {
  readonly verticalPx: number;
  readonly rollDegrees: number;
  readonly scale: number;
}

export interface Figures extends Alignment {
  /** A standard error for each of those three. */
  readonly errors: Alignment;
  readonly swapped: boolean;
  /** If not, `swapped` is false for want of evidence. */
  readonly isOrderKnown: boolean;
  readonly brightness: number;
  readonly colour: readonly number[];
  readonly disparityPx: DisparityRange;
}

export const rounded = (value: number, places: number): number => Number(value.toFixed(places)) + 0;

export const percent = (ratio: number): number => 100 * (ratio - 1);

export function figuresOf({ fit: { misfit, errors }, order, tone, disparity }: Measured): Figures {
  const alignment = ({ vertical, roll }: typeof misfit, scale: number): Alignment => ({
    verticalPx: rounded(vertical, 3),
    rollDegrees: rounded(degrees(roll), 4),
    scale: rounded(scale, 5),
  });
  return {
    ...alignment(misfit, Math.exp(misfit.scale)),
    errors: alignment(errors, errors.scale),
    swapped: order === 'swapped' || order === 'beyond',
    isOrderKnown: order !== 'untold',
    brightness: rounded(tone.brightness, 3),
    colour: tone.colour.map((ratio) => rounded(ratio, 3)),
    disparityPx: {
      min: rounded(disparity.min, 1),
      median: rounded(disparity.median, 1),
      max: rounded(disparity.max, 1),
    },
  };
}

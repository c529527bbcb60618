import { linearToSrgb, srgbToLinear, type BlendSpace } from '../core/colour.ts';
import { baseColourOf, coefficientFor, coefficientsOf, type SplatScene } from './splats.ts';

/** The step over which the curve's slope is taken: about as far as highlights move a colour. */
const STEP = 0.05;

/**
 * Rewrites colours from the other blend space into this one. Base colours are exact, and higher
 * bands follow the curve's slope there. Overlapping splats still mix a little differently.
 */
export function recolourInPlace({ harmonics, shDegree }: SplatScene, space: BlendSpace): void {
  const curve = space === 'linear' ? srgbToLinear : linearToSrgb;
  const values = 3 * coefficientsOf(shDegree);
  for (let start = 0; start < harmonics.length; start += values) {
    for (let channel = start; channel < start + 3; channel++) {
      const colour = Math.max(baseColourOf(harmonics[channel]), 0);
      const slope = (curve(colour + STEP) - curve(colour)) / STEP;
      harmonics[channel] = coefficientFor(curve(colour));
      for (let at = channel + 3; at < start + values; at += 3) harmonics[at] *= slope;
    }
  }
}

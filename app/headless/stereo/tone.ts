// How the colours of the second picture differ from the first's, all over.
import { inverse, mapPoint } from '../../scene/homography.ts';
import type { Match } from './corners.ts';
import type { Grid } from './grids.ts';
import { both, LUMA, sample, type Both } from './plane.ts';
import { dot, LeastSquares, median, quantiles, spreadOf, sum } from './statistics.ts';

export interface Tone {
  /** The second's 8-bit values over the first's. */
  readonly brightness: number;
  /** The same for red, green and blue. */
  readonly colour: readonly number[];
  /** The second's less the first's, for each. */
  readonly steps: readonly number[];
}

/** For each match, the mean colour about it in each eye. */
export type Swatches = readonly Both<readonly number[]>[];

export function swatchesOf(grids: Both<Grid>, matches: readonly Match[]): Swatches {
  const toGrid = both((eye) => inverse(grids[eye].toPicture));
  return matches.map(({ x1, y1, x2, y2 }) =>
    both((eye) => {
      const [x, y] = eye ? mapPoint(toGrid[1], x2, y2) : mapPoint(toGrid[0], x1, y1);
      return grids[eye].channels.map(
        (channel) =>
          sum([0, 1, 2, 3].map((i) => sample(channel, x - 1 + 2 * (i & 1), y - 1 + (i & 2)))) / 4,
      );
    }),
  );
}

/** Leaves out the matches that differ most either way, such as those in a missing shadow. */
function compared(
  swatches: Swatches,
  weights: readonly number[],
): { ratio: number; steps: number } {
  const pairs = swatches.map((swatch) => swatch.map((colour) => dot(colour, weights)));
  const ratios = pairs.map(([first, second]) => (second + 1) / (first + 1));
  const [low, high] = quantiles(ratios, 0.25, 0.75);
  const kept = pairs.filter((_, i) => ratios[i] >= low && ratios[i] <= high);
  const [first, second] = both((eye) => sum(kept.map((pair) => pair[eye])) / kept.length);
  return { ratio: (second + 0.01) / (first + 0.01), steps: second - first };
}

export function toneOf(swatches: Swatches): Tone {
  const channels = [0, 1, 2].map((k) => compared(swatches, [0, 0, 0].with(k, 1)));
  return {
    brightness: compared(swatches, LUMA).ratio,
    colour: channels.map(({ ratio }) => ratio),
    steps: channels.map(({ steps }) => steps),
  };
}

/** A gain, an offset and a missing sRGB curve are all sums of these, nearly. */
const termsOf = (value: number): number[] => [value / 255, Math.sqrt(Math.max(value, 0) / 255), 1];

/**
 * Brings the brighter grid to the other's tone, so that a difference all over is not found again in
 * each region. The brighter has lost less to rounding.
 */
export function equalise(grids: Both<Grid>, swatches: Swatches, tone: Tone): void {
  tone.steps.forEach((steps, k) => {
    if (Math.abs(steps) < 1) return;
    const eye = Number(steps > 0);
    const terms = swatches.map((swatch) => termsOf(swatch[eye][k]));
    const changes = swatches.map((swatch) => swatch[1 - eye][k] - swatch[eye][k]);
    let curve = [0, 0, median(changes)];
    for (let step = 0; step < 6; step++) {
      const residuals = changes.map((change, i) => change - dot(terms[i], curve));
      const spread = spreadOf(residuals) + 0.3;
      const squares = new LeastSquares([1e-6, 1e-4, 1e-2]);
      residuals.forEach((each, i) =>
        squares.add(terms[i], changes[i], 1 / (spread ** 2 + each ** 2)),
      );
      curve = squares.solve();
    }
    const table = Array.from({ length: 256 }, (_, value) => dot(termsOf(value), curve));
    // What is white in one may have been cut off, and be any lighter colour in the other.
    const ceiling = 255 + table[255];
    const [{ values }, { values: others }] = [eye, 1 - eye].map((each) => grids[each].channels[k]);
    for (let i = 0; i < values.length; i++) {
      values[i] = Math.max(0, values[i] + table[Math.round(values[i])]);
      others[i] = Math.min(others[i], ceiling);
    }
  });
}

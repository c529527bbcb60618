// Two sound eyes see a point on one row, however near it is. So the rows of the matches alone say how
// one picture is shifted, turned and scaled against the other.
import type { Size } from '../../core/geometry.ts';
import { seededRandom } from '../../core/random.ts';
import {
  chain,
  mapPoint,
  scaleBy,
  shiftBy,
  turnBy,
  type Homography,
} from '../../scene/homography.ts';
import type { Match } from './corners.ts';
import { both, type Both } from './plane.ts';
import { dot, LeastSquares, spreadOf, sum } from './statistics.ts';

const SOUND = {
  /** These three are of the second picture, about its middle: in pixels, radians and a logarithm. */
  vertical: 0,
  roll: 0,
  scale: 0,
  /** The tangent of each eye's outward turn, times the picture's height over the focal length. */
  cant: 0,
  /** The row that cant does not bend, in heights below the middle. */
  horizon: 0,
  /** In radians, between the rows of both pictures and the line through the eyes. */
  tilt: 0,
};
export type Misfit = typeof SOUND;
type Term = keyof Misfit;

/** What is known beforehand: the rectifiers of the frusta, or else just a move to the middle. */
export interface Frame {
  readonly size: Size;
  readonly expected: Both<Homography>;
}

export interface Fit {
  readonly misfit: Misfit;
  /** A standard error for each. */
  readonly errors: Misfit;
  /** From each picture's pixels to a plane in which matches share a row. */
  readonly rectifiers: Both<Homography>;
  /** Of each match, in its own errors. */
  readonly residuals: readonly number[];
}

export function rectifiersFor({ size, expected }: Frame, misfit: Misfit): Both<Homography> {
  const { vertical, roll, scale, cant, horizon, tilt } = misfit;
  const { width, height } = size;
  const undone = chain(
    shiftBy(-width / 2, -height / 2 - vertical),
    turnBy(-roll),
    scaleBy(Math.exp(-scale)),
    shiftBy(width / 2, height / 2),
  );
  return both((eye) =>
    chain(
      eye ? chain(undone, expected[1]) : expected[0],
      turnBy(tilt),
      shiftBy(0, -horizon * height),
      [1, 0, (eye ? -cant : cant) / height, 0, 1, 0, 0, 0, 1],
    ),
  );
}

/** Where the second eye sees a match, less where the first does. */
export function offsetOf([first, second]: Both<Homography>, match: Match): [x: number, y: number] {
  const [from, to] = [mapPoint(first, match.x1, match.y1), mapPoint(second, match.x2, match.y2)];
  return [to[0] - from[0], to[1] - from[1]];
}

const TRIES = 500;
/** No fault turns or scales a picture by more, so a fit that does is of mismatches. */
const MOST_SLOPE = 0.25;

/** RANSAC: the most matches that any one smooth change of rows explains, to about a pixel. */
export function consensusOf(matches: readonly Match[], { size, expected }: Frame): Match[] {
  const side = Math.max(size.width, size.height);
  const equations = matches.map((match) => {
    const [x, y] = [
      (match.x1 + match.x2 - size.width) / 2 / side,
      (match.y1 - size.height / 2) / side,
    ];
    return { terms: [1, x, y, x * y], value: offsetOf(expected, match)[1], match };
  });
  const agreeingWith = (chosen: typeof equations) => {
    const squares = new LeastSquares([1e-9, 1e-5, 1e-5, 1e-5]);
    for (const { terms, value } of chosen) squares.add(terms, value);
    const fit = squares.solve();
    if (Math.max(Math.abs(fit[1]), Math.abs(fit[2]), Math.abs(fit[3]) / 4) > MOST_SLOPE * side)
      return [];
    return equations.filter(
      ({ terms, value, match }) => Math.abs(dot(terms, fit) - value) < 3 * match.error,
    );
  };
  const random = seededRandom(1);
  let best: typeof equations = [];
  for (let i = 0; i < TRIES && matches.length > 0; i++) {
    const found = agreeingWith(
      [0, 1, 2, 3].map(() => equations[Math.floor(random() * matches.length)]),
    );
    if (found.length > best.length) best = found;
  }
  return agreeingWith(agreeingWith(best)).map(({ match }) => match);
}

/** Cauchy's weight halves at this many spreads. */
const WILD = 2.4;
const LEAST_SPREAD = 0.5;
const spreadIn = (residuals: readonly number[]): number =>
  Math.max(spreadOf(residuals), LEAST_SPREAD);

/** Gauss-Newton, reweighted at each step so that mismatches fade. Other terms stay as in `start`. */
export function fitTerms(
  matches: readonly Match[],
  frame: Frame,
  free: readonly Term[],
  start = SOUND,
): Fit {
  const residualsAt = (misfit: Misfit): number[] => {
    const rectifiers = rectifiersFor(frame, misfit);
    return matches.map((match) => offsetOf(rectifiers, match)[1] / match.error);
  };
  const [misfit, errors, NUDGE] = [{ ...start }, { ...SOUND }, 1e-6];
  for (let step = 0; step < 12; step++) {
    const residuals = residualsAt(misfit);
    const spread = spreadIn(residuals);
    const nudged = free.map((term) => residualsAt({ ...misfit, [term]: misfit[term] + NUDGE }));
    const squares = new LeastSquares(free.map((term) => (term === 'vertical' ? 1e-6 : 1)));
    residuals.forEach((residual, i) => {
      const slopes = nudged.map((each) => (each[i] - residual) / NUDGE);
      squares.add(slopes, -residual, 1 / (spread ** 2 + (residual / WILD) ** 2));
    });
    const [moves, covariance] = [squares.solve(), squares.covariance()];
    free.forEach((term, k) => {
      misfit[term] += moves[k];
      errors[term] = Math.sqrt(covariance[k][k]);
    });
    if (free.every((term, k) => Math.abs(moves[k]) < 0.05 * errors[term])) break;
  }
  return {
    misfit,
    errors,
    rectifiers: rectifiersFor(frame, misfit),
    residuals: residualsAt(misfit),
  };
}

export const inliersOf = (matches: readonly Match[], { residuals }: Fit): Match[] => {
  const most = 4 * spreadIn(residuals);
  return matches.filter((_, i) => Math.abs(residuals[i]) < most);
};

/** Whether `other` explains the matches so much better that chance is no reason. */
function improves(other: Fit, on: Fit, margin = 20 + 0.1 * on.residuals.length): boolean {
  const scale = WILD * Math.min(spreadIn(on.residuals), spreadIn(other.residuals));
  const cost = ({ residuals }: Fit): number =>
    WILD ** 2 * sum(residuals.map((residual) => Math.log1p((residual / scale) ** 2)));
  return cost(on) - cost(other) > margin;
}

/** How far the matches' disparities are from those of one flat surface, in pixels. */
function reliefOf(matches: readonly Match[], { rectifiers }: Fit): number {
  const squares = new LeastSquares([1e-6, 1e-6, 1e-6]);
  const equations = matches.map((match) => ({
    terms: [1, match.x1, match.y1],
    value: offsetOf(rectifiers, match)[0],
  }));
  for (const { terms, value } of equations) squares.add(terms, value);
  const plane = squares.solve();
  return spreadOf(equations.map(({ terms, value }) => dot(terms, plane) - value));
}

/** On a flatter scene, tilt cannot be told from shift, roll and scale. */
const LEAST_RELIEF = 0.75;

/** No headset's axis is further than this share of the height from the middle. */
const MOST_HORIZON = 0.15;

/** The simplest account of the matches. A term that they do not call for would only add noise. */
export function fitGeometry(matches: readonly Match[], frame: Frame, knowsFrusta: boolean): Fit {
  const usual: Term[] = ['vertical', 'roll', 'scale'];
  const plain = fitTerms(matches, frame, usual);
  const canted = fitTerms(matches, frame, [...usual, 'cant'], plain.misfit);
  const isCanted = improves(canted, plain);
  const best = isCanted ? canted : plain;
  if (isCanted && !knowsFrusta) {
    // Cant about a horizon off the middle looks much like roll, and is sound.
    const start = { ...canted.misfit, roll: 0 };
    const sound = fitTerms(matches, frame, ['vertical', 'scale', 'cant', 'horizon'], start);
    if (Math.abs(sound.misfit.horizon) < MOST_HORIZON && !improves(canted, sound, 10))
      return { ...sound, errors: { ...sound.errors, roll: canted.errors.roll } };
  }
  if (reliefOf(matches, best) < LEAST_RELIEF) return best;
  const tilted = fitTerms(
    matches,
    frame,
    [...usual, ...(isCanted ? ['cant' as const] : []), 'tilt'],
    best.misfit,
  );
  return improves(tilted, best) ? tilted : best;
}

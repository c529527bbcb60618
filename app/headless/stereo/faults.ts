// Says which of a pair's figures would hurt in a headset.
import { degrees } from '../../core/geometry.ts';
import { counted } from '../../core/text.ts';
import { percent, rounded, type Figures, type OneEyeRegion } from './figures.ts';
import { offsetOf } from './geometry.ts';
import type { Measured } from './measure.ts';
import { quantiles } from './statistics.ts';

/** How far each figure may be from a sound pair's. */
export interface PairLimits {
  /** Pixels. */
  readonly maxVertical?: number;
  /** Degrees. */
  readonly maxRoll?: number;
  /** These two are in per cent. `maxColour` is for the brightness, and for each channel against it. */
  readonly maxScale?: number;
  readonly maxColour?: number;
  /** Pixels, from the farthest point to the nearest. */
  readonly maxDisparity?: number;
}

const USUAL_LIMITS: Required<PairLimits> = {
  maxVertical: 0.25,
  maxRoll: 0.1,
  maxScale: 0.2,
  maxColour: 4,
  maxDisparity: Infinity,
};

export interface Fault {
  // prettier-ignore
  readonly kind: 'vertical' | 'roll' | 'scale' | 'keystone' | 'tilt' | 'swapped' | 'brightness' | 'colour'
    | 'disparity' | 'divergent' | 'one-eye' | 'identical' | 'blank' | 'flipped' | 'unrelated';
  readonly message: string;
  /** The limit that it is past, if it has one. */
  readonly limit?: keyof PairLimits;
}

/** Such as "1.5 px lower". */
const worded = (value: number, places: number, unit: string, ways: string): string =>
  `${Math.abs(value).toFixed(places)}${unit} ${ways.split('/')[Number(value < 0)]}`;

/** Rounding and compression can make a ratio of dark colours anything. */
const LEAST_STEPS = 2;
/** In pixels. Keystone and tilt count when they part the rows by more than this somewhere. */
const MOST_BEND = 1;
const MOST_DIVERGENCE = 2;

export function limitFaults(
  figures: Figures,
  { tone }: Measured,
  limits: PairLimits,
  slackPx: number,
): Fault[] {
  const { verticalPx, rollDegrees, scale, errors, brightness, colour, disparityPx } = figures;
  const faults: Fault[] = [];
  const check = (
    kind: Fault['kind'],
    limit: keyof PairLimits,
    value: number,
    error: number,
    message: string,
  ) => {
    if (Math.abs(value) > (limits[limit] ?? Math.max(USUAL_LIMITS[limit], 4 * error)))
      faults.push({ kind, message, limit });
  };
  const is = (...words: Parameters<typeof worded>): string =>
    `the right eye is ${worded(...words)}`;
  check(
    'vertical',
    'maxVertical',
    verticalPx,
    errors.verticalPx + slackPx / 4,
    is(verticalPx, 2, ' px', 'lower/higher'),
  );
  check(
    'roll',
    'maxRoll',
    rollDegrees,
    errors.rollDegrees,
    is(rollDegrees, 2, '°', 'clockwise/anticlockwise'),
  );
  check(
    'scale',
    'maxScale',
    percent(scale),
    100 * errors.scale,
    is(percent(scale), 2, '%', 'larger/smaller'),
  );
  if (Math.max(...tone.steps.map(Math.abs)) > LEAST_STEPS) {
    check(
      'brightness',
      'maxColour',
      percent(brightness),
      0,
      is(percent(brightness), 1, '%', 'brighter/darker'),
    );
    const [[cast, name]] = colour
      .map((ratio, k) => [percent(ratio / brightness), ['red', 'green', 'blue'][k]] as const)
      .sort((a, b) => Math.abs(b[0]) - Math.abs(a[0]));
    check(
      'colour',
      'maxColour',
      cast,
      0,
      `the right eye has ${worded(cast, 1, '%', 'more/less')} ${name}`,
    );
  }
  const range = disparityPx.max - disparityPx.min;
  check('disparity', 'maxDisparity', range, 0, `disparity spans ${range.toFixed(1)} px`);
  return faults;
}

/** By how many pixels keystone and tilt part the rows, at the worst of what was matched. */
function bendsOf({ fit: { misfit }, matches, frame: { size }, disparity }: Measured) {
  const { cant, roll, tilt } = misfit;
  const bends = matches.map(({ x1, y1, x2 }) =>
    Math.abs((x1 + x2 - size.width) * (y1 / size.height - 0.5)),
  );
  // One eye's roll is a fault already. This is what both have.
  const shared = Math.min(Math.abs(tilt), Math.abs(tilt - roll));
  return {
    keystone: cant * quantiles(bends, 0.98)[0],
    tiltDegrees: degrees(shared),
    tiltPixels: shared * (disparity.max - disparity.min),
  };
}

export function otherFaults(
  figures: Figures,
  measured: Measured,
  regions: readonly OneEyeRegion[],
): Fault[] {
  const { knowsFrusta, isIdentical, matches, fit, order } = measured;
  const { keystone, tiltDegrees, tiltPixels } = bendsOf(measured);
  const { swapped } = figures;
  // From the features, which are surer than the cells.
  const [beyond] = quantiles(
    matches.map((match) => offsetOf(fit.rectifiers, match)[0]),
    0.95,
  );
  const faults: Fault[] = [];
  const add = (kind: Fault['kind'], message: string) => faults.push({ kind, message });
  if (isIdentical) return [{ kind: 'identical', message: 'both eyes have the same picture' }];
  const doubt = order === 'beyond' ? ', or have other frusta than those given' : '';
  if (swapped) add('swapped', `the eyes are swapped${doubt}`);
  else if (knowsFrusta && beyond > MOST_DIVERGENCE)
    add(
      'divergent',
      `part of the scene is ${beyond.toFixed(1)} px beyond infinity, so the eyes must diverge`,
    );
  // With no frusta to go by, eyes that turn outwards are a canted headset's.
  if (!swapped && (knowsFrusta ? Math.abs(keystone) : -keystone) > MOST_BEND) {
    const inwards = knowsFrusta
      ? 'turned in more than the given cant'
      : `toed in, ${order === 'untold' ? 'canted and swapped, ' : ''}or distorted for lenses`;
    const turned = keystone < 0 ? inwards : 'turned out more than the given cant';
    add(
      'keystone',
      `the eyes are ${turned}, which parts their rows by up to ${Math.abs(keystone).toFixed(1)} px`,
    );
  }
  if (tiltPixels > MOST_BEND / 2 && tiltDegrees > 0.5)
    add('tilt', `the line through the eyes is tilted ${tiltDegrees.toFixed(1)}° from their rows`);
  for (const { eye, kind, x, y, width, height } of regions) {
    const what = kind === 'darker' ? 'a shadow or dark thing' : 'something';
    add('one-eye', `only the ${eye} eye has ${what} at ${x},${y} (${width}x${height})`);
  }
  return faults;
}

export function notesOn({ errors, swapped }: Figures, measured: Measured): string[] {
  const { order, knowsFrusta, isIdentical, regions, disparity } = measured;
  const highlights = regions.filter(({ kind }) => kind === 'highlight').length;
  const isRough =
    2 * errors.verticalPx > USUAL_LIMITS.maxVertical ||
    2 * errors.rollDegrees > USUAL_LIMITS.maxRoll;
  const isCanted = !knowsFrusta && !swapped && bendsOf(measured).keystone > MOST_BEND;
  return [
    isCanted &&
      'the eyes turn outwards, as canted displays do; give their frusta to measure roll precisely',
    isRough &&
      !isCanted &&
      `the detail is sparse, so the figures may be out by ${rounded(2 * errors.verticalPx, 2)} px and ${rounded(2 * errors.rollDegrees, 2)}°`,
    order === 'untold' &&
      !isIdentical &&
      (!knowsFrusta && disparity.median < 0
        ? 'the eyes may be swapped, or just converge in front of the scene; give their frusta to tell'
        : 'too little hides anything else to tell whether the eyes are swapped'),
    highlights > 0 &&
      `${counted(highlights, 'highlight')} in only one eye, which gloss can explain`,
  ].filter((note) => note !== false);
}

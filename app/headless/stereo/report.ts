// All that is said of a pair: its figures and faults, or why it has none.
import type { Size } from '../../core/geometry.ts';
import { counted } from '../../core/text.ts';
import { limitFaults, notesOn, otherFaults, type Fault, type PairLimits } from './faults.ts';
import {
  EYE_NAMES,
  figuresOf,
  percent,
  rounded,
  type Figures,
  type OneEyeRegion,
} from './figures.ts';
import type { Measured, Unmatched } from './measure.ts';

/** The keys of `vitrail layers LEFT RIGHT --json`. Unmatched pictures have null for each figure. */
export type PairReport = (Figures | Record<keyof Figures, null>) & {
  readonly size: Size;
  readonly matches: number;
  readonly oneEyeOnly: readonly OneEyeRegion[];
  readonly faults: readonly Fault[];
  readonly notes: readonly string[];
};

function unmatchedReport(result: Unmatched, size: Size): PairReport {
  const { why } = result;
  const message = {
    plain: 'there is too little detail to match the eyes',
    unrelated:
      'the eyes cannot be matched: they show different things, or one pattern over and over',
    flipped: 'one eye is upside down',
    blank: `the ${EYE_NAMES['eye' in result ? result.eye : 0]} eye is blank`,
  }[why];
  return {
    size,
    matches: 0,
    ...{ verticalPx: null, rollDegrees: null, scale: null, errors: null, swapped: null },
    ...{ isOrderKnown: null, brightness: null, colour: null, disparityPx: null },
    oneEyeOnly: [],
    faults: why === 'plain' ? [] : [{ kind: why, message }],
    notes: why === 'plain' ? [message] : [],
  };
}

/** `slackPx` is how far the given frusta may put the rows out. */
export function reportOn(
  result: Measured | Unmatched,
  { width, height }: Size,
  limits: PairLimits,
  slackPx: number,
): PairReport {
  const size = { width, height };
  if ('why' in result) return unmatchedReport(result, size);
  const figures = figuresOf(result);
  const oneEyeOnly = result.regions
    .filter(({ kind }) => kind !== 'highlight')
    .map((region) => {
      const [x, y] = [Math.max(region.x, 0), Math.max(region.y, 0)];
      const right = Math.min(region.x + region.width, width);
      const bottom = Math.min(region.y + region.height, height);
      return {
        eye: EYE_NAMES[region.eye],
        x,
        y,
        width: right - x,
        height: bottom - y,
        kind: region.kind,
      };
    });
  return {
    size,
    matches: result.matches.length,
    ...figures,
    oneEyeOnly,
    faults: [
      ...limitFaults(figures, result, limits, slackPx),
      ...otherFaults(figures, result, oneEyeOnly),
    ],
    notes: notesOn(figures, result),
  };
}

/** The figures in words, for a table. */
export function reportFacts(report: PairReport): [name: string, value: string][] {
  if (report.verticalPx === null) return [];
  const { verticalPx, rollDegrees, scale, swapped, brightness, colour, disparityPx, matches } =
    report;
  const signed = (value: number, places: number): string =>
    `${value > 0 && rounded(value, places) ? '+' : ''}${rounded(value, places).toFixed(places)}`;
  return [
    ['Vertical', `${signed(verticalPx, 2)} px`],
    ['Roll', `${signed(rollDegrees, 2)}°`],
    ['Scale', `${signed(percent(scale), 2)}%`],
    ['Swapped', swapped ? 'yes' : report.isOrderKnown ? 'no' : 'cannot be told'],
    ['Brightness', `${signed(percent(brightness), 1)}%`],
    ['Red, green, blue', colour.map((ratio) => `${signed(percent(ratio), 0)}%`).join(', ')],
    ['Disparity', `${disparityPx.min} to ${disparityPx.max} px, median ${disparityPx.median}`],
    ['Matched', counted(matches, 'feature')],
  ];
}

// The display list: all that the interface ever draws. Lengths are in points, not pixels.
import type { Bitmap } from '../core/colour.ts';
import type { Rectangle } from '../core/geometry.ts';

export const COLOURS = {
  page: '#14161a',
  panel: '#1b1e24',
  raised: '#282c35',
  hovered: '#343a46',
  line: '#30353f',
  text: '#e6e8ec',
  muted: '#98a0ae',
  faint: '#5f6775',
  accent: '#7aa2f7',
  chosen: '#2c3d63',
  onAccent: '#10131a',
  wrong: '#f7768e',
  right: '#9ece6a',
  caution: '#e0af68',
  /** Over a picture, where the accent would be lost. */
  highlight: '#ffd84f',
} as const;

/** Of X, Y and Z. */
export const AXIS_COLOURS = [COLOURS.wrong, COLOURS.right, COLOURS.accent];

export type Tone = 'text' | 'muted' | 'faint' | 'accent' | 'wrong' | 'right' | 'caution';

export const FONTS = {
  title: { size: 20, line: 28, face: 'bold' },
  strong: { size: 13, line: 19, face: 'bold' },
  body: { size: 13, line: 19, face: 'regular' },
  small: { size: 12, line: 17, face: 'regular' },
  tiny: { size: 10, line: 12, face: 'regular' },
  code: { size: 11.5, line: 17, face: 'mono' },
} as const;

export type Font = keyof typeof FONTS;

/** The width of a line of text. */
export type Measure = (text: string, font: Font) => number;

export type Point = readonly [x: number, y: number];

export type Shape =
  | ({ kind: 'box'; radius: number; fill?: string; stroke?: string } & Rectangle)
  /** `y` is the middle of the line. */
  | { kind: 'text'; text: string; x: number; y: number; font: Font; colour: string }
  | { kind: 'line'; points: readonly Point[]; colour: string; width: number; fill?: string }
  /** An SVG path on a grid of 20 by 20. */
  | { kind: 'icon'; path: string; x: number; y: number; size: number; colour: string }
  | ({ kind: 'image'; image: { readonly bitmap: Bitmap } } & Rectangle)
  | ({ kind: 'clip'; shapes: readonly Shape[] } & Rectangle);

export const box = (
  area: Rectangle,
  fill: string | undefined,
  radius = 0,
  stroke?: string,
): Shape => {
  const { x, y, width, height } = area;
  return { kind: 'box', x, y, width, height, radius, fill, stroke };
};

export const line = (
  points: readonly Point[],
  colour: string,
  width = 1,
  fill?: string,
): Shape => ({
  kind: 'line',
  points,
  colour,
  width,
  fill,
});

export const around = ([x, y]: Point, radius: number): Rectangle => ({
  x: x - radius,
  y: y - radius,
  width: 2 * radius,
  height: 2 * radius,
});

// A lens's border or a hidden-area mask is black, and lies alike in both pictures, or as in a mirror.
// What it hides from one eye is not missing.
import type { Bitmap } from '../../core/colour.ts';
import { both, type Both } from './plane.ts';

/** From its first column to just past its last. */
export type Span = readonly [from: number, to: number];

/** Compression lifts black by up to this. */
export const BLACK = 12;
/** And by more, this many pixels from an edge. */
const RINGING = 4;
/** A narrower share of a row is more likely a thing on a black background. */
const LEAST_SHARE = 0.5;

function litSpan({ width, pixels }: Bitmap, y: number): Span {
  const isBlack = (x: number): boolean => {
    const i = 4 * (y * width + x);
    return Math.max(pixels[i], pixels[i + 1], pixels[i + 2]) <= BLACK;
  };
  let [from, to] = [0, width];
  while (from < to && isBlack(from)) from++;
  while (from < to && isBlack(to - 1)) to--;
  return [from, to];
}

/** For each eye and row, what is within the border. */
export function spansWithinBorder(pictures: Both<Bitmap>): Both<Span[]> {
  const { width, height } = pictures[0];
  const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= RINGING + width / 200;
  const rows = Array.from({ length: height }, (_, y): Both<Span> => {
    const spans = both((eye) => litSpan(pictures[eye], y));
    const [[from, to], [otherFrom, otherTo]] = spans;
    const isAlike = isNear(from, otherFrom) && isNear(to, otherTo);
    const isMirrored = isNear(from, width - otherTo) && isNear(to, width - otherFrom);
    return (isAlike || isMirrored) && to - from > LEAST_SHARE * width
      ? spans
      : both(() => [0, width]);
  });
  return both((eye) =>
    rows.map((_, y): Span => {
      const near = rows.slice(Math.max(0, y - RINGING), y + RINGING + 1).map((row) => row[eye]);
      return [Math.max(...near.map(([from]) => from)), Math.min(...near.map(([, to]) => to))];
    }),
  );
}

// The comments by which a PLY of points says where on Earth it lies.
import { isOnEarth, type LonLat } from './geographic.ts';

const SYSTEM = 'Coordinate system: ';
const ANCHOR = /^Metres east and north of: longitude (\S+) latitude (\S+)$/;
const OF_DEGREES = 'For longitude and latitude: ';
const MOVED = 'Before it was moved: ';

/** Readers that are built on RPly refuse a line of more than 1,024 characters. */
const SHORT_LINES = /.{1,900}/g;

/** A header is ASCII, and a line break in it would end the comment. */
export function systemComments(description: string): string[] {
  const text = description.replace(/[\s\0]+/g, ' ').replace(/[^ -~]/g, '?');
  return (text.trim().match(SHORT_LINES) ?? []).map((line) => SYSTEM + line);
}

export function anchorIn(comments: readonly string[]): LonLat | undefined {
  const match = comments.map((comment) => ANCHOR.exec(comment)).find(Boolean);
  const middle = [Number(match?.[1]), Number(match?.[2])] as const;
  return isOnEarth(middle) ? middle : undefined;
}

/** The system is that of the degrees, which are no longer x and y. */
export const afterLayingOut = (comments: readonly string[], anchor: LonLat): string[] => [
  ...comments.map((each) => (each.startsWith(SYSTEM) ? OF_DEGREES + each : each)),
  `Metres east and north of: longitude ${anchor[0]} latitude ${anchor[1]}`,
];

/** Such comments stay as a record, in a form that is not taken for the truth. */
export const afterMoving = (comments: readonly string[]): string[] =>
  comments.map((each) => (each.startsWith(SYSTEM) || ANCHOR.test(each) ? MOVED + each : each));

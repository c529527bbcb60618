/** In doubles, as are all coordinates on the CPU. gl-matrix works on these in place. */
export type Vec3 = [x: number, y: number, z: number];

export const vector = (): Vec3 => [0, 0, 0];

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Box {
  readonly min: Vec3;
  readonly max: Vec3;
}

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

export const radians = (degrees: number): number => (degrees * Math.PI) / 180;

export const sizeText = ({ width, height }: Size): string => `${width}x${height}`;

export const isEmpty = ({ width, height }: Size): boolean => width === 0 || height === 0;

export const sameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;

/** The smallest rectangle of whole pixels that holds all of these. */
export function enclose(rectangles: readonly Rectangle[]): Rectangle {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of rectangles) {
    [left, top] = [Math.min(left, Math.floor(x)), Math.min(top, Math.floor(y))];
    [right, bottom] = [
      Math.max(right, Math.ceil(x + width)),
      Math.max(bottom, Math.ceil(y + height)),
    ];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

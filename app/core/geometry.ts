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

/** Takes a point p to scale * turn * p + shift. */
export interface Transform {
  /** Column-major: a rotation, or a mirror. */
  readonly turn: number[];
  readonly scale: number;
  readonly shift: Vec3;
}

export const IDENTITY: Transform = {
  turn: [1, 0, 0, 0, 1, 0, 0, 0, 1],
  scale: 1,
  shift: [0, 0, 0],
};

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

export const degrees = (angle: number): number => (angle * 180) / Math.PI;

export const contains = ({ x, y, width, height }: Rectangle, atX: number, atY: number): boolean =>
  atX >= x && atX < x + width && atY >= y && atY < y + height;

/** Turns `way` about the unit vector `axis`, by the right-hand rule. */
export function turnAbout(way: Vec3, axis: Vec3, angle: number, out = vector()): Vec3 {
  const [x, y, z] = way;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const along = (axis[0] * x + axis[1] * y + axis[2] * z) * (1 - cos);
  out[0] = x * cos + (axis[1] * z - axis[2] * y) * sin + axis[0] * along;
  out[1] = y * cos + (axis[2] * x - axis[0] * z) * sin + axis[1] * along;
  out[2] = z * cos + (axis[0] * y - axis[1] * x) * sin + axis[2] * along;
  return out;
}

/** The largest rectangle of whole pixels and this shape that fits in `room`, centred in it. */
export function fitInside(shape: Size, room: Rectangle, mostScale = Infinity): Rectangle {
  const scale = Math.min(room.width / shape.width, room.height / shape.height, mostScale);
  const [width, height] = [shape.width, shape.height].map((side) =>
    Math.max(1, Math.round(side * scale)),
  );
  const [x, y] = [room.x + (room.width - width) / 2, room.y + (room.height - height) / 2];
  return { x: Math.max(0, Math.floor(x)), y: Math.max(0, Math.floor(y)), width, height };
}

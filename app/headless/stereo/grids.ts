// Both pictures made small and rectified, so that a point can be sought along one row.
import type { Bitmap } from '../../core/colour.ts';
import { enclose, type Size } from '../../core/geometry.ts';
import {
  chain,
  inverse,
  mapPoint,
  scaleBy,
  shiftBy,
  type Homography,
} from '../../scene/homography.ts';
import { spansWithinBorder, type Span } from './border.ts';
import { blankPlane, blurred, both, planeOf, sample, type Both, type Plane } from './plane.ts';

export interface Grid extends Size {
  readonly channels: readonly Plane[];
  /** 1 for each cell that is within the picture and its border. */
  readonly isInside: Uint8Array;
  readonly toPicture: Homography;
}

export interface Grids {
  readonly grids: Both<Grid>;
  /** Pixels in a cell's side. */
  readonly step: number;
  /** The disparity in pixels of two cells of one column. */
  readonly least: number;
  /** A point of the first is from 0 to this many cells, less one, further left in the second. */
  readonly shifts: number;
}

const MOST_CELLS = 170_000;
/** Cells times shifts, which time and memory follow. */
const MOST_COSTS = 12_000_000;

function gridOf(
  picture: Bitmap,
  spans: readonly Span[],
  size: Size,
  step: number,
  toPicture: Homography,
): Grid {
  const by = Math.max(1, Math.min(Math.round(step), picture.width >> 1, picture.height >> 1));
  const sources = [0, 1, 2].map((k) => blurred(planeOf(picture, [0, 0, 0].with(k, 1), by)));
  const channels = sources.map(() => blankPlane(size));
  const isInside = new Uint8Array(size.width * size.height);
  for (let i = 0; i < isInside.length; i++) {
    const [x, y] = mapPoint(toPicture, (i % size.width) + 0.5, Math.floor(i / size.width) + 0.5);
    const span = spans[Math.floor(y)];
    isInside[i] = Number(
      !!span && Math.min(x - span[0], span[1] - x, y, picture.height - y) > step,
    );
    for (let k = 0; k < 3; k++) channels[k].values[i] = sample(sources[k], x / by, y / by);
  }
  return { ...size, channels, isInside, toPicture };
}

/** They cover what both eyes may see, at disparities from `least` to `most` pixels. */
export function rectify(
  pictures: Both<Bitmap>,
  rectifiers: Both<Homography>,
  [least, most]: readonly number[],
): Grids {
  const { width, height } = pictures[0];
  // A strong cant stretches the far edge without bound, and that part is the one eye's alone.
  const [first, second] = both((eye) => {
    const [middleX, middleY] = mapPoint(rectifiers[eye], width / 2, height / 2);
    return enclose(
      [0, 1, 2, 3].map((i) => {
        const [x, y] = mapPoint(rectifiers[eye], (i & 1) * width, (i >> 1) * height);
        return {
          x: i & 1 ? Math.min(x, middleX + width) : Math.max(x, middleX - width),
          y: i >> 1 ? Math.min(y, middleY + 0.6 * height) : Math.max(y, middleY - 0.6 * height),
          width: 0,
          height: 0,
        };
      }),
    );
  });
  const left = Math.max(first.x - (most - least), second.x + least);
  const right = Math.min(first.x + first.width, second.x + second.width + most);
  const top = Math.max(first.y, second.y);
  const across = Math.max(right - left, 1);
  const down = Math.max(Math.min(first.y + first.height, second.y + second.height) - top, 1);
  const step = Math.max(
    1,
    Math.sqrt((across * down) / MOST_CELLS),
    Math.cbrt((across * down * (most - least)) / MOST_COSTS),
  );
  const size = { width: Math.ceil(across / step), height: Math.ceil(down / step) };
  const spans = spansWithinBorder(pictures);
  const grids = both((eye) => {
    const origin = shiftBy(eye ? left - least : left, top);
    return gridOf(
      pictures[eye],
      spans[eye],
      size,
      step,
      chain(scaleBy(step), origin, inverse(rectifiers[eye])),
    );
  });
  return { grids, step, least, shifts: Math.ceil((most - least) / step) + 1 };
}

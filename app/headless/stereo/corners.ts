// Finds corners in both pictures, and pairs those that look alike, to about a pixel of one level.
import { blankPlane, blurred, both, sample, type Both, type Plane } from './plane.ts';

/** One feature, in the whole pixels of each picture. */
export interface Match {
  readonly x1: number;
  readonly y1: number;
  readonly x2: number;
  readonly y2: number;
  /** How far `y2` may be out. */
  readonly error: number;
}

interface Corner {
  readonly x: number;
  readonly y: number;
  readonly strength: number;
}

/** The square of a gradient, in 8-bit steps a pixel. Less could be rounding. */
const LEAST_STRENGTH = 0.12;
const MARGIN = 5;
/** The second has more, so that each of the first's is likely to be among them. */
const MOST_CORNERS = [1200, 6000];
/** Shares of the picture. A headset's frusta alone can shift it by a third. */
const REACH = { across: 0.6, down: 0.12 };
const SIDE = 7;
const PATCH = SIDE * SIDE;
const LEAST_LIKENESS = 0.7;
/** The best must be this much less unlike than any other, or the pattern repeats. */
const UNIQUENESS = 0.7;

/** Shi and Tomasi's measure: the gradient in the direction where it is least. */
function strengthsOf(plane: Plane): Float32Array {
  const { width, height, values } = plane;
  const products = [0, 1, 2].map(() => blankPlane(plane));
  for (let i = width; i < (height - 1) * width; i++) {
    const across = (values[i + 1] - values[i - 1]) / 2;
    const down = (values[i + width] - values[i - width]) / 2;
    products[0].values[i] = across * across;
    products[1].values[i] = across * down;
    products[2].values[i] = down * down;
  }
  const [xx, xy, yy] = products.map((each) => blurred(blurred(blurred(each))).values);
  for (let i = 0; i < xx.length; i++)
    xx[i] = (xx[i] + yy[i]) / 2 - Math.sqrt(((xx[i] - yy[i]) / 2) ** 2 + xy[i] ** 2);
  return xx;
}

/** From the top down. Each part of the picture gives its strongest before any gives its next. */
export function findCorners(plane: Plane, most: number): Corner[] {
  const { width, height } = plane;
  const strengths = strengthsOf(plane);
  const corners: Corner[] = [];
  for (let y = MARGIN; y < height - MARGIN; y++) {
    for (let x = MARGIN, i = y * width + x; x < width - MARGIN; x++, i++) {
      const strength = strengths[i];
      let isPeak = strength > LEAST_STRENGTH;
      for (let k = -1; k <= 1 && isPeak; k++)
        isPeak = strength > strengths[i - width + k] && strength >= strengths[i + width + k];
      if (isPeak && strength > strengths[i - 1] && strength >= strengths[i + 1])
        corners.push({ x: x + 0.5, y: y + 0.5, strength });
    }
  }
  const given = new Uint32Array(16 * 16);
  const partOf = ({ x, y }: Corner) =>
    16 * Math.floor((16 * y) / height) + Math.floor((16 * x) / width);
  return corners
    .sort((a, b) => b.strength - a.strength)
    .map((corner) => ({ corner, turn: given[partOf(corner)]++ }))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, most)
    .map(({ corner }) => corner)
    .sort((a, b) => a.y - b.y);
}

/** A patch about each corner, of mean 0 and length 1, so that a dot product is a correlation. */
function describe(plane: Plane, corners: readonly Corner[], scale: number): Float32Array {
  const patches = new Float32Array(corners.length * PATCH);
  corners.forEach(({ x, y }, index) => {
    const patch = patches.subarray(index * PATCH, (index + 1) * PATCH);
    let [total, squares] = [0, 1e-6];
    for (let i = 0; i < PATCH; i++) {
      const [across, down] = [(i % SIDE) - (SIDE >> 1), Math.floor(i / SIDE) - (SIDE >> 1)];
      total += patch[i] = sample(plane, x * scale + 1.5 * across, y * scale + 1.5 * down);
    }
    for (let i = 0; i < PATCH; i++) squares += (patch[i] -= total / PATCH) ** 2;
    for (let i = 0; i < PATCH; i++) patch[i] /= Math.sqrt(squares);
  });
  return patches;
}

function correlation([first, second]: Both<Float32Array>, i: number, j: number): number {
  let total = 0;
  for (let k = 0; k < PATCH; k++) total += first[i * PATCH + k] * second[j * PATCH + k];
  return total;
}

export function matchCorners(pyramids: Both<readonly Plane[]>, level: number): Match[] {
  const { width, height } = pyramids[0][level];
  const corners = both((eye) => findCorners(pyramids[eye][level], MOST_CORNERS[eye]));
  const patchesAt = (at: number) =>
    both((eye) => describe(pyramids[eye][at], corners[eye], 2 ** (level - at)));
  // The wider patch tells apart the tiles of a floor.
  const [near, wide] = [level, Math.min(level + 2, pyramids[0].length - 1)].map(patchesAt);
  const others = corners[1];
  const claims = new Map<number, { unlike: number; corner: Corner }>();
  let top = 0;
  corners[0].forEach((corner, i) => {
    let [best, unlike, nextUnlike] = [-1, 1, 1];
    while (top < others.length && others[top].y < corner.y - REACH.down * height) top++;
    for (let j = top; j < others.length && others[j].y < corner.y + REACH.down * height; j++) {
      if (Math.abs(others[j].x - corner.x) > REACH.across * width) continue;
      const likeness = correlation(near, i, j);
      if (likeness < LEAST_LIKENESS) continue;
      const each = 1 - 0.7 * likeness - 0.3 * correlation(wide, i, j);
      nextUnlike = Math.min(nextUnlike, Math.max(each, unlike));
      if (each < unlike) [best, unlike] = [j, each];
    }
    const isUnique = unlike + 0.005 < UNIQUENESS * nextUnlike;
    if (isUnique && unlike < (claims.get(best)?.unlike ?? 1 - LEAST_LIKENESS))
      claims.set(best, { unlike, corner });
  });
  const by = 2 ** level;
  return [...claims].map(([j, { corner }]) => ({
    x1: corner.x * by,
    y1: corner.y * by,
    x2: others[j].x * by,
    y2: others[j].y * by,
    error: by / 2,
  }));
}

// Turns cells that only one eye has into a rectangle for each thing.
import { enclose, type Rectangle } from '../../core/geometry.ts';
import { mapPoint } from '../../scene/homography.ts';
import type { Kind } from './lighting.ts';
import type { Both } from './plane.ts';
import type { Side } from './sides.ts';

/** In the pixels of the eye that has the thing. */
export interface Region extends Rectangle {
  /** 0 for the first, and 1 for the second. */
  readonly eye: number;
  readonly kind: Kind;
}

/** Regions nearer than this many cells are reported as one. */
const NEAR_CELLS = 8;

/** In the first eye's cells, whichever eye has it. */
interface Patch extends Region {
  /** How far it was moved to there. */
  readonly by: number;
}

const boxOf = ({ width }: Side, cells: readonly number[], by: number): Rectangle =>
  enclose(
    cells.map((cell) => ({
      x: (cell % width) + by - 1,
      y: Math.floor(cell / width) - 1,
      width: 3,
      height: 3,
    })),
  );

const inPicture = ({ toPicture }: Side, { x, y, width, height }: Rectangle): Rectangle =>
  enclose(
    [0, 1, 2, 3].map((i) => {
      const [left, top] = mapPoint(toPicture, x + (i & 1) * width, y + (i >> 1) * height);
      return { x: left, y: top, width: 0, height: 0 };
    }),
  );

const bySize = (a: Rectangle, b: Rectangle): number => b.width * b.height - a.width * a.height;

/** What a thing hides in one eye seems to be the other eye's own, so the larger takes in the smaller. */
function joined(patches: readonly Patch[]): Patch[] {
  const result: Patch[] = [];
  for (let patch of patches.toSorted(bySize)) {
    const isNear = (each: Patch): boolean => {
      const { width, height } = enclose([each, patch]);
      return (
        (each.kind === 'highlight') === (patch.kind === 'highlight') &&
        width < each.width + patch.width + NEAR_CELLS &&
        height < each.height + patch.height + NEAR_CELLS
      );
    };
    for (let i = result.findIndex(isNear); i >= 0; i = result.findIndex(isNear)) {
      const [larger, smaller] = [...result.splice(i, 1), patch].sort(bySize);
      const isMixed = larger.eye === smaller.eye && larger.kind !== smaller.kind;
      patch = { ...larger, ...enclose([larger, smaller]), kind: isMixed ? 'other' : larger.kind };
    }
    result.push(patch);
  }
  return result.sort(bySize);
}

/** Largest first. */
export function regionsOf(
  sides: Both<Side>,
  found: readonly { eye: number; kind: Kind; shift: number; cells: readonly number[] }[],
): Region[] {
  const patches = found.map(({ eye, kind, shift, cells }) => {
    const by = eye * Math.round(shift);
    return { eye, kind, by, ...boxOf(sides[eye], cells, by) };
  });
  return joined(patches).map(({ eye, kind, by, ...box }) => ({
    eye,
    kind,
    ...inPicture(sides[eye], { ...box, x: box.x - by }),
  }));
}

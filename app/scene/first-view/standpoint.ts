// Where to stand in a place, and which way to face, so as to see most of it.
import { vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../../core/geometry.ts';
import { mapAxes, quantile } from '../positions.ts';
import { heightsOver, type Sheet } from './sheets.ts';
import { along, distancesFrom, drawnBy, picked, type Surfels } from './surfels.ts';

const CANDIDATES = 40;
/** A panorama's cells: all the way round, from 30 degrees down to as far up, and outwards. */
const COLUMNS = 24;
const ROWS = 4;
const RINGS = 12;
const STEEPEST = 0.58;
const CELL_STERADIANS = ((2 * Math.PI) / COLUMNS) * (1 / ROWS);
/** In eye heights. Each ring after the first is half as far again. */
const ARM = 0.35;
const FIRST_RING = 0.5;
const RING_GROWTH = 1.5;
/** What is in these is in the way, and what is beyond them is there to be looked at. */
const NEAR_RINGS = 3;
const COLUMN_WEIGHTS = [0.6, 1, 1.2, 1, 0.6];

export interface Standpoint {
  /** On the ground. */
  readonly feet: Vec3;
  /** Level, and as long as the way to what it faces. */
  readonly sight: Vec3;
  /** The share of the way round in which something rises above the eye. */
  readonly enclosure: number;
}

/** Two unit vectors at right angles to `up` and to each other. */
export function levelAxes(up: Vec3): [Vec3, Vec3] {
  const least = Math.min(...up.map(Math.abs));
  const way = vector().with(
    up.findIndex((each) => Math.abs(each) === least),
    1,
  );
  const north = vec3.normalize(vector(), vec3.cross(vector(), up, way)) as Vec3;
  return [vec3.cross(vector(), north, up) as Vec3, north];
}

/** In whole turns from 1/2 to 3/2, to within a quarter of a degree. Math.atan2 is far slower. */
function bearingOf(x: number, y: number): number {
  const ratio = Math.min(Math.abs(x), Math.abs(y)) / Math.max(Math.abs(x), Math.abs(y));
  const octant = ratio * (1 / 8 + 0.0434 * (1 - ratio));
  const quadrant = Math.abs(y) > Math.abs(x) ? 1 / 4 - octant : octant;
  const half = x < 0 ? 1 / 2 - quadrant : quadrant;
  return y < 0 ? 1 - half : 1 + half;
}

class Panorama {
  private readonly depths = new Float32Array(COLUMNS * ROWS * RINGS);
  private readonly counts = new Float32Array(COLUMNS * ROWS * RINGS);
  private readonly coordinates: Float32Array[];

  constructor(
    private readonly surfels: Surfels,
    private readonly axes: readonly Vec3[],
    private readonly eyeHeight: number,
  ) {
    this.coordinates = axes.map((axis) => along(surfels.positions, axis));
  }

  /** Returns how much surface is within arm's reach of the eye, in square eye heights. */
  takeFrom(eye: Vec3): number {
    const { depths, counts, surfels, eyeHeight } = this;
    const [xs, ys, zs] = this.coordinates;
    const [eyeX, eyeY, eyeZ] = this.axes.map((axis) => vec3.dot(axis, eye));
    depths.fill(0);
    counts.fill(0);
    let atHand = 0;
    for (let i = 0; i < surfels.count; i++) {
      const x = xs[i] - eyeX;
      const y = ys[i] - eyeY;
      const distance = Math.sqrt(x * x + y * y);
      const slope = (zs[i] - eyeZ) / distance / STEEPEST;
      if (Math.max(distance, Math.abs(zs[i] - eyeZ)) < ARM * eyeHeight) atHand += surfels.areas[i];
      if (!(Math.abs(slope) < 1)) continue;
      const column = Math.floor(bearingOf(x, y) * COLUMNS) % COLUMNS;
      let ring = 0;
      for (let edge = FIRST_RING * eyeHeight; edge < distance && ring < RINGS - 1; ring++)
        edge *= RING_GROWTH;
      const cell = (column * ROWS + Math.floor(((slope + 1) / 2) * ROWS)) * RINGS + ring;
      // A scrap that faces any way shows half of its area.
      depths[cell] += surfels.areas[i] / (2 * distance * distance * CELL_STERADIANS);
      counts[cell]++;
    }
    return atHand / eyeHeight ** 2;
  }

  /** What one column shows: its detail, how much is in the way, and the rings where the detail is. */
  column(column: number) {
    const seen = { worth: 0, blocked: 0, detail: 0, ringSum: 0, cover: 0, footing: 0 };
    for (let row = 0; row < ROWS; row++) {
      let [clear, detail] = [1, 0];
      for (let ring = 0; ring < RINGS; ring++) {
        const cell = (column * ROWS + row) * RINGS + ring;
        const passed = Math.exp(-this.depths[cell]);
        // Of a cell that is many layers deep, only the first is seen.
        const shown = (clear * this.counts[cell]) / (1 + this.depths[cell] / 4);
        if (ring < NEAR_RINGS) seen.blocked += (clear * (1 - passed) * (row ? 1 : 0.3)) / ROWS;
        else [detail, seen.ringSum] = [detail + shown, seen.ringSum + shown * ring];
        clear *= passed;
      }
      seen.worth += Math.sqrt(detail);
      seen.detail += detail;
      if (row === 0) seen.footing = 1 - clear;
      if (row === ROWS - 1) seen.cover = 1 - clear;
    }
    return seen;
  }
}

/** Spots on the floor, most where it has most detail, which is where the camera went. */
function spotsOn(surfels: Surfels, floor: Sheet): Vec3[] {
  const facing = along(surfels.normals, floor.normal);
  const isFloor = heightsOver(surfels.positions, floor).map((height, i) =>
    Number(Math.abs(height) < floor.thickness / 2 && Math.abs(facing[i]) > 0.9),
  );
  const { positions, count } = picked(surfels, drawnBy(isFloor, 16 * CANDIDATES));
  const heights = along(positions, floor.normal);
  return Array.from({ length: Math.min(count, CANDIDATES) }, (_, spot) => {
    const at = mapAxes((k) => positions[3 * 16 * spot + k]);
    // The spot may be on a rug or a shrub, and most of its neighbours are not.
    const distances = distancesFrom(positions, at);
    const reach = quantile(distances, 0.03);
    const level = quantile(
      heights.filter((_, i) => distances[i] <= reach),
      0.3,
    );
    return vec3.scaleAndAdd(at, at, floor.normal, level - heights[16 * spot]) as Vec3;
  });
}

export function findStandpoint(surfels: Surfels, floor: Sheet, eyeHeight: number) {
  const up = floor.normal;
  const [east, north] = levelAxes(up);
  const panorama = new Panorama(surfels, [east, north, up], eyeHeight);
  let best: (Standpoint & { score: number }) | undefined;
  for (const feet of spotsOn(surfels, floor)) {
    const atHand = panorama.takeFrom(vec3.scaleAndAdd(vector(), feet, up, eyeHeight) as Vec3);
    const columns = Array.from({ length: COLUMNS }, (_, column) => panorama.column(column));
    const meanOf = (key: 'blocked' | 'cover' | 'footing'): number =>
      columns.reduce((sum, each) => sum + each[key], 0) / COLUMNS;
    // From inside a wall, it is seen edge on and seems to block nothing.
    const elbowRoom = (1 - meanOf('blocked')) / (1 + atHand / ARM ** 2);
    // The scan's very edge has all of it in view, and nothing behind.
    const amid = meanOf('footing');
    for (let first = 0; first < COLUMNS; first++) {
      const sumOf = (key: keyof (typeof columns)[0]): number =>
        COLUMN_WEIGHTS.reduce(
          (sum, weight, k) => sum + weight * columns[(first + k) % COLUMNS][key],
          0,
        );
      const score = sumOf('worth') * Math.exp(-sumOf('blocked')) * elbowRoom * amid;
      if (score <= (best?.score ?? 0)) continue;
      const angle = (2 * Math.PI * (first + COLUMN_WEIGHTS.length / 2)) / COLUMNS;
      const reach = FIRST_RING * eyeHeight * RING_GROWTH ** (sumOf('ringSum') / sumOf('detail'));
      const sight = mapAxes(
        (k) => reach * (Math.cos(angle) * east[k] + Math.sin(angle) * north[k]),
      );
      best = { score, feet, sight, enclosure: meanOf('cover') };
    }
  }
  return best as Standpoint | undefined;
}

// A floater is a splat, or a small clump, that nothing joins to anything larger.
//
// Splats in touching cells of a grid are joined, so a branch holds on to its tree however thin it
// is. The grid is then made coarser again and again, each time for only the splats that are large
// enough for its cells. That joins a sky's few wide splats, and not the specks between them.
import { vec3 } from 'gl-matrix';
import { clamp } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import { inBatches, spanOf } from './batches.ts';
import { CellTable } from './cell-table.ts';
import { Clumps } from './clumps.ts';
import type { Keeps } from './cut.ts';
import type { PointScene } from './points.ts';
import { quantile, quantilePoint, samplePoints } from './positions.ts';
import { estimateSpacing } from './spacing.ts';
import { largestScale, type SplatScene } from './splats.ts';

export interface FloaterOptions {
  /** Others are neither floaters nor any support. */
  readonly keeps?: Keeps;
  /** From 0 to 1. More takes larger clumps, and those that are nearer. */
  readonly strength?: number;
}

export interface Floaters {
  /** 1 for each floater. */
  readonly mask: Uint8Array;
  readonly count: number;
}

/** The side of the finest cells, in the usual distances between neighbours. */
const SPACINGS = 2.5;
/** A splat takes part in grids with cells up to this many of its standard deviations wide. */
const DEVIATIONS = 2;
/** And more, the farther it is outside the scan. A sky is thin, and its gaps are wide. */
const MOST_SKY_FACTOR = 24;
/** Any scan is sparser far from its middle, by about this share of the distance. */
const THINNING = 0.02;
/** A clump with more splats, or over more cells of one grid, is a thing in its own right. */
const [MOST_SPLATS, MOST_CELLS] = [300, 48];

/** A denser scan is searched with the cells that suit so many, since floaters are no smaller in it. */
const MOST_RESOLVED = 1_500_000;
/** To take more than this share calls for a second look. So few floaters cannot join each other. */
const [SUSPICIOUS_SHARE, THIN_HAZE] = [0.008, 200];

const ACTIVITY = 'Finding floaters';
const MOST_LEVELS = 28;

type Cloud = SplatScene | PointScene;

interface Grid {
  readonly table: CellTable;
  /** For each splat, or -1 if it is not kept. */
  readonly cellOf: Int32Array;
  /** For each cell: its splats, and the widest cell that it takes part in, in cells. */
  readonly counts: Float32Array;
  readonly reaches: Float32Array;
}

async function gridOf(
  cloud: Cloud,
  keeps: Keeps | undefined,
  side: number,
  leniency: number,
  job: Job,
): Promise<Grid> {
  const { count, positions } = cloud;
  const sample = samplePoints(positions);
  const middle = quantilePoint(sample, 0.5);
  const distances = sample.map((point) => vec3.distance(point, middle));
  const outside = Math.max((1.5 * quantile(distances, 0.75)) / side, 1);

  const table = new CellTable();
  const cellOf = new Int32Array(count);
  const along = (index: number, axis: number): number =>
    clamp(Math.floor((positions[3 * index + axis] - middle[axis]) / side), -(2 ** 29), 2 ** 29) | 0;
  await inBatches(count, spanOf(job, 0, 0.7), ACTIVITY, (first, end) => {
    for (let index = first; index < end; index++) {
      const isKept = !keeps || keeps(index);
      cellOf[index] = isKept ? table.add(along(index, 0), along(index, 1), along(index, 2)) : -1;
    }
  });

  const [counts, reaches] = [new Float32Array(table.count), new Float32Array(table.count)];
  const splats = 'scales' in cloud ? cloud : undefined;
  await inBatches(count, spanOf(job, 0.7, 0.95), ACTIVITY, (first, end) => {
    for (let index = first; index < end; index++) {
      const cell = cellOf[index];
      if (cell < 0) continue;
      counts[cell]++;
      if (splats) reaches[cell] = Math.max(reaches[cell], largestScale(splats, index) / side);
    }
  });
  const { places } = table;
  await inBatches(table.count, spanOf(job, 0.95, 1), ACTIVITY, (first, end) => {
    for (let cell = first, at = 3 * first; cell < end; cell++, at += 3) {
      const distance = Math.sqrt(places[at] ** 2 + places[at + 1] ** 2 + places[at + 2] ** 2);
      const own = DEVIATIONS * reaches[cell] * clamp(distance / outside, 1, MOST_SKY_FACTOR);
      reaches[cell] = leniency * Math.max(own, THINNING * distance);
    }
  });
  return { table, cellOf, counts, reaches };
}

/** Joins the finest cells into clumps. One that is spread wide weighs without limit. */
async function clumpsIn({ table: finest, counts, reaches }: Grid, job: Job): Promise<Clumps> {
  const clumps = new Clumps(counts);
  const { places } = finest;
  const members = new Int32Array(finest.count);
  for (let cell = 0; cell < members.length; cell++) members[cell] = cell;
  const cellsIn = new Int32Array(finest.count);
  for (let level = 0, table = finest; table.count > 0 && level < MOST_LEVELS;) {
    const part = spanOf(job, 1 - 0.3 ** level, 1 - 0.3 ** (level + 1));
    await clumps.joinTouching(table, members, spanOf(part, 0, 0.8), ACTIVITY);
    cellsIn.fill(0);
    await inBatches(table.count, spanOf(part, 0.8, 0.9), ACTIVITY, (first, end) => {
      for (let cell = first; cell < end; cell++) {
        const root = clumps.rootOf(members[cell]);
        if (++cellsIn[root] > MOST_CELLS) clumps.weights[root] = Infinity;
      }
    });

    const [shift, coarse] = [++level, (table = new CellTable())];
    const width = 2 ** level;
    await inBatches(finest.count, spanOf(part, 0.9, 1), ACTIVITY, (first, end) => {
      for (let cell = first, at = 3 * first; cell < end; cell++, at += 3) {
        if (reaches[cell] < width) continue;
        const known = coarse.count;
        const around = coarse.add(
          places[at] >> shift,
          places[at + 1] >> shift,
          places[at + 2] >> shift,
        );
        if (around === known) members[around] = cell;
        else clumps.join(members[around], cell);
      }
    });
  }
  return clumps;
}

async function floatersAt(
  cloud: Cloud,
  keeps: Keeps | undefined,
  leniency: number,
  job: Job,
): Promise<Floaters> {
  const mask = new Uint8Array(cloud.count);
  const thinned = Math.sqrt(Math.max(cloud.count / MOST_RESOLVED, 1));
  const side = SPACINGS * leniency * thinned * estimateSpacing(cloud.positions);
  if (!(side > 0 && side < Infinity)) return { mask, count: 0 };

  const grid = await gridOf(cloud, keeps, side, leniency, spanOf(job, 0, 0.4));
  const clumps = await clumpsIn(grid, spanOf(job, 0.4, 0.95));
  const most = Math.min(Math.sqrt(cloud.count) / 2, MOST_SPLATS) / leniency;
  const { cellOf } = grid;
  let count = 0;
  await inBatches(cloud.count, spanOf(job, 0.95, 1), ACTIVITY, (first, end) => {
    for (let index = first; index < end; index++) {
      const cell = cellOf[index];
      if (cell >= 0 && clumps.weights[clumps.rootOf(cell)] <= most) count += mask[index] = 1;
    }
  });
  return { mask, count };
}

/**
 * Where that would take much, the scan may only be uneven, as a lidar's is. Its sparse parts join
 * up in a more lenient search, while floaters stay apart, so the search eases until the count holds.
 */
export async function findFloaters(
  cloud: Cloud,
  { keeps, strength = 0.5 }: FloaterOptions = {},
  job: Job = {},
): Promise<Floaters> {
  let leniency = 4 ** (0.5 - strength);
  const suspicious = (SUSPICIOUS_SHARE * cloud.count) / leniency ** 2;
  let found = await floatersAt(cloud, keeps, leniency, spanOf(job, 0, 0.8));
  // Splats say by their sizes where a scan is sparse, and a thick haze of floaters would join up too.
  if ('scales' in cloud && found.count > THIN_HAZE) return found;
  for (let round = 1; found.count > suspicious; round++) {
    const part = spanOf(job, 1 - 0.2 / round, 1 - 0.2 / (round + 1));
    const fewer = await floatersAt(cloud, keeps, (leniency *= 2), part);
    // The more it would take, the less likely it is that all of that floats.
    const holding = found.count > 4 * suspicious ? 0.75 : 0.5;
    if (fewer.count > holding * found.count) break;
    found = fewer;
  }
  return found;
}

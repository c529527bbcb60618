// Generates a town of any number of splats as streamed SOG, a chunk at a time. Every surface is made
// of square panels, and a panel is a grid of splats that has half the side at each coarser level.
import { clamp, type Vec3 } from '../../app/core/geometry.ts';
import type { Job } from '../../app/core/job.ts';
import { hashToUnit } from '../../app/core/random.ts';
import { speckle } from '../../app/demos/noise.ts';
import { writeWhole } from '../../app/formats/output-file.ts';
import { withUp } from '../../app/formats/ply/comments.ts';
import { Chunks, type Run } from '../../app/formats/sog/write-streamed.ts';
import { emptyLeaf } from '../../app/formats/sog/write-tree.ts';
import { spanOf } from '../../app/scene/batches.ts';
import { kdOrder } from '../../app/scene/kd-order.ts';
import {
  allocateSplats,
  coefficientFor,
  firstSplats,
  type SplatScene,
} from '../../app/scene/splats.ts';
import { cellOf, PANEL_SPLATS, SURFACES, type Surface } from './city-surfaces.ts';

/** At eye height in the middle of the town, looking across its square and down a street. */
export const CITY_VIEW = ['--eye=1,-1.6,1', '--target=14,-3,40', '--up=0,-1,0', '--fov=60'];

const PANEL_METRES = 2;
/** In panels. A block starts at the middle of its streets. */
const BLOCK = 12;
const STREET = 2;
const LEAF_PANELS = 8;
const CHUNK_SPLATS = 2 ** 19;
const COARSEST_SPLATS = 500_000;
const MOST_LEVEL = Math.log2(PANEL_SPLATS) / 2;

/** By the axis that a panel faces along: the two that it lies along, and its splats' rotation. */
const FACING = [
  { across: 2, down: 1, rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] },
  { across: 0, down: 2, rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] },
  { across: 0, down: 1, rotation: [0, 0, 0, 1] },
];

interface Panel {
  /** In panels. Y is down. */
  readonly corner: Vec3;
  readonly facing: number;
  readonly surface: Surface;
  readonly tint: Vec3;
}

function* panelsOfBlock(column: number, row: number): Generator<Panel> {
  const chance = (seed: number): number => speckle(column, row, seed);
  const isLawn = (column === 0 && row === 0) || chance(0) < 0.15;
  const storeys = isLawn ? 0 : 3 + Math.floor(8 * chance(1));
  const tint: Vec3 = [
    0.75 + 0.35 * chance(2),
    0.75 + 0.25 * chance(2) * chance(3),
    0.6 + 0.35 * chance(4),
  ];
  for (let i = 0; i < BLOCK; i++) {
    for (let j = 0; j < BLOCK; j++) {
      const [x, z] = [column * BLOCK + i, row * BLOCK + j];
      const inwards = Math.min(i, j, BLOCK - 1 - i, BLOCK - 1 - j);
      const surface =
        inwards === 0 ? 'road' : inwards < STREET ? 'paving' : isLawn ? 'grass' : 'roof';
      yield {
        corner: [x, surface === 'roof' ? -storeys : 0, z],
        facing: 1,
        surface,
        tint: [1, 1, 1],
      };
    }
  }
  for (let storey = 1; storey <= storeys; storey++) {
    for (let along = STREET; along < BLOCK - STREET; along++) {
      const surface = storey > 1 || along % 4 === 1 ? 'window' : 'brick';
      for (const side of [STREET, BLOCK - STREET]) {
        yield {
          corner: [column * BLOCK + side, -storey, row * BLOCK + along],
          facing: 0,
          surface,
          tint,
        };
        yield {
          corner: [column * BLOCK + along, -storey, row * BLOCK + side],
          facing: 2,
          surface,
          tint,
        };
      }
    }
  }
}

/** In rings of blocks around the middle. */
function panelsOfTown(count: number): Panel[] {
  const panels = [];
  for (let ring = 1; panels.length < count; ring++) {
    for (let row = ring - 1; row >= -ring; row--) {
      for (let column = ring - 1; column >= -ring; column--) {
        if (Math.max(column + 1, row + 1, -column, -row) === ring)
          panels.push(...panelsOfBlock(column, row));
      }
    }
  }
  return panels.slice(0, count);
}

/** Writes the first `count` of the panel's splats at this level, from `first` on. */
function paint(splats: SplatScene, first: number, count: number, panel: Panel, level: number) {
  const { positions, scales, rotations, opacities, harmonics } = splats;
  const { corner, facing, tint } = panel;
  const { across, down, rotation } = FACING[facing];
  const colours = SURFACES[panel.surface][level];
  const step = (PANEL_METRES * 2 ** level) / Math.sqrt(PANEL_SPLATS);
  const light = [0.75, 1, 0.92][facing];
  const seed = (speckle(corner[0], corner[2], 3 * corner[1] + facing) * 2 ** 30) | 0;
  for (let i = 0, splat = first; i < count; i++, splat++) {
    // No two splats are alike, as in a scan, so that the images are as hard to decode.
    const a = hashToUnit(seed + 2 * i);
    const b = hashToUnit(seed + 2 * i + 1);
    const at = splat * 3;
    positions[at + across] = corner[across] * PANEL_METRES + (cellOf(i) + 0.35 + 0.3 * a) * step;
    positions[at + down] = corner[down] * PANEL_METRES + (cellOf(i >> 1) + 0.35 + 0.3 * b) * step;
    positions[at + facing] = corner[facing] * PANEL_METRES + 0.1 * (a - b) * step;
    scales[at] = (0.55 + 0.25 * b) * step;
    scales[at + 1] = (0.55 + 0.25 * a) * step;
    scales[at + 2] = 0.08 * step;
    opacities[splat] = 0.85 + 0.15 * a;
    for (let k = 0; k < 4; k++) rotations[splat * 4 + k] = rotation[k];
    for (let k = 0; k < 3; k++)
      harmonics[at + k] = coefficientFor(colours[i * 3 + k] * tint[k] * light);
  }
}

/** `index` is the path of a lod-meta.json. Its finest level has `count` splats. */
export async function writeCity(index: string, count: number, job: Job = {}): Promise<void> {
  const panels = panelsOfTown(Math.ceil(count / PANEL_SPLATS));
  const corners = Float32Array.from(panels.flatMap(({ corner }) => corner));
  const { order, axes } = await kdOrder(corners, LEAF_PANELS, {});
  const leaves = Array.from(axes, emptyLeaf);
  const coarsest = clamp(Math.ceil(Math.log2(count / COARSEST_SPLATS) / 2), 0, MOST_LEVEL);
  const splats = allocateSplats(CHUNK_SPLATS, 0);

  await writeWhole(index, async (write) => {
    const chunks = new Chunks(write, { isQuick: true, comments: withUp([], splats.up) });
    for (let level = 0, done = 0; level <= coarsest; level++) {
      const leavesAChunk = (CHUNK_SPLATS * 4 ** level) / PANEL_SPLATS / LEAF_PANELS;
      for (let first = 0; first < leaves.length; first += leavesAChunk) {
        let filled = 0;
        const runs = leaves.slice(first, first + leavesAChunk).map((leaf, i): Run => {
          const start = filled;
          for (const panel of order.subarray((first + i) * LEAF_PANELS).subarray(0, LEAF_PANELS)) {
            const own = Math.ceil(
              Math.min(PANEL_SPLATS, count - panel * PANEL_SPLATS) / 4 ** level,
            );
            paint(splats, filled, own, panels[panel], level);
            filled += own;
          }
          return [leaf, filled - start];
        });
        const share = spanOf(job, done, (done += (0.75 * filled) / count));
        await chunks.add(level, firstSplats(splats, filled), runs, share);
      }
    }
    await chunks.finish(leaves);
  });
}

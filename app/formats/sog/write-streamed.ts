// DIR/lod-meta.json: levels of detail, each with half the splats of the one before, in chunks that
// are SOG scenes of their own.
import { clamp } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { counted, grouped } from '../../core/text.ts';
import { spanOf } from '../../scene/batches.ts';
import { decimate, widenSolidCores } from '../../scene/decimate/decimate.ts';
import { gatherSplats } from '../../scene/gather.ts';
import { kdOrder, type KdOrder } from '../../scene/kd-order.ts';
import { splatsBetween, type SplatScene } from '../../scene/splats.ts';
import type { Destination, Writer } from '../writer.ts';
import { encodeSog, modelOf, type SogOptions } from './write-files.ts';
import { positionRange, roundingAt } from './write-pixels.ts';
import { emptyLeaf, enclose, splatsByLeaf, treeOf, type Leaf } from './write-tree.ts';
import { checkForSog, neighboursTogether, sogOptionsFor } from './write.ts';

const CHUNK_SPLATS = 2 ** 19;
const LEAF_SPLATS = { least: 2 ** 10, most: 2 ** 15 };
const LEAST_LEAVES = 8;
const LEAST_LEVELS = 3;
/** The coarsest level has no more than this, so that a first picture comes at once. */
const COARSEST_SPLATS = 2 ** 17;

function levelCounts(finest: number): number[] {
  const counts = [finest];
  for (let last = finest; last > 1 && (counts.length < LEAST_LEVELS || last > COARSEST_SPLATS);)
    counts.push((last = Math.floor(last / 2)));
  return counts;
}

/** A leaf's splats at one level. */
export type Run = readonly [leaf: Leaf, count: number];

/** Writes chunks one at a time, and keeps only what lod-meta.json will say of them. */
export class Chunks {
  private readonly filenames: string[] = [];
  private readonly counts: number[] = [];

  constructor(
    private readonly write: Destination['write'],
    private readonly options: SogOptions,
  ) {}

  /** `splats` are those of `runs`, one after another. */
  async add(level: number, splats: SplatScene, runs: readonly Run[], job: Job): Promise<void> {
    const file = this.filenames.length;
    const folder = `${level}_${this.filenames.filter((name) => name.startsWith(`${level}_`)).length}`;
    this.filenames.push(`${folder}/meta.json`);
    this.counts[level] = (this.counts[level] ?? 0) + splats.count;

    const range = positionRange(splats);
    let offset = 0;
    for (const [{ bound, lods }, count] of runs) {
      lods[level] = { file, offset, count };
      const { min, max } = emptyLeaf().bound;
      enclose({ min, max }, splatsBetween(splats, offset, (offset += count)));
      // Rounding may move a centre by more than its splat's size.
      for (let k = 0; k < 3; k++) {
        bound.min[k] = Math.min(bound.min[k], min[k] - 2 * roundingAt(range, k, min[k]));
        bound.max[k] = Math.max(bound.max[k], max[k] + 2 * roundingAt(range, k, max[k]));
      }
    }
    for (const [name, bytes] of await encodeSog(splats, { ...this.options, comments: [] }, job))
      await this.write(bytes, `${folder}/${name}`);
  }

  /** `leaves` are in the order of a k-d tree. */
  async finish(leaves: readonly Leaf[], model?: string): Promise<void> {
    const { counts, filenames, options } = this;
    const index = {
      version: 1,
      asset: { generator: 'vitrail' },
      count: counts.reduce((sum, count) => sum + count, 0),
      model,
      counts,
      lodLevels: counts.length,
      filenames,
      tree: treeOf(leaves),
      comments: options.comments?.length ? options.comments : undefined,
    };
    await this.write(Buffer.from(JSON.stringify(index)));
  }
}

async function orderWithin({ positions }: SplatScene, splats: Uint32Array, job: Job) {
  const own = new Float32Array(splats.length * 3);
  for (let i = 0; i < splats.length; i++) {
    for (let k = 0; k < 3; k++) own[i * 3 + k] = positions[splats[i] * 3 + k];
  }
  return (await neighboursTogether(own, job)).map((i) => splats[i]);
}

/** Each chunk's splats in their order, and its runs. */
async function* chunksOf(scene: SplatScene, tree: KdOrder, leaves: readonly Leaf[], job: Job) {
  const order = new Uint32Array(scene.count);
  // Chunks of one size, since a small last one would cost a request for little.
  const size = scene.count / Math.ceil(scene.count / CHUNK_SPLATS);
  let runs: Run[] = [];
  let [first, end] = [0, 0];
  for (const [leaf, splats] of (await splatsByLeaf(scene, tree, job)).entries()) {
    if (splats.length === 0) continue;
    order.set(await orderWithin(scene, splats, job), end);
    runs.push([leaves[leaf], splats.length]);
    end += splats.length;
    if (end - first < size && end < scene.count) continue;
    yield { splats: await gatherSplats(scene, order.subarray(first, end), job), runs, first, end };
    [runs, first] = [[], end];
  }
}

export const writeStreamedSog: Writer = async (finest, to) => {
  const notes = checkForSog(finest, to);
  const quiet = { signal: to.job.signal };
  const leafSplats = clamp(
    Math.ceil(finest.count / LEAST_LEAVES),
    LEAF_SPLATS.least,
    LEAF_SPLATS.most,
  );
  const tree = await kdOrder(finest.positions, leafSplats, quiet);
  const leaves = Array.from(tree.axes, emptyLeaf);
  const chunks = new Chunks(to.write, sogOptionsFor(finest, to));
  const keepsSolidCores = to.sogVersion !== 2;

  const counts = levelCounts(finest.count);
  let scene = finest;
  for (const level of counts.keys()) {
    // Each level takes half as long as the one before.
    const isLast = level === counts.length - 1;
    const job = spanOf(to.job, 1 - 2 ** -level, isLast ? 1 : 1 - 2 ** -(level + 1));
    for await (const { splats, runs, first, end } of chunksOf(scene, tree, leaves, quiet)) {
      if (!keepsSolidCores) widenSolidCores(splats);
      await chunks.add(
        level,
        splats,
        runs,
        spanOf(job, first / scene.count / 2, end / scene.count / 2),
      );
    }
    if (!isLast)
      scene = await decimate(scene, counts[level + 1], keepsSolidCores, spanOf(job, 0.5, 1));
  }
  await chunks.finish(leaves, modelOf(finest));
  const coarsest = counted(scene.count, 'splat');
  return [
    ...notes,
    `made ${counted(counts.length, 'level')} of detail, from ${grouped(finest.count)} down to ${coarsest}`,
  ];
};

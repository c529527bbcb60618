// Reads a streamed SOG scene: one level whole, or the coarsest with the way to all the others.
import { FileError } from '../../core/errors.ts';
import { vector, type Box } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { MOST_DEVIATIONS } from '../../scene/detail/build.ts';
import { mapAxes } from '../../scene/positions.ts';
import { splatsBetween, type SplatScene } from '../../scene/splats.ts';
import type { Region, Stream } from '../../scene/stream.ts';
import type { Contents, OpenOptions } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { usableSplats } from '../splat-contents.ts';
import { coordinateOf, decodeParts, degreeOf, finishSog } from './decode.ts';
import { readRegions, type Chunk, type Leaf, type Regions } from './regions.ts';

async function decodeLevel(regions: Regions, level: number, job: Job) {
  const chunks = await regions.chunksAt(level);
  const { scene, parts } = await decodeParts(chunks, job, regions.attempt).catch((error) => {
    if (error instanceof FileError && /no splats/.test(error.message)) regions.throwFirstFault();
    throw error;
  });
  if (!(parts as Chunk[]).some(({ leaves }) => leaves[0] !== regions.sky))
    regions.throwFirstFault();
  return { scene, chunks: parts as Chunk[] };
}

/** Where each leaf's splats will lie once the unusable ones are gone. */
async function rangesIn(scene: SplatScene, chunks: readonly Chunk[], job: Job) {
  const ranges = new Map<Leaf, Region['coarse']>();
  let [read, kept] = [0, 0];
  for (const { leaves, runs } of chunks) {
    for (const [i, { count }] of runs.entries()) {
      const own = splatsBetween(scene, read, (read += count));
      const usable = (await usableSplats(own, job)).count;
      own.rotations.fill(0, 4 * usable);
      ranges.set(leaves[i], [kept, (kept += usable)]);
    }
  }
  return ranges;
}

/** The chunk's own range of centres, within the leaf's bounds. Rounding may pass those by a little. */
function boxOf({ meta: { means } }: Chunk, { bound }: Leaf): Box {
  const box = {
    min: mapAxes((k) => coordinateOf(means.mins[k])),
    max: mapAxes((k) => coordinateOf(means.maxs[k])),
  };
  if (!bound) return box;
  const slack = vector().map((_, k) => (box.max[k] - box.min[k]) / 2 ** 10);
  return {
    min: mapAxes((k) => Math.max(box.min[k], bound.min[k] - slack[k])),
    max: mapAxes((k) => Math.min(box.max[k], bound.max[k] + slack[k])),
  };
}

async function streamOf(
  regions: Regions,
  ranges: Map<Leaf, Region['coarse']>,
  leastDegree: number,
) {
  const finest = await regions.chunksAt(0);
  const all = new Map<Leaf, Omit<Region, 'runs' | 'coarse'>>();
  let [count, shDegree] = [0, leastDegree];
  for (const chunk of finest) {
    shDegree = Math.max(shDegree, (await regions.attempt(chunk, () => degreeOf(chunk))) ?? 0);
    // A leaf's bounds need not hold the whole of its splats, but none is larger than its codebook says.
    const reach =
      MOST_DEVIATIONS * Math.max(...chunk.meta.scales.tables.flatMap((each) => [...each]));
    for (const [i, leaf] of chunk.leaves.entries()) {
      all.set(leaf, { box: boxOf(chunk, leaf), reach: Math.min(reach, 1e30), firstIndex: count });
      count += chunk.runs[i].count;
    }
  }
  const regionOf = (leaf: Leaf): Region => {
    const levels = leaf === regions.sky ? 1 : regions.levels;
    const runs = Array.from({ length: levels }, (_, level) => leaf.lods[level]);
    if (!all.has(leaf)) runs[0] = undefined;
    return {
      ...(all.get(leaf) ?? { box: { min: vector(), max: vector() }, reach: 0, firstIndex: 0 }),
      runs,
      coarse: ranges.get(leaf) ?? [0, 0],
    };
  };
  return {
    count,
    shDegree,
    hasCores: finest.some(({ meta }) => meta.version >= 3),
    files: regions.names.map((_, file) => regions.pathOf(file)),
    regions: [...regions.leaves, ...(regions.sky ? [regions.sky] : [])].map(regionOf),
  } satisfies Stream;
}

export async function readSogLevel(
  file: InputFile,
  job: Job,
  { lod, streamsAbove = Infinity }: OpenOptions,
): Promise<Contents> {
  const regions = await readRegions(file);
  const coarsest = regions.levels - 1;
  const range = `its levels of detail run from 0, the finest, to ${coarsest}`;
  if (lod && lod > coarsest) throw new FileError(`it has no level ${lod}: ${range}`);
  const streams = lod === undefined && coarsest > 0 && regions.countAt(0) > streamsAbove;

  const { scene: decoded, chunks } = await decodeLevel(
    regions,
    streams ? coarsest : (lod ?? 0),
    job,
  );
  const ranges = streams && (await rangesIn(decoded, chunks, job));
  const { scene, notes, skipped } = await finishSog(decoded, chunks[0].meta, job, regions.stated);
  const stream = ranges && (await streamOf(regions, ranges, scene.shDegree));
  const shown = streams
    ? 'they are read as they are needed, and --lod opens one whole'
    : `this is level ${lod ?? 0}, and --lod picks another`;
  return {
    scene: stream ? { ...scene, stream } : scene,
    skipped,
    notes: [...notes, ...regions.notes, `${range}; ${shown}`],
    companions: [...regions.companions],
  };
}

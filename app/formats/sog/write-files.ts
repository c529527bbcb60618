// Encodes splats, in the order given, as the files of one SOG scene.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { clamp } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { inBatches, partOf } from '../../scene/batches.ts';
import { coefficientsOf, type SplatScene } from '../../scene/splats.ts';
import { logOfScale } from '../ply/write.ts';
import { loadSharp } from '../sharp.ts';
import { PALETTE_COLUMNS } from './meta.ts';
import { Histogram, type CodebookOptions } from './write-codebook.ts';
import { choosePalette } from './write-palette.ts';
import * as pixels from './write-pixels.ts';

export interface SogOptions {
  readonly version?: 2 | 3;
  /** Packs the images with the least effort. They hold the same, and are larger. */
  readonly isQuick?: boolean;
  readonly comments?: readonly string[];
}

/** The most that version 2 can label. */
const MOST_ENTRIES = 2 ** 16;
/** Up to this many splats, each has an entry. Past twice as many, there is one for every two. */
const SMALL_PALETTE = 1024;
/** An entry is only near its splats' own values, so finer steps would cost bytes and gain nothing. */
const PALETTE_LEVELS = 96;
const SIZE_SAMPLES = 255;
const SIZE_RANGE = 8;

/** Packs each image on another thread while the next one is filled. */
class Images {
  readonly packed = new Map<string, Promise<Uint8Array>>();

  constructor(private readonly isQuick: boolean) {}

  async add(names: string[], count: number, width: number, encoders: pixels.Encoder[], job: Job) {
    const raw = { width, height: Math.ceil(count / width), channels: 4 } as const;
    const images = names.map(() => new Uint8Array(4 * width * raw.height).fill(255));
    await inBatches(count, job, 'Encoding', (first, end) => {
      for (const encode of encoders) encode(images, first, end);
    });
    // Alpha is data, so `exact` keeps the colour where it is zero.
    const effort = this.isQuick ? { effort: 0, quality: 1 } : { effort: 4, quality: 75 };
    for (const [index, name] of names.entries()) {
      const image = loadSharp()(images[index], { raw, limitInputPixels: false });
      const packed = image.webp({ lossless: true, exact: true, ...effort }).toBuffer();
      // It is never awaited if the job is cancelled.
      packed.catch(() => undefined);
      this.packed.set(name, packed);
    }
    return names;
  }
}

function sideOf({ scales }: SplatScene, splat: number): number {
  const x = scales[splat * 3];
  const y = scales[splat * 3 + 1];
  const z = scales[splat * 3 + 2];
  return Math.sqrt(x * y + y * z + z * x);
}

/**
 * How much each splat shows. Small ones are seen from near and the sky's from far, so size counts
 * for less than area, and only within limits.
 */
function weightsOf(scene: SplatScene): Float32Array {
  const sample = Float64Array.from({ length: SIZE_SAMPLES }, (_, i) =>
    sideOf(scene, Math.floor((i * scene.count) / SIZE_SAMPLES)),
  );
  const usual = sample.sort()[SIZE_SAMPLES >> 1] || 1;
  const weights = new Float32Array(scene.count);
  for (let splat = 0; splat < scene.count; splat++) {
    const side = clamp(sideOf(scene, splat) / usual, 1 / SIZE_RANGE, SIZE_RANGE);
    weights[splat] = clamp(scene.opacities[splat], 1 / 255, 1) * side * Math.sqrt(side);
  }
  return weights;
}

async function codebookOf(
  values: Float32Array,
  layout: readonly [length: number, stride: number],
  weights: Float32Array,
  { signal }: Job,
  options?: CodebookOptions,
) {
  const histogram = new Histogram();
  await inBatches(weights.length, { signal }, 'Encoding', (first, end) =>
    pixels.tally(histogram, values, layout, weights, first, end),
  );
  return histogram.codebook(options);
}

export const modelOf = (scene: SplatScene): string | undefined =>
  scene.antialiasVariance === undefined ? undefined : 'antialiased';

/** `meta.json` comes first. The scene must be in PLY's axes, and have at least one splat. */
export async function encodeSog(
  scene: SplatScene,
  { version = 3, isQuick = false, comments = [] }: SogOptions = {},
  job: Job = {},
): Promise<Map<string, Uint8Array>> {
  const { count, shDegree } = scene;
  const images = new Images(isQuick);
  const width = 4 * Math.ceil(Math.sqrt(count) / 4);
  const attributesJob = partOf(job, 0, shDegree ? 2 : 1);
  const add = (step: number, names: string[], ...encoders: pixels.Encoder[]) =>
    images.add(names, count, width, encoders, partOf(attributesJob, step, 4));
  const weights = weightsOf(scene);
  const stride = 3 * coefficientsOf(shDegree);

  const range = pixels.positionRange(scene);
  const positions = pixels.positionEncoder(scene, range);
  const means = { ...range, files: await add(0, ['means_l.webp', 'means_u.webp'], positions) };

  const rotations = version < 3 ? pixels.smallestThreeEncoder : pixels.rotationVectorEncoder;
  const quats = { files: await add(1, ['quats.webp'], rotations(scene)) };

  const sizes = await codebookOf(scene.scales, [3, 3], weights, job, { stored: logOfScale });
  const scales = {
    codebook: sizes.entries,
    files: await add(2, ['scales.webp'], pixels.codebookEncoder(sizes, scene.scales, 3)),
  };

  const colours = await codebookOf(scene.harmonics, [3, stride], weights, job);
  const rgb = pixels.codebookEncoder(colours, scene.harmonics, stride);
  const sh0 = {
    codebook: colours.entries,
    files: await add(3, ['sh0.webp'], rgb, pixels.opacityEncoder(scene, version)),
  };

  let shN;
  if (shDegree > 0) {
    const most = Math.min(
      MOST_ENTRIES,
      Math.max(Math.ceil(count / 2), Math.min(count, SMALL_PALETTE)),
    );
    const palette = await choosePalette(scene, weights, most, partOf(job, 1, 2));
    const size = stride - 3;
    const quiet = { signal: job.signal };
    const codebook = await codebookOf(palette.entries, [size, size], palette.weights, job, {
      levels: PALETTE_LEVELS,
    });
    const entries = pixels.codebookEncoder(codebook, palette.entries, 3);
    const [length, row] = [palette.entries.length / 3, (PALETTE_COLUMNS * size) / 3];
    const labels = pixels.labelEncoder(palette.labels);
    const files = [
      ...(await images.add(['shN_centroids.webp'], length, row, [entries], quiet)),
      ...(await images.add(['shN_labels.webp'], count, width, [labels], quiet)),
    ];
    shN = { count: palette.count, bands: shDegree, codebook: codebook.entries, files };
  }

  const mostOpaque = scene.opacities.reduce((most, opacity) => Math.max(most, opacity));
  const max = pixels.opacityOfByte(pixels.opacityByte(mostOpaque));
  const meta = {
    version,
    asset: { generator: 'vitrail' },
    count,
    model: modelOf(scene),
    means,
    scales,
    quats,
    sh0,
    opacity: version > 2 && max > 1 ? { max } : undefined,
    shN,
    comments: comments.length > 0 ? comments : undefined,
  };
  const files = new Map<string, Uint8Array>([['meta.json', Buffer.from(JSON.stringify(meta))]]);
  for (const [name, packed] of images.packed) files.set(name, await packed);
  job.signal?.throwIfAborted();
  return files;
}

/** Writes meta.json and its images straight into `folder`, which is made if need be. */
export async function writeSogFolder(
  scene: SplatScene,
  folder: string,
  options?: SogOptions,
  job?: Job,
): Promise<void> {
  const files = await encodeSog(scene, options, job);
  await mkdir(folder, { recursive: true });
  for (const [name, bytes] of files) await writeFile(join(folder, name), bytes);
}

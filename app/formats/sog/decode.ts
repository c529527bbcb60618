// Splat i of a SOG scene is pixel i of each of its images. They are decoded an attribute at a
// time, with the next one's images being unpacked meanwhile.
import type { Bitmap } from '../../core/colour.ts';
import { blame, FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted, grouped, quoted } from '../../core/text.ts';
import { inBatches, partOf } from '../../scene/batches.ts';
import {
  coefficientsOf,
  degreeWithRest,
  firstSplats,
  MOST_DEGREE,
  splatsBetween,
  type SplatScene,
} from '../../scene/splats.ts';
import { checkUnpackedSize } from '../bytes.ts';
import { countPixels, decodeImage } from '../image.ts';
import { antialiasVarianceIn, upIn } from '../ply/comments.ts';
import { between, fromSmallestThree, WXYZ } from '../quantised.ts';
import { finishSplats, FLAT_NOTE, reserveSplats, type SplatContents } from '../splat-contents.ts';
import { PALETTE_COLUMNS, type SogMeta } from './meta.ts';

/** The files that a meta.json names, beside it or in the same archive. */
export interface SogFiles {
  read(name: string): Promise<Uint8Array>;
  sizeOf(name: string): Promise<number>;
}

/** One meta.json, and the runs of its splats that are wanted. */
export interface SogPart {
  readonly meta: SogMeta;
  readonly files: SogFiles;
  readonly runs: readonly { readonly offset: number; readonly count: number }[];
  /** Keeps decoded images, for a part that is read a run at a time. */
  readonly decoded?: Map<string, Promise<Bitmap>>;
}

/** The most entries, times a pixel for each coefficient. */
const MOST_PALETTE_PIXELS = 2 ** 18 * (coefficientsOf(MOST_DEGREE) - 1);

/** Fills one attribute of `splats`. The images start at the first of those splats. */
type Decoder = (splats: SplatScene, images: Uint8Array[]) => void;

/** SOG stores a coordinate as its signed logarithm. */
export const coordinateOf = (logarithm: number): number =>
  Math.sign(logarithm) * Math.expm1(Math.abs(logarithm));

/** A chunk has far more coordinates than a coordinate has values, and each takes an exponential. */
const positionTables = new WeakMap<SogMeta['means'], Float32Array>();

function positionDecoder(means: SogMeta['means']): Decoder {
  const table = positionTables.get(means) ?? new Float32Array(3 * 2 ** 16);
  positionTables.set(means, table);
  const valueOf = (axis: number, step: number): number =>
    coordinateOf(between(means.mins[axis], means.maxs[axis], step / 65535));
  return ({ positions, count }, [low, high]) => {
    for (let splat = 0; splat < count; splat++) {
      for (let k = 0; k < 3; k++) {
        const step = low[splat * 4 + k] + 256 * high[splat * 4 + k];
        positions[splat * 3 + k] = table[(k << 16) + step] ||= valueOf(k, step);
      }
    }
  };
}

const decodeSmallestThrees: Decoder = ({ rotations, count }, [pixels]) => {
  const three = new Float64Array(3);
  for (let splat = 0; splat < count; splat++) {
    for (let k = 0; k < 3; k++) three[k] = pixels[splat * 4 + k] / 127.5 - 1;
    // Any other alpha leaves a zero rotation, and so a splat that is skipped.
    const omitted = pixels[splat * 4 + 3] - 252;
    if (omitted >= 0) fromSmallestThree(three, omitted, WXYZ, rotations, splat);
    else rotations.fill(0, 4 * splat, 4 * splat + 4);
  }
};

/** Three bytes are a vector along the axis of rotation, whose length is 1 for half a turn. */
const decodeRotationVectors: Decoder = ({ rotations, count }, [pixels]) => {
  for (let at = 0; at < count * 4; at += 4) {
    let squared = 0;
    for (let k = at; k < at + 3; k++) squared += (pixels[k] - 128) ** 2;
    const length = Math.sqrt(squared);
    const halfAngle = (length / 127) * (Math.PI / 2);
    const factor = length && Math.sin(halfAngle) / length;
    for (let k = at; k < at + 3; k++) rotations[k] = (pixels[k] - 128) * factor;
    rotations[at + 3] = Math.cos(halfAngle);
  }
};

const scaleDecoder =
  (tables: Float32Array[]): Decoder =>
  ({ scales, count }, [pixels]) => {
    for (let splat = 0; splat < count; splat++) {
      for (let k = 0; k < 3; k++) scales[splat * 3 + k] = tables[k][pixels[splat * 4 + k]];
    }
  };

const colourDecoder =
  (tables: Float32Array[]): Decoder =>
  ({ harmonics, opacities, count }, [pixels]) => {
    const values = harmonics.length / count;
    for (let splat = 0; splat < count; splat++) {
      for (let k = 0; k < 3; k++) harmonics[splat * values + k] = tables[k][pixels[splat * 4 + k]];
      opacities[splat] = tables[3][pixels[splat * 4 + 3]];
    }
  };

const harmonicDecoder =
  (table: Float32Array, { width, pixels }: Bitmap, rest: number, labelBytes: number): Decoder =>
  ({ harmonics, count }, [labels]) => {
    const values = harmonics.length / count;
    for (let splat = 0; splat < count; splat++) {
      let label = 0;
      for (let k = 0; k < labelBytes; k++) label |= labels[splat * 4 + k] << (8 * k);
      const entry = Math.floor(label / PALETTE_COLUMNS) * width + (label % PALETTE_COLUMNS) * rest;
      if ((entry + rest) * 4 > pixels.length) throw new FileError('a label is past its palette');
      for (let i = 0; i < rest; i++) {
        const at = splat * values + 3 + 3 * i;
        for (let k = 0; k < 3; k++) harmonics[at + k] = table[pixels[(entry + i) * 4 + k]];
      }
    }
  };

function readImage({ files, decoded }: SogPart, name: string, mostPixels: number): Promise<Bitmap> {
  const image =
    decoded?.get(name) ??
    blame(quoted(name), async () => decodeImage(await files.read(name), mostPixels));
  decoded?.set(name, image);
  return image;
}

const tooFewPixels = (name: string, count: number): FileError =>
  new FileError(`${quoted(name)} has fewer pixels than its ${grouped(count)} splats`);

async function readAttributeImage(part: SogPart, name: string): Promise<Uint8Array> {
  const { count } = part.meta;
  // Writers pad to a rectangle, or at worst to sides that are powers of two.
  const { pixels } = await readImage(part, name, 4 * count + 2 ** 16);
  if (pixels.length >= 4 * count) return pixels;
  throw tooFewPixels(name, count);
}

export async function degreeOf(part: SogPart): Promise<number> {
  const { harmonics } = part.meta;
  if (!harmonics) return 0;
  if (harmonics.degree) return harmonics.degree;
  const { width } = await readImage(part, harmonics.files[0], MOST_PALETTE_PIXELS);
  const degree = degreeWithRest(width / PALETTE_COLUMNS);
  if (degree) return degree;
  throw new FileError(`its palette is ${width} pixels wide, which suits no degree of harmonics`);
}

type Attribute = readonly [images: string[], decode: Decoder];

async function decodePart(part: SogPart, degree: number, splats: SplatScene, job: Job) {
  const { version, means, quats, scales, colours, harmonics } = part.meta;
  const attributes: Attribute[] = [
    [means.files, positionDecoder(means)],
    [[quats], version < 3 ? decodeSmallestThrees : decodeRotationVectors],
    [[scales.file], scaleDecoder(scales.tables)],
    [[colours.file], colourDecoder(colours.tables)],
  ];
  if (harmonics) {
    const palette = await readImage(part, harmonics.files[0], MOST_PALETTE_PIXELS);
    const rest = coefficientsOf(degree) - 1;
    const decode = harmonicDecoder(harmonics.table, palette, rest, version < 3 ? 2 : 3);
    attributes.push([[harmonics.files[1]], decode]);
  }

  const imagesOf = ([names]: Attribute = [[], () => {}]): Promise<Uint8Array[]> => {
    const reading = Promise.all(names.map((name) => readAttributeImage(part, name)));
    // It may fail before it is waited for.
    reading.catch(() => {});
    return reading;
  };
  let next = imagesOf(attributes[0]);
  for (const [index, [, decode]] of attributes.entries()) {
    const reading = next;
    next = imagesOf(attributes[index + 1]);
    const images = await reading;
    let done = 0;
    for (const [run, { offset, count }] of part.runs.entries()) {
      const share = partOf(partOf(job, index, attributes.length), run, part.runs.length);
      await inBatches(count, share, 'Reading', (first, end) => {
        const pixels = images.map((image) => image.subarray(4 * (offset + first)));
        decode(splatsBetween(splats, done + first, done + end), pixels);
      });
      done += count;
    }
  }
}

async function checkPart({ meta, files, runs }: SogPart): Promise<void> {
  const images = [...meta.means.files, meta.quats, meta.scales.file, meta.colours.file];
  let packed = 0;
  for (const name of images) packed += await blame(quoted(name), () => files.sizeOf(name));
  const wanted = runs.reduce((sum, { count }) => sum + count, 0);
  if (wanted > meta.count || runs.some(({ offset, count }) => offset + count > meta.count)) {
    throw new FileError(`it asks for more splats than the ${grouped(meta.count)} of a chunk`);
  }
  checkUnpackedSize(4 * meta.count * images.length, packed);
  // The count is only a claim, and memory for all of it is reserved before any image is decoded.
  const pixels = await blame(quoted(meta.quats), async () =>
    countPixels(await files.read(meta.quats)),
  );
  if (pixels < meta.count) throw tooFewPixels(meta.quats, meta.count);
}

/** What a lod-meta.json says for all its parts. */
export type Stated = Pick<SogMeta, 'model' | 'comments'>;

/** Runs some work on a part. It may note a failure in place of throwing it, and give nothing. */
export type Attempt = <T>(part: SogPart, work: () => Promise<T>) => Promise<T | undefined>;

export const countIn = ({ runs }: SogPart): number =>
  runs.reduce((sum, { count }) => sum + count, 0);

/** The splats of all the parts that could be read, some of which may be unusable. */
export async function decodeParts(
  given: readonly SogPart[],
  job: Job,
  attempt: Attempt = (_, work) => work(),
): Promise<{ scene: SplatScene; parts: SogPart[] }> {
  const degrees = new Map<SogPart, number>();
  for (const part of given)
    await attempt(part, () =>
      checkPart(part).then(async () => degrees.set(part, await degreeOf(part))),
    );
  const scene = reserveSplats(
    [...degrees.keys()].reduce((sum, part) => sum + countIn(part), 0),
    Math.max(0, ...degrees.values()),
  );
  const parts: SogPart[] = [];
  let [done, tried] = [0, 0];
  for (const [part, degree] of degrees) {
    const splats = splatsBetween(scene, done, done + countIn(part));
    const share = partOf(job, tried++, degrees.size);
    if (
      await attempt(part, () =>
        decodePart(part, degree, splats, share).then(() => parts.push(part)),
      )
    )
      done += splats.count;
    else splats.harmonics.fill(0);
  }
  return { scene: firstSplats(scene, done), parts };
}

export function finishSog(scene: SplatScene, meta: SogMeta, job: Job, stated: Stated = {}) {
  const { model, comments = [], blindColumns: blind = [] } = { ...meta, ...stated };
  const antialiasVariance =
    model === 'antialiased' ? antialiasVarianceIn(comments, true) : undefined;
  return finishSplats(
    { ...scene, up: upIn(comments) ?? scene.up, antialiasVariance },
    job,
    model === '2dgs' && FLAT_NOTE,
    blind.length > 0 &&
      `left out ${counted(blind.length, 'column')} of an application's own data, such as ${quoted(blind[0])}`,
  );
}

export const decodeSog = async (part: SogPart, job: Job): Promise<SplatContents> =>
  finishSog((await decodeParts([part], job)).scene, part.meta, job);

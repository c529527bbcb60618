import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { FileError } from '../../core/errors.ts';
import { clamp } from '../../core/geometry.ts';
import { checkpoint, type Job } from '../../core/job.ts';
import { grouped } from '../../core/text.ts';
import { BATCH } from '../../scene/batches.ts';
import { boundsOf, quantile, samplePoints } from '../../scene/positions.ts';
import { ANTIALIASED_VARIANCE, splatsBetween, type SplatScene } from '../../scene/splats.ts';
import { findSubject } from '../../scene/subject.ts';
import { viewOf, type Pieces } from '../bytes.ts';
import { toByte, toSmallestThree, XYZW } from '../quantised.ts';
import { notesOf } from '../splat-contents.ts';
import { clippedNote, OutOfReach, roughly, type Writer } from '../writer.ts';
import {
  ATTRIBUTES,
  COLOUR_FACTOR,
  encodeHeader,
  FLAGS,
  LEAST_LOG_SCALE,
  stridesOf,
  type Attribute,
  type SpzHeader,
} from './layout.ts';

const MOST_COORDINATE = 2 ** 23 - 1;
/** Niantic's own writer always uses this many. Fewer would visibly move splats. */
const LEAST_FRACTION_BITS = 12;
const MOST_FRACTION_BITS = 23;
/** A small subject gets more bits, until its radius has this many steps. */
const STEPS_TO_A_RADIUS = 2 ** 12;

/**
 * SPZ is small because harmonics use only some of a byte's values: every 4th in the first band,
 * and every 8th above. Niantic's writer takes steps twice as long, at a cost of about 3 dB.
 */
const FIRST_BAND_VALUES = 9;
const [FIRST_BAND_STEP, HIGHER_BAND_STEP] = [4, 8];
/** Higher levels take several times as long, for a few parts in a hundred. */
const GZIP_LEVEL = 4;

const [LEAST_SCALE, MOST_SCALE] = [0, 255].map((byte) => Math.exp(byte / 16 + LEAST_LOG_SCALE));

/** Other writers let coordinates wrap round, which scatters far splats through the subject. */
function chooseFractionBits(scene: SplatScene): number {
  const { min, max } = boundsOf(scene.positions, scene.origin);
  const reach = Math.max(...[...min, ...max].map(Math.abs));
  const fitting = Math.floor(Math.log2(MOST_COORDINATE / reach));
  const { centre, radius } = findSubject(scene);
  if (fitting < LEAST_FRACTION_BITS) {
    const limit = 2 ** (23 - LEAST_FRACTION_BITS);
    const cause = `SPZ holds coordinates within ±${grouped(limit)}, and the scene reaches ${grouped(Math.ceil(reach))}`;
    const isFarOff = centre.some((value) => Math.abs(value) > limit / 2 + radius);
    throw new OutOfReach(cause, isFarOff ? 'distance' : 'strays');
  }
  const wanted = Math.ceil(Math.log2(STEPS_TO_A_RADIUS / radius));
  return clamp(wanted, LEAST_FRACTION_BITS, Math.min(fitting, MOST_FRACTION_BITS));
}

function checkScales({ scales }: SplatScene): void {
  const typical = quantile(
    samplePoints(scales).map((each) => Math.max(...each)),
    0.5,
  );
  if (typical >= LEAST_SCALE && typical <= MOST_SCALE) return;
  throw new FileError(
    `SPZ holds splats of sizes from ${roughly(LEAST_SCALE)} to ${roughly(MOST_SCALE)}, ` +
      `and these are around ${roughly(typical)}; give a --scale`,
  );
}

/** Fills `bytes` with one attribute of `splats`, and returns how many values were out of range. */
type Encoder = (bytes: Uint8Array, splats: SplatScene, header: SpzHeader) => number;

const isPastByte = (value: number): number => Number(value < -0.5 || value > 256);

function encodeVectorParts(bytes: Uint8Array, { rotations, count }: SplatScene): number {
  for (let splat = 0; splat < count; splat++) {
    const factor = rotations[splat * 4 + 3] < 0 ? -127.5 : 127.5;
    for (let k = 0; k < 3; k++)
      bytes[splat * 3 + k] = toByte(127.5 + factor * rotations[splat * 4 + k]);
  }
  return 0;
}

const ENCODERS: Record<Attribute, Encoder> = {
  positions(bytes, { positions, origin }, { fractionBits }) {
    const steps = 2 ** fractionBits;
    for (let i = 0; i < positions.length; i++) {
      const fixed = Math.round((origin[i % 3] + positions[i]) * steps);
      for (let k = 0; k < 3; k++) bytes[i * 3 + k] = fixed >> (8 * k);
    }
    return 0;
  },
  opacities(bytes, { opacities }) {
    for (let i = 0; i < bytes.length; i++) bytes[i] = toByte(255 * opacities[i]);
    return 0;
  },
  colours(bytes, { harmonics, count }) {
    const values = harmonics.length / count;
    let clipped = 0;
    for (let splat = 0; splat < count; splat++) {
      for (let k = 0; k < 3; k++) {
        const value = 255 * (0.5 + COLOUR_FACTOR * harmonics[splat * values + k]);
        clipped += isPastByte(value);
        bytes[splat * 3 + k] = toByte(value);
      }
    }
    return clipped;
  },
  scales(bytes, { scales }) {
    let clipped = 0;
    for (let i = 0; i < bytes.length; i++) {
      const value = 16 * (Math.log(scales[i]) - LEAST_LOG_SCALE);
      clipped += isPastByte(value);
      bytes[i] = toByte(value);
    }
    return clipped;
  },
  rotations(bytes, splats, { version }) {
    if (version < 3) return encodeVectorParts(bytes, splats);
    const view = viewOf(bytes);
    const three = new Float64Array(3);
    for (let splat = 0; splat < splats.count; splat++) {
      let word = toSmallestThree(three, XYZW, splats.rotations, splat);
      for (let k = 0; k < 3; k++) {
        word = (word << 10) | (three[k] < 0 ? 512 : 0) | (Math.abs(three[k]) * 511 + 0.5);
      }
      view.setInt32(splat * 4, word, true);
    }
    return 0;
  },
  harmonics(bytes, { harmonics, count }) {
    const rest = bytes.length / count;
    let clipped = 0;
    for (let splat = 0; splat < count; splat++) {
      const start = splat * (rest + 3) + 3;
      for (let k = 0; k < rest; k++) {
        const value = 128 + 128 * harmonics[start + k];
        clipped += isPastByte(value);
        const step = k < FIRST_BAND_VALUES ? FIRST_BAND_STEP : HIGHER_BAND_STEP;
        bytes[splat * rest + k] = toByte(((value + step / 2) | 0) & -step);
      }
    }
    return clipped;
  },
};

async function* encode(
  scene: SplatScene,
  header: SpzHeader,
  clipped: Map<Attribute, number>,
  job: Job,
): Pieces {
  yield encodeHeader(header);
  const strides = stridesOf(header);
  const total = scene.count * Object.values(strides).reduce((sum, bytes) => sum + bytes);
  let done = 0;
  for (const attribute of ATTRIBUTES.filter((each) => strides[each] > 0)) {
    for (let first = 0; first < scene.count; first += BATCH) {
      const splats = splatsBetween(scene, first, Math.min(first + BATCH, scene.count));
      const bytes = new Uint8Array(splats.count * strides[attribute]);
      const outOfRange = ENCODERS[attribute](bytes, splats, header);
      clipped.set(attribute, (clipped.get(attribute) ?? 0) + outOfRange);
      yield bytes;
      await checkpoint(job, 'Writing', (done += bytes.length) / total);
    }
  }
}

/** Version 3 by default. Version 2 has coarser rotations, and is all that older readers know. */
export const writeSpz: Writer = async (scene, { write, job, spzVersion = 3 }) => {
  const { count, shDegree, antialiasVariance = ANTIALIASED_VARIANCE } = scene;
  const header = {
    version: spzVersion,
    count,
    degree: shDegree,
    fractionBits: chooseFractionBits(scene),
    flags: scene.antialiasVariance === undefined ? 0 : FLAGS.antialiased,
  };
  checkScales(scene);

  // zlib packs one piece on another thread while this one encodes the next.
  const room = 2 ** 22;
  const settings = { level: GZIP_LEVEL, chunkSize: room, highWaterMark: room };
  const clipped = new Map<Attribute, number>();
  await pipeline(encode(scene, header, clipped, job), createGzip(settings), async (packed) => {
    for await (const piece of packed) await write(piece as Uint8Array);
  });
  return notesOf(
    `rounded positions to steps of 1/${2 ** header.fractionBits}, and all else to 5 to 10 bits`,
    clippedNote(clipped.get('colours') ?? 0, 'colour value', 'the range from -0.44 to 1.44'),
    clippedNote(
      clipped.get('scales') ?? 0,
      'scale',
      `the range from ${roughly(LEAST_SCALE)} to ${roughly(MOST_SCALE)}`,
    ),
    clippedNote(clipped.get('harmonics') ?? 0, 'harmonic value', '±1'),
    antialiasVariance !== ANTIALIASED_VARIANCE &&
      `SPZ has no place for the filter's variance; view it with --antialias ${antialiasVariance}`,
  );
};

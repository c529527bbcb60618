import { vec3 } from 'gl-matrix';
import { vector } from '../../core/geometry.ts';
import { counted } from '../../core/text.ts';
import { inBatches, partOf } from '../../scene/batches.ts';
import { kdOrder } from '../../scene/kd-order.ts';
import { baseColourOf, coefficientsOf, type SplatScene } from '../../scene/splats.ts';
import { findSubject, type Subject } from '../../scene/subject.ts';
import { toByte, toSmallestThree, WXYZ } from '../quantised.ts';
import { notesOf } from '../splat-contents.ts';
import {
  clippedNote,
  OutOfReach,
  requireFloats,
  roughly,
  writeRecords,
  type Destination,
  type Writer,
} from '../writer.ts';
import { commentsFor } from './comments.ts';
import {
  CHUNK_SPLATS,
  FIELD_MASKS,
  FIELD_SHIFTS,
  RANGE_AT,
  RANGE_NAMES,
  WORD_NAMES,
} from './compressed.ts';
import { headerBytes, logOfScale, propertyLines, restNames, restPlaces } from './write.ts';

const WORD_AT = { position: 0, rotation: 1, scale: 2, colour: 3 };
const COLOUR_SHIFTS = [24, 16, 8];
const COLOUR_MASKS = [255, 255, 255];

/** A splat that moves by this share of its distance from the subject is in the wrong place. */
const MISPLACED_SHARE = 0.05;

/** Packs one chunk at a time into the ranges and words of the whole file. */
class ChunkPacker {
  readonly ranges: Float32Array;
  readonly words: Uint32Array;
  largestShift = 0;
  misplaced = 0;
  private readonly subject: Subject;
  /** One attribute of the chunk's splats, three values each. */
  private readonly triples = new Float32Array(3 * CHUNK_SPLATS);

  constructor(
    private readonly scene: SplatScene,
    private readonly order: Uint32Array,
  ) {
    this.ranges = new Float32Array(Math.ceil(scene.count / CHUNK_SPLATS) * RANGE_NAMES.length);
    this.words = new Uint32Array(scene.count * 4);
    this.subject = findSubject(scene);
  }

  pack(first: number): void {
    const { positions, origin, scales, rotations, opacities, harmonics, shDegree } = this.scene;
    const splats = this.order.subarray(first, first + CHUNK_SPLATS);
    const triples = this.triples.subarray(0, 3 * splats.length);
    const words = this.words.subarray(4 * first, 4 * (first + splats.length));
    const ranges = this.ranges.subarray((first / CHUNK_SPLATS) * RANGE_NAMES.length);
    const values = 3 * coefficientsOf(shDegree);

    for (let i = 0; i < splats.length; i++) {
      for (let k = 0; k < 3; k++) triples[i * 3 + k] = origin[k] + positions[splats[i] * 3 + k];
    }
    packTriples(triples, ranges, words.subarray(WORD_AT.position), FIELD_SHIFTS, FIELD_MASKS);
    this.measureShifts(triples, ranges);

    for (let i = 0; i < splats.length; i++) {
      for (let k = 0; k < 3; k++) triples[i * 3 + k] = logOfScale(scales[splats[i] * 3 + k]);
    }
    const scaleRanges = ranges.subarray(RANGE_AT.scale);
    packTriples(triples, scaleRanges, words.subarray(WORD_AT.scale), FIELD_SHIFTS, FIELD_MASKS);

    const three = new Float64Array(3);
    for (let i = 0; i < splats.length; i++) {
      let rotation = toSmallestThree(three, WXYZ, rotations, splats[i]);
      for (let k = 0; k < 3; k++) {
        rotation = (rotation << 10) | ((three[k] + 1) * 511.5 + 0.5);
        triples[i * 3 + k] = baseColourOf(harmonics[splats[i] * values + k]);
      }
      words[i * 4 + WORD_AT.rotation] = rotation;
      words[i * 4 + WORD_AT.colour] = toByte(opacities[splats[i]] * 255);
    }
    const colourRanges = ranges.subarray(RANGE_AT.colour);
    packTriples(triples, colourRanges, words.subarray(WORD_AT.colour), COLOUR_SHIFTS, COLOUR_MASKS);
  }

  /** One far stray stretches its chunk's range, and with it the steps of 255 other splats. */
  private measureShifts(positions: Float32Array, ranges: Float32Array): void {
    const shift = Math.hypot(
      ...FIELD_MASKS.map((mask, k) => (ranges[3 + k] - ranges[k]) / mask / 2),
    );
    this.largestShift = Math.max(this.largestShift, shift);
    const { centre, radius } = this.subject;
    if (shift <= MISPLACED_SHARE * radius) return;
    const position = vector();
    for (let at = 0; at < positions.length; at += 3) {
      vec3.set(position, positions[at], positions[at + 1], positions[at + 2]);
      if (shift > MISPLACED_SHARE * vec3.distance(position, centre)) this.misplaced++;
    }
  }
}

/** Writes the least and greatest of each component to `ranges`, and fractions to every 4th word. */
function packTriples(
  triples: Float32Array,
  ranges: Float32Array,
  words: Uint32Array,
  shifts: readonly number[],
  masks: readonly number[],
): void {
  for (let k = 0; k < 3; k++) {
    let least = triples[k];
    let most = least;
    for (let at = k; at < triples.length; at += 3) {
      if (triples[at] < least) least = triples[at];
      if (triples[at] > most) most = triples[at];
    }
    ranges[k] = least;
    ranges[3 + k] = most;
    const steps = most > least ? masks[k] / (most - least) : 0;
    for (let at = k, word = 0; at < triples.length; at += 3, word += 4) {
      words[word] |= ((triples[at] - least) * steps + 0.5) << shifts[k];
    }
  }
}

/** Returns how many values were out of range. */
async function writeHarmonics(scene: SplatScene, order: Uint32Array, to: Destination) {
  const { harmonics } = scene;
  const places = restPlaces(scene.shDegree);
  let clipped = 0;
  await writeRecords(to, scene.count, places.length, (buffer, first, end) => {
    const bytes = new Uint8Array(buffer);
    for (let i = first, at = 0; i < end; i++) {
      const start = order[i] * (places.length + 3);
      for (let k = 0; k < places.length; k++) {
        const step = (harmonics[start + places[k]] + 4) * 32;
        if (step < 0 || step > 256) clipped++;
        bytes[at++] = step < 0 ? 0 : step < 255 ? step : 255;
      }
    }
  });
  return clipped;
}

export const writeCompressedPly: Writer = async (scene, to) => {
  requireFloats(scene);
  const { count, shDegree } = scene;
  // The file is only as precise as its chunks are small.
  const { order } = await kdOrder(scene.positions, CHUNK_SPLATS, partOf(to.job, 0, 3));
  const packer = new ChunkPacker(scene, order);
  await inBatches(count, partOf(to.job, 1, 3), 'Writing', (first, end) => {
    for (let start = first; start < end; start += CHUNK_SPLATS) packer.pack(start);
  });
  if (packer.misplaced > 0) {
    const cause = `far strays would pull ${counted(packer.misplaced, 'splat')} out of place in a compressed PLY`;
    throw new OutOfReach(cause, 'strays');
  }

  const lines = [
    `element chunk ${Math.ceil(count / CHUNK_SPLATS)}`,
    ...propertyLines('float', RANGE_NAMES),
    `element vertex ${count}`,
    ...propertyLines('uint', WORD_NAMES),
    ...(shDegree > 0
      ? [`element sh ${count}`, ...propertyLines('uchar', restNames(shDegree))]
      : []),
  ];
  await to.write(headerBytes(commentsFor(scene, to.comments), lines));
  await to.write(new Uint8Array(packer.ranges.buffer));
  await to.write(new Uint8Array(packer.words.buffer));
  const clipped = await writeHarmonics(scene, order, { ...to, job: partOf(to.job, 2, 3) });
  return notesOf(
    `reordered the splats, and rounded positions by up to ${roughly(packer.largestShift)} and all else to 8 to 11 bits`,
    clippedNote(clipped, 'harmonic value', '±4'),
  );
};

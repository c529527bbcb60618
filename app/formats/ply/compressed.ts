// PlayCanvas's compressed PLY. Each run of 256 splats has its own ranges, and a splat is four
// words of fractions within them.
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { grouped } from '../../core/text.ts';
import { coefficientFor, coefficientsOf, type SplatScene } from '../../scene/splats.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { between, byteTable, fromSmallestThree, WXYZ } from '../quantised.ts';
import { finishSplats, FLAT_NOTE, reserveSplats } from '../splat-contents.ts';
import { readBody, type RowSink } from './body.ts';
import { antialiasVarianceIn, isFlatModel, upIn } from './comments.ts';
import { columnOf, requiredColumn, type Element, type Header } from './header.ts';
import { degreeOf, harmonicNames } from './splats.ts';

export const CHUNK_SPLATS = 256;

/** Three least values and then three greatest, for position, logarithmic scale and colour. */
export const RANGE_NAMES = [
  ['x', 'y', 'z'],
  ['scale_x', 'scale_y', 'scale_z'],
  ['r', 'g', 'b'],
].flatMap((names) => ['min', 'max'].flatMap((end) => names.map((name) => `${end}_${name}`)));
export const RANGE_AT = { position: 0, scale: 6, colour: 12 };

export const WORD_NAMES = ['position', 'rotation', 'scale', 'color'].map((of) => `packed_${of}`);

/** Positions and scales have 11, 10 and 11 bits, with x at the top. */
export const FIELD_SHIFTS = [21, 11, 0];
export const FIELD_MASKS = [2047, 1023, 2047];

/** Each byte is the middle of its step, except that the two ends are exact. */
const HARMONICS = byteTable((byte) => (byte % 255 ? (byte + 0.5) / 256 : byte / 255) * 8 - 4);

function rangeSink(chunk: Element, ranges: Float32Array): RowSink {
  const columns = RANGE_NAMES.map((name, k) =>
    k < RANGE_AT.colour ? requiredColumn(chunk, name, 'chunks') : columnOf(chunk, name),
  );
  let at = 0;
  return {
    rows(rows, count) {
      for (let row = 0; row < count; row++) {
        for (const [k, column] of columns.entries()) {
          // Older files have no ranges for colour, which then runs from 0 to 1.
          const otherwise = Number(k >= RANGE_AT.colour + 3);
          ranges[at++] = column < 0 ? otherwise : rows[row * chunk.properties.length + column];
        }
      }
    },
  };
}

function vertexSink(vertex: Element, ranges: Float32Array, scene: SplatScene): RowSink {
  const { positions, scales, rotations, opacities, harmonics } = scene;
  const [position, rotation, scale, colour] = WORD_NAMES.map((name) =>
    requiredColumn(vertex, name, 'splats'),
  );
  const width = vertex.properties.length;
  const values = 3 * coefficientsOf(scene.shDegree);
  const three = new Float64Array(3);
  const within = (at: number, fraction: number) => between(ranges[at], ranges[at + 3], fraction);
  const field = (word: number, k: number) =>
    ((word >>> FIELD_SHIFTS[k]) & FIELD_MASKS[k]) / FIELD_MASKS[k];
  let splat = 0;
  return {
    rows(rows, count) {
      for (let at = 0; at < count * width; at += width, splat++) {
        const chunk = Math.floor(splat / CHUNK_SPLATS) * RANGE_NAMES.length;
        for (let k = 0; k < 3; k++) {
          const range = chunk + k;
          const channel = ((rows[at + colour] >>> (24 - 8 * k)) & 255) / 255;
          positions[splat * 3 + k] = within(range, field(rows[at + position], k));
          scales[splat * 3 + k] = Math.exp(
            within(range + RANGE_AT.scale, field(rows[at + scale], k)),
          );
          harmonics[splat * values + k] = coefficientFor(within(range + RANGE_AT.colour, channel));
          three[k] = (((rows[at + rotation] >>> (20 - 10 * k)) & 1023) / 1023) * 2 - 1;
        }
        opacities[splat] = (rows[at + colour] & 255) / 255;
        fromSmallestThree(three, rows[at + rotation] >>> 30, WXYZ, rotations, splat);
      }
    },
  };
}

function harmonicSink(sh: Element, { harmonics, shDegree }: SplatScene): RowSink {
  const names = harmonicNames(shDegree).slice(3);
  const columns = Int32Array.from(names, (name) => requiredColumn(sh, name, 'harmonics'));
  const width = sh.properties.length;
  let start = 3;
  return {
    rows(rows, count) {
      for (let at = 0; at < count * width; at += width, start += 3 + columns.length) {
        for (let k = 0; k < columns.length; k++) {
          harmonics[start + k] = HARMONICS[rows[at + columns[k]]];
        }
      }
    },
  };
}

export async function readCompressed(
  file: InputFile,
  header: Header,
  { chunk, vertex, sh }: { chunk: Element; vertex: Element; sh?: Element },
  job: Job,
): Promise<Contents> {
  const chunks = Math.ceil(vertex.count / CHUNK_SPLATS);
  const mismatch = (element: Element): FileError =>
    new FileError(
      `it has ${grouped(element.count)} "${element.name}" rows for ${grouped(vertex.count)} splats`,
    );
  if (chunk.count !== chunks) throw mismatch(chunk);
  if (sh && sh.count !== vertex.count) throw mismatch(sh);
  if (header.elements.indexOf(chunk) > header.elements.indexOf(vertex)) {
    throw new FileError('its chunks come after its splats');
  }

  const scene = reserveSplats(vertex.count, sh ? degreeOf(sh) : 0);
  const ranges = new Float32Array(chunks * RANGE_NAMES.length);
  const sinks = new Map([
    [chunk, rangeSink(chunk, ranges)],
    [vertex, vertexSink(vertex, ranges, scene)],
  ]);
  if (sh) sinks.set(sh, harmonicSink(sh, scene));
  await readBody(file, header, sinks, job);

  const { comments } = header;
  const stated = {
    up: upIn(comments) ?? scene.up,
    antialiasVariance: antialiasVarianceIn(comments),
  };
  return {
    ...(await finishSplats({ ...scene, ...stated }, job, isFlatModel(comments) && FLAT_NOTE)),
    format: 'compressed-ply',
    ply: { header },
  };
}

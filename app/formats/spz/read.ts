import { FileError } from '../../core/errors.ts';
import { fromHalf } from '../../core/half.ts';
import type { Job } from '../../core/job.ts';
import { counted } from '../../core/text.ts';
import { isLeftHanded, upOf } from '../../scene/axes.ts';
import { inBatches, partOf } from '../../scene/batches.ts';
import { ANTIALIASED_VARIANCE, splatsBetween, type SplatScene } from '../../scene/splats.ts';
import { changeAxesInPlace } from '../../scene/transform.ts';
import {
  checkUnpackedSize,
  getUint64,
  inflated,
  inMemory,
  piecesOf,
  readExactly,
  viewOf,
  withStream,
  type ByteStream,
  type Source,
} from '../bytes.ts';
import { unzstd } from '../thread/zstd.ts';
import { byteTable, fromSmallestThree, XYZW } from '../quantised.ts';
import { finishSplats, reserveSplats, type SplatContents } from '../splat-contents.ts';
import {
  ATTRIBUTES,
  COLOUR_FACTOR,
  declaredAxes,
  FLAGS,
  HEADER_BYTES,
  LEAST_LOG_SCALE,
  parseHeader,
  stridesOf,
  type Attribute,
  type SpzHeader,
} from './layout.ts';

const MOST_EXTENSION_BYTES = 2 ** 20;
const SCALES = byteTable((byte) => Math.exp(byte / 16 + LEAST_LOG_SCALE));
const COLOURS = byteTable((byte) => (byte / 255 - 0.5) / COLOUR_FACTOR);

/** Fills one attribute of `splats` from as many bytes as they take. */
type Decoder = (bytes: Uint8Array, splats: SplatScene, header: SpzHeader) => void;

function decodeHalves(bytes: Uint8Array, values: Float32Array): void {
  for (let i = 0; i < values.length; i++)
    values[i] = fromHalf(bytes[2 * i] | (bytes[2 * i + 1] << 8));
}

/** Up to version 2, a file stores x, y and z, and leaves w to be the positive remainder. */
function decodeVectorParts(bytes: Uint8Array, { rotations, count }: SplatScene): void {
  for (let splat = 0; splat < count; splat++) {
    let squared = 0;
    for (let k = 0; k < 3; k++) {
      squared += (rotations[splat * 4 + k] = bytes[splat * 3 + k] / 127.5 - 1) ** 2;
    }
    rotations[splat * 4 + 3] = Math.sqrt(Math.max(1 - squared, 0));
  }
}

const DECODERS: Record<Attribute, Decoder> = {
  positions(bytes, { positions }, { version, fractionBits }) {
    if (version < 2) return decodeHalves(bytes, positions);
    const step = 2 ** -fractionBits;
    for (let i = 0, at = 0; at < bytes.length; i++, at += 3) {
      // Shifted up to the sign bit and back, to extend the sign.
      positions[i] =
        (((bytes[at] << 8) | (bytes[at + 1] << 16) | (bytes[at + 2] << 24)) >> 8) * step;
    }
  },
  opacities(bytes, { opacities }) {
    for (let i = 0; i < bytes.length; i++) opacities[i] = bytes[i] / 255;
  },
  colours(bytes, { harmonics, count }) {
    const values = harmonics.length / count;
    for (let splat = 0; splat < count; splat++) {
      for (let k = 0; k < 3; k++) harmonics[splat * values + k] = COLOURS[bytes[splat * 3 + k]];
    }
  },
  scales(bytes, { scales }) {
    for (let i = 0; i < bytes.length; i++) scales[i] = SCALES[bytes[i]];
  },
  rotations(bytes, splats, { version }) {
    if (version < 3) return decodeVectorParts(bytes, splats);
    const view = viewOf(bytes);
    const three = new Float64Array(3);
    for (let splat = 0; splat < splats.count; splat++) {
      const word = view.getUint32(splat * 4, true);
      for (let k = 0; k < 3; k++) {
        const field = word >>> (20 - 10 * k);
        three[k] = (field & 511) / (field & 512 ? -511 : 511);
      }
      fromSmallestThree(three, word >>> 30, XYZW, splats.rotations, splat);
    }
  },
  harmonics(bytes, { harmonics, count }) {
    const rest = bytes.length / count;
    for (let splat = 0; splat < count; splat++) {
      const start = splat * (rest + 3) + 3;
      for (let k = 0; k < rest; k++) harmonics[start + k] = (bytes[splat * rest + k] - 128) / 128;
    }
  },
};

interface Unpacked {
  readonly header: SpzHeader;
  readonly scene: SplatScene;
  readonly extensions: Uint8Array;
}

/** The most that each can shrink anything: deflate by its longest match, zstd by a run a block. */
const BEST_RATIO = { gzip: 1032, zstd: 2 ** 15 };

function reserveFor(header: SpzHeader, source: Source, bestRatio: number): SplatScene {
  const stride = Object.values(stridesOf(header)).reduce((sum, bytes) => sum + bytes);
  checkUnpackedSize(header.count * stride, source.size);
  if (header.count * stride > source.size * bestRatio)
    throw new FileError(
      `it claims ${counted(header.count, 'splat')}, and is far too short for them`,
    );
  return reserveSplats(header.count, header.degree);
}

function readAttribute(
  stream: ByteStream,
  attribute: Attribute,
  { header, scene }: Omit<Unpacked, 'extensions'>,
  job: Job,
): Promise<void> {
  const stride = stridesOf(header)[attribute];
  const part = partOf(job, ATTRIBUTES.indexOf(attribute), ATTRIBUTES.length);
  return inBatches(scene.count, part, 'Reading', async (first, end) => {
    const bytes = await stream.take((end - first) * stride);
    DECODERS[attribute](bytes, splatsBetween(scene, first, end), header);
  });
}

/** Up to version 3, everything follows the header in one stream. */
async function readOneStream(stream: ByteStream, source: Source, job: Job): Promise<Unpacked> {
  const header = parseHeader(await stream.take(HEADER_BYTES));
  if (header.version > 3) throw new FileError('it is SPZ version 4 inside gzip; unzip it first');
  const scene = reserveFor(header, source, BEST_RATIO.gzip);
  for (const each of ATTRIBUTES) await readAttribute(stream, each, { header, scene }, job);
  // Reading on to the end also makes gzip check its sum.
  return { header, scene, extensions: await stream.takeUpTo(MOST_EXTENSION_BYTES) };
}

/** Version 4 has a longer header, extensions, a table of sizes, and a zstd stream an array. */
async function readZstdStreams(source: Source, job: Job): Promise<Unpacked> {
  const start = await readExactly(source, 0, 2 * HEADER_BYTES);
  const header = parseHeader(start);
  const scene = reserveFor(header, source, BEST_RATIO.zstd);
  const strides = stridesOf(header);
  const attributes = ATTRIBUTES.filter((each) => strides[each] > 0);
  const [streams, tableAt] = [start[15], viewOf(start).getUint32(16, true)];
  const mismatch = new FileError('its table of streams does not match its header');
  if (streams < attributes.length || tableAt < start.length) throw mismatch;
  const table = viewOf(await readExactly(source, tableAt, 16 * streams));

  let at = tableAt + table.byteLength;
  for (const [index, attribute] of attributes.entries()) {
    const packedBytes = getUint64(table, 16 * index);
    const bytes = header.count * strides[attribute];
    if (getUint64(table, 16 * index + 8) !== bytes) throw mismatch;
    await withStream(unzstd(await readExactly(source, at, packedBytes), bytes), async (stream) => {
      await readAttribute(stream, attribute, { header, scene }, job);
      if ((await stream.takeUpTo(1)).length > 0) throw mismatch;
    });
    at += packedBytes;
  }
  const extensionBytes = Math.min(tableAt - start.length, MOST_EXTENSION_BYTES);
  return { header, scene, extensions: await source.read(start.length, extensionBytes) };
}

async function unpackSpz(source: Source, job: Job): Promise<Unpacked> {
  const start = await readExactly(source, 0, HEADER_BYTES);
  const isGzip = start[0] === 0x1f && start[1] === 0x8b;
  if (!isGzip && parseHeader(start).version === 4) return readZstdStreams(source, job);
  const pieces = isGzip ? inflated(piecesOf(source), 'gzip') : piecesOf(source);
  return withStream(pieces, (stream) => readOneStream(stream, source, job));
}

export async function readSpz(source: Source, job: Job): Promise<SplatContents> {
  const { header, scene, extensions } = await unpackSpz(source, job);
  const declared = header.flags & FLAGS.extensions ? declaredAxes(extensions) : undefined;
  const axes = declared ?? 'RUB';
  const antialiasVariance = header.flags & FLAGS.antialiased ? ANTIALIASED_VARIANCE : undefined;
  const stored = { ...scene, axes, up: upOf(axes), antialiasVariance };
  if (isLeftHanded(axes)) {
    const note = `its axes, ${axes}, are left-handed, and were mirrored into right, up, back`;
    return finishSplats(await changeAxesInPlace(stored, 'RUB', job), job, note);
  }
  const assumption = 'it does not name its axes; Y is taken as up, but some tools write Y down';
  return finishSplats(stored, job, !declared && assumption);
}

/** SPZ of any version, from bytes inside another file. Its axes are RUB unless it names others. */
export const decodeSpz = async (bytes: Uint8Array, job: Job = {}): Promise<SplatScene> =>
  (await readSpz(inMemory(bytes), job)).scene;

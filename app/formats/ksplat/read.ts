// GaussianSplats3D's .ksplat: sections of fixed-size records. At compression levels 1 and 2,
// positions are offsets from the centres of buckets, and the rest is half floats or bytes.
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { inBatches, partOf } from '../../scene/batches.ts';
import {
  coefficientFor,
  coefficientsOf,
  splatsBetween,
  type SplatScene,
} from '../../scene/splats.ts';
import { cutOff, piecesOf, readExactly, viewOf, withStream, type Source } from '../bytes.ts';
import type { Contents } from '../format.ts';
import { fromHalf } from '../../core/half.ts';
import { between, WXYZ } from '../quantised.ts';
import { finishSplats, reserveSplats } from '../splat-contents.ts';

const HEADER_BYTES = 4096;
const SECTION_HEADER_BYTES = 1024;
const MOST_SECTIONS = 4096;
const CENTRE_BYTES = 12;

/** By compression level: the size of a position, scale or rotation value, and of a harmonic. */
const VALUE_BYTES = [4, 2, 2];
const HARMONIC_BYTES = [4, 2, 1];

interface Encoding {
  readonly level: number;
  /** What the bytes 0 and 255 stand for at level 2. */
  readonly leastHarmonic: number;
  readonly mostHarmonic: number;
}

function parseSection(view: DataView, start: number, { level }: Encoding) {
  const word = (at: number): number => view.getUint32(at, true);
  const [count, capacity, degree] = [word(0), word(4), view.getUint16(40, true)];
  if (degree > 3) throw new FileError(`its harmonics have the degree ${degree}`);
  if (count > capacity) throw new FileError('a section has more splats than room for them');
  const buckets = word(12);
  const partialBuckets = word(36);
  const centresAt = start + 4 * partialBuckets;
  const recordsAt = centresAt + view.getUint16(20, true) * buckets;
  const stride =
    10 * VALUE_BYTES[level] + 4 + 3 * (coefficientsOf(degree) - 1) * HARMONIC_BYTES[level];
  const zero = word(24) || 32767;
  return {
    count,
    degree,
    stride,
    /** The stored position that is a bucket's centre, and the length of one step from it. */
    zero,
    step: view.getFloat32(16, true) / (2 * zero),
    buckets,
    bucketSize: word(8),
    fullBuckets: word(32),
    partialBuckets,
    start,
    centresAt,
    recordsAt,
    end: recordsAt + capacity * stride,
  };
}

type Section = ReturnType<typeof parseSection>;

/** For each stored harmonic, its place in the scene. A band has its reds, greens, then blues. */
function harmonicPlaces(degree: number): number[] {
  const places = [];
  for (let band = 1; band <= degree; band++) {
    for (let channel = 0; channel < 3; channel++) {
      for (let i = band * band; i < coefficientsOf(band); i++) places.push(3 * i + channel);
    }
  }
  return places;
}

function decodeRecords(
  bytes: Uint8Array,
  splats: SplatScene,
  section: Section,
  encoding: Encoding,
) {
  const { level, leastHarmonic, mostHarmonic } = encoding;
  const { positions, scales, rotations, opacities, harmonics } = splats;
  const view = viewOf(bytes);
  const size = VALUE_BYTES[level];
  const real = (at: number): number =>
    level === 0 ? view.getFloat32(at, true) : fromHalf(view.getUint16(at, true));
  const offset = (at: number): number =>
    level === 0 ? real(at) : (view.getUint16(at, true) - section.zero) * section.step;
  const harmonic = (at: number): number =>
    level < 2 ? real(at) : between(leastHarmonic, mostHarmonic, bytes[at] / 255);
  const places = harmonicPlaces(section.degree);
  const values = 3 * coefficientsOf(splats.shDegree);

  for (let splat = 0, at = 0; splat < splats.count; splat++, at += section.stride) {
    const colourAt = at + 10 * size;
    for (let k = 0; k < 3; k++) {
      positions[splat * 3 + k] += offset(at + k * size);
      scales[splat * 3 + k] = real(at + (3 + k) * size);
      harmonics[splat * values + k] = coefficientFor(bytes[colourAt + k] / 255);
    }
    for (let k = 0; k < 4; k++) rotations[splat * 4 + WXYZ[k]] = real(at + (6 + k) * size);
    opacities[splat] = bytes[colourAt + 3] / 255;
    for (let k = 0; k < places.length; k++) {
      harmonics[splat * values + places[k]] = harmonic(colourAt + 4 + k * HARMONIC_BYTES[level]);
    }
  }
}

/** Starts each splat at the centre of its bucket. Full buckets come first, then partial ones. */
async function placeInBuckets(file: Source, section: Section, splats: SplatScene, job: Job) {
  const { buckets, bucketSize, fullBuckets, partialBuckets } = section;
  const mismatch = new FileError('its buckets do not hold all of its splats');
  if (fullBuckets + partialBuckets > buckets) throw mismatch;
  const lengths = viewOf(await readExactly(file, section.start, 4 * partialBuckets));
  const centres = viewOf(await readExactly(file, section.centresAt, CENTRE_BYTES * buckets));
  let [bucket, bucketEnd] = [-1, 0];
  await inBatches(splats.count, { signal: job.signal }, 'Reading', (first, end) => {
    for (let splat = first; splat < end; splat++) {
      while (splat >= bucketEnd) {
        const partial = ++bucket - fullBuckets;
        if (partial >= partialBuckets) throw mismatch;
        bucketEnd += partial < 0 ? bucketSize : lengths.getUint32(4 * partial, true);
      }
      for (let k = 0; k < 3; k++) {
        splats.positions[splat * 3 + k] = centres.getFloat32(CENTRE_BYTES * bucket + 4 * k, true);
      }
    }
  });
}

async function readHeaders(file: Source): Promise<{ encoding: Encoding; sections: Section[] }> {
  const header = viewOf(await readExactly(file, 0, HEADER_BYTES));
  const version = `${header.getUint8(0)}.${header.getUint8(1)}`;
  if (version !== '0.1') throw new FileError(`it is version ${version} of .ksplat, not 0.1`);
  const slots = header.getUint32(4, true);
  if (slots > MOST_SECTIONS) throw new FileError(`it has more than ${MOST_SECTIONS} sections`);
  const encoding = {
    level: header.getUint16(20, true),
    leastHarmonic: header.getFloat32(36, true) || -1.5,
    mostHarmonic: header.getFloat32(40, true) || 1.5,
  };
  if (encoding.level > 2)
    throw new FileError(`its compression level, ${encoding.level}, is unknown`);

  const sections: Section[] = [];
  for (let slot = 0; slot < slots; slot++) {
    const bytes = await readExactly(file, HEADER_BYTES + slot * SECTION_HEADER_BYTES, 64);
    const start = sections.at(-1)?.end ?? HEADER_BYTES + slots * SECTION_HEADER_BYTES;
    sections.push(parseSection(viewOf(bytes), start, encoding));
  }
  const filled = sections.filter(({ count }) => count > 0);
  if (filled.some((each) => each.recordsAt + each.count * each.stride > file.size)) throw cutOff();
  return { encoding, sections: filled };
}

export async function readKsplat(file: Source, job: Job): Promise<Contents> {
  const { encoding, sections } = await readHeaders(file);
  const scene = reserveSplats(
    sections.reduce((sum, { count }) => sum + count, 0),
    Math.max(...sections.map(({ degree }) => degree)),
  );
  let done = 0;
  for (const [index, section] of sections.entries()) {
    const splats = splatsBetween(scene, done, (done += section.count));
    if (encoding.level > 0) await placeInBuckets(file, section, splats, job);
    await withStream(piecesOf(file, section.recordsAt), (stream) =>
      inBatches(
        splats.count,
        partOf(job, index, sections.length),
        'Reading',
        async (first, end) => {
          const bytes = await stream.take((end - first) * section.stride);
          decodeRecords(bytes, splatsBetween(splats, first, end), section, encoding);
        },
      ),
    );
  }
  return finishSplats(scene, job);
}

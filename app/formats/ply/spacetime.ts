// SpacetimeGaussians. Each splat has a moment of its own, about which it fades in and out, moves
// along a cubic and turns. Time runs from 0 to 1.
import { clamp } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { inBatches } from '../../scene/batches.ts';
import { quantile, samplePoints } from '../../scene/positions.ts';
import { sigmoid } from '../../scene/splats.ts';
import { TrackedSequence, type Keyframe } from '../../scene/tracked.ts';
import type { Contents } from '../format.ts';
import type { InputFile } from '../input-file.ts';
import { reserveSplats, splatContents, usableSplats } from '../splat-contents.ts';
import { readBody, type RowSink } from './body.ts';
import { upIn } from './comments.ts';
import { columnOf, requiredColumn, type Element, type Header } from './header.ts';

/** No file says. All the authors' settings train on this many, with frame n at the time n / 50. */
const FRAMES = 50;

/**
 * A splat is invisible this many lifetimes from its moment, and is held there. Training never saw
 * the rest of its cubic, which would throw out framing and bounds.
 */
const MOST_LIFETIMES = 3;

const numbered = (name: string, ...numbers: number[]): string[] =>
  numbers.map((number) => `${name}_${number}`);

/** Quaternions are listed as x, y, z, w. */
const PROPERTIES = {
  positions: ['x', 'y', 'z'],
  scales: numbered('scale', 0, 1, 2),
  rotations: numbered('rot', 1, 2, 3, 0),
  opacities: ['opacity'],
  colours: numbered('f_dc', 0, 1, 2),
  moments: ['trbf_center'],
  lifetimes: ['trbf_scale'],
  /** x, y and z for each power of time. */
  motions: numbered('motion', 0, 1, 2, 3, 4, 5, 6, 7, 8),
  spins: numbered('omega', 1, 2, 3, 0),
};
type Model = Record<keyof typeof PROPERTIES, Float32Array>;

function modelSink(vertex: Element, model: Model): RowSink {
  const width = vertex.properties.length;
  const targets = Object.entries(PROPERTIES).map(([key, names]) => ({
    values: model[key as keyof Model],
    columns: names.map((name) => requiredColumn(vertex, name, 'moving splats')),
  }));
  let done = 0;
  return {
    rows(rows, count) {
      for (const { values, columns } of targets) {
        for (let row = 0, at = done * columns.length; row < count; row++) {
          for (let k = 0; k < columns.length; k++) values[at++] = rows[row * width + columns[k]];
        }
      }
      done += count;
    },
  };
}

/** Some full models end in a sigmoid, and do not say so. Whatever is dark in them is negative. */
const areLogits = (colours: Float32Array): boolean =>
  quantile(samplePoints(colours).flat(), 0.25) < 0;

async function readModel(file: InputFile, header: Header, vertex: Element, job: Job) {
  const { count } = vertex;
  const { positions, scales, rotations, opacities, harmonics } = reserveSplats(count, 0);
  const [moments, lifetimes, motions, spins] = [1, 1, 9, 4].map(
    (width) => new Float32Array(count * width),
  );
  const still = { positions, scales, rotations, opacities, colours: harmonics };
  const model: Model = { ...still, moments, lifetimes, motions, spins };
  await readBody(file, header, new Map([[vertex, modelSink(vertex, model)]]), job);
  return model;
}

/** Takes the logarithms and logits out of the model, in place. */
function decode(model: Model, hasLogitColours: boolean, job: Job): Promise<void> {
  const { scales, opacities, colours, lifetimes } = model;
  return inBatches(opacities.length, job, 'Reading', (first, end) => {
    for (let splat = first; splat < end; splat++) {
      opacities[splat] = sigmoid(opacities[splat]);
      lifetimes[splat] = Math.exp(lifetimes[splat]);
      for (let at = splat * 3; at < splat * 3 + 3; at++) {
        scales[at] = Math.exp(scales[at]);
        if (hasLogitColours) colours[at] = sigmoid(colours[at]);
      }
    }
  });
}

async function keyframeAt(model: Model, frame: number, job: Job): Promise<Keyframe> {
  const { scales, colours, moments, lifetimes, motions, spins } = model;
  const positions = model.positions.slice();
  const rotations = model.rotations.slice();
  const opacities = model.opacities.slice();
  await inBatches(opacities.length, { signal: job.signal }, 'Reading', (first, end) => {
    for (let splat = first; splat < end; splat++) {
      const age = frame / FRAMES - moments[splat];
      opacities[splat] *= Math.exp(-((age / lifetimes[splat]) ** 2));
      const limit = MOST_LIFETIMES * lifetimes[splat];
      const time = clamp(age, -limit, limit);
      for (let k = 0, at = splat * 9; k < 3; k++, at++) {
        positions[splat * 3 + k] +=
          time * (motions[at] + time * (motions[at + 3] + time * motions[at + 6]));
      }
      for (let at = splat * 4; at < splat * 4 + 4; at++) rotations[at] += time * spins[at];
    }
  });
  return { positions, scales, rotations, opacities, colours };
}

export async function readSpacetime(
  file: InputFile,
  header: Header,
  vertex: Element,
  job: Job,
): Promise<Contents> {
  const model = await readModel(file, header, vertex, job);
  const isFull = columnOf(vertex, 'f_t_0') >= 0;
  await decode(model, isFull && areLogits(model.colours), { signal: job.signal });

  const up = upIn(header.comments);
  const sequence = new TrackedSequence({
    frames: FRAMES,
    isContinuous: true,
    isForeground: new Uint8Array(vertex.count).fill(1),
    keyframe: (frame, frameJob) => keyframeAt(model, frame, frameJob),
    positions: async (frame, frameJob) => (await keyframeAt(model, frame, frameJob)).positions,
    finish: (scene, frameJob) => usableSplats({ ...scene, up: up ?? scene.up }, frameJob),
  });
  const scene = await sequence.frameAt(0, {}, { signal: job.signal });
  const note =
    'it is a full SpacetimeGaussians model: its base colours are drawn, without what its network adds';
  return {
    ...splatContents(scene, vertex.count - scene.count, isFull && note),
    sequence,
    ply: { header },
  };
}

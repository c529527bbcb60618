// Dynamic 3D Gaussians' params.npz. Positions, colours and rotations have a slice for each frame,
// and a splat keeps its index through all of them.
import { blame, FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted } from '../../core/text.ts';
import { inBatches } from '../../scene/batches.ts';
import { checkSplatCount } from '../../scene/merge.ts';
import { sigmoid } from '../../scene/splats.ts';
import { TrackedSequence, type Keyframe } from '../../scene/tracked.ts';
import type { Source } from '../bytes.ts';
import type { Contents } from '../format.ts';
import { withInputFile, type InputFile } from '../input-file.ts';
import { WXYZ } from '../quantised.ts';
import { splatContents, usableSplats } from '../splat-contents.ts';
import { listZip } from '../zip.ts';
import { NpyArray } from './npy.ts';

/** The widths that each array may have. SLAM systems give round splats a single scale. */
const WIDTHS = {
  means3D: [3],
  rgb_colors: [3],
  unnorm_rotations: [4],
  log_scales: [3, 1],
  logit_opacities: [1],
  seg_colors: [3],
};
type Arrays = Record<Exclude<keyof typeof WIDTHS, 'seg_colors'>, NpyArray> & {
  seg_colors?: NpyArray;
};

/** A sequence outlives the call that opened it, and has no end at which to close a file. */
const reopening = ({ path, size }: InputFile): Source => ({
  size,
  read: (position, length) => withInputFile(path, (file) => file.read(position, length)),
});

async function findArrays(source: Source): Promise<Arrays> {
  const entries = await listZip(source);
  const arrays: Partial<Record<string, NpyArray>> = {};
  for (const [name, widths] of Object.entries(WIDTHS)) {
    const entry = entries.find((each) => each.name === `${name}.npy`);
    if (!entry && name === 'seg_colors') continue;
    if (!entry) throw new FileError(`it has no "${name}" array, as Dynamic 3D Gaussians write`);
    const array = await blame(`"${name}"`, () => NpyArray.open(source, entry));
    const { rows, frames } = arrays.means3D ?? array;
    if (rows === 0 || frames === 0) throw new FileError('it holds no splats');
    if (
      array.rows !== rows ||
      !widths.includes(array.width) ||
      ![1, frames].includes(array.frames)
    ) {
      const due = `${counted(frames, 'frame')} of ${counted(rows, 'splat')}`;
      throw new FileError(`"${name}" has the shape ${array.shape}, which does not suit ${due}`);
    }
    arrays[name] = array;
  }
  return arrays as Arrays;
}

/** Reads frames of an array through `decode`. One that does not change is read only once. */
function reader(
  array: NpyArray,
  decode?: (values: Float32Array, job: Job) => Promise<Float32Array>,
) {
  let constant: Float32Array | undefined;
  return async (frame: number, job: Job): Promise<Float32Array> => {
    if (constant) return constant;
    const stored = await array.read(frame, job);
    const values = (await decode?.(stored, job)) ?? stored;
    if (array.frames === 1) constant = values;
    return values;
  };
}

/** A decoder that makes `width` values for each of `count` splats. */
const mapping =
  (count: number, width: number, valueAt: (stored: Float32Array, at: number) => number) =>
  async (stored: Float32Array, job: Job): Promise<Float32Array> => {
    const values = new Float32Array(count * width);
    await inBatches(count, job, 'Reading', (first, end) => {
      for (let at = first * width; at < end * width; at++) values[at] = valueAt(stored, at);
    });
    return values;
  };

function keyframeReader(arrays: Arrays): (frame: number, job: Job) => Promise<Keyframe> {
  const count = arrays.means3D.rows;
  const axesToAScale = 3 / arrays.log_scales.width;
  const fromWxyz = [0, 1, 2, 3].map((component) => WXYZ.indexOf(component));
  const positions = reader(arrays.means3D);
  const colours = reader(arrays.rgb_colors);
  const rotations = reader(
    arrays.unnorm_rotations,
    mapping(count, 4, (stored, at) => stored[at - (at % 4) + fromWxyz[at % 4]]),
  );
  const scales = reader(
    arrays.log_scales,
    mapping(count, 3, (stored, at) => Math.exp(stored[Math.floor(at / axesToAScale)])),
  );
  const opacities = reader(
    arrays.logit_opacities,
    mapping(count, 1, (stored, at) => sigmoid(stored[at])),
  );
  return async (frame, job) => ({
    positions: await positions(frame, job),
    colours: await colours(frame, job),
    rotations: await rotations(frame, job),
    scales: await scales(frame, job),
    opacities: await opacities(frame, job),
  });
}

export async function readParams(file: InputFile, job: Job): Promise<Contents> {
  const arrays = await findArrays(reopening(file));
  const { frames, rows: count } = arrays.means3D;
  checkSplatCount(count, 0);
  const segments = await arrays.seg_colors?.read(0, { signal: job.signal });
  const isForeground = new Uint8Array(count).map((_, i) =>
    Number(!segments || segments[i * 3] > 0.5),
  );

  const readKeyframe = keyframeReader(arrays);
  const sequence = new TrackedSequence({
    frames,
    isForeground,
    keyframe: (frame, { signal }) => readKeyframe(frame, { signal }),
    positions: (frame, { signal }) => arrays.means3D.read(frame, { signal }),
    finish: usableSplats,
  });
  const scene = await sequence.frameAt(0, {}, job);

  const isSlow = frames > 1 && Object.values(arrays).some((array) => !array.isSeekable);
  const note = 'it is compressed or in Fortran order, so going back to an earlier frame is slow';
  const contents = splatContents(scene, count - scene.count, isSlow && note);
  return { ...contents, sequence: frames > 1 ? sequence : undefined };
}

// A COLMAP model. Its `cameras` are lenses, and its `images` are world-to-camera poses.
import { mat3, quat } from 'gl-matrix';
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { LIMITS } from '../../core/limits.ts';
import { grouped, quoted } from '../../core/text.ts';
import { mapAxes } from '../../scene/positions.ts';
import { cutOff, getUint64, readExactly, viewOf, type Source } from '../bytes.ts';
import { linesOf } from '../lines.ts';
import { parseNumber } from '../ply/body.ts';
import { namedCamera, panoramaLens, type Intrinsics, type NamedCamera } from './camera.ts';

/** By id. Parameters are the focal lengths, the principal point, and then the distortion. */
const MODELS = [
  { name: 'SIMPLE_PINHOLE', focals: 1, parameters: 3 },
  { name: 'PINHOLE', focals: 2, parameters: 4 },
  { name: 'SIMPLE_RADIAL', focals: 1, parameters: 4 },
  { name: 'RADIAL', focals: 1, parameters: 5 },
  { name: 'OPENCV', focals: 2, parameters: 8 },
  { name: 'OPENCV_FISHEYE', focals: 2, parameters: 8 },
  { name: 'FULL_OPENCV', focals: 2, parameters: 12 },
  { name: 'FOV', focals: 2, parameters: 5 },
  { name: 'SIMPLE_RADIAL_FISHEYE', focals: 1, parameters: 4 },
  { name: 'RADIAL_FISHEYE', focals: 1, parameters: 5 },
  { name: 'THIN_PRISM_FISHEYE', focals: 2, parameters: 12 },
  { name: 'RAD_TAN_THIN_PRISM_FISHEYE', focals: 2, parameters: 16 },
  { name: 'SIMPLE_DIVISION', focals: 1, parameters: 4 },
  { name: 'DIVISION', focals: 2, parameters: 5 },
  { name: 'SIMPLE_FISHEYE', focals: 1, parameters: 3 },
  { name: 'FISHEYE', focals: 2, parameters: 4 },
  { name: 'EUCM', focals: 2, parameters: 6 },
  { name: 'EQUIRECTANGULAR', focals: 0, parameters: 2 },
];
type Model = (typeof MODELS)[number];

export type Lenses = Map<number, Intrinsics>;

function modelOf(key: string | number): Model {
  const model = MODELS.find(({ name }, id) => key === name || key === id);
  if (!model) throw new FileError(`the camera model ${quoted(String(key))} is unknown`);
  return model;
}

function lensOf(model: Model, width: number, height: number, parameters: number[]): Intrinsics {
  if (parameters.length !== model.parameters) {
    throw new FileError(
      `a ${model.name} camera has ${parameters.length} parameters, not ${model.parameters}`,
    );
  }
  if (model.focals === 0) return panoramaLens({ width, height });
  const [cx, cy, ...distortion] = parameters.slice(model.focals);
  // Its last parameter has no effect while the one before is zero.
  if (model.name === 'EUCM') distortion.pop();
  const isDistorted = distortion.some(Boolean) || model.name.endsWith('FISHEYE');
  return {
    width,
    height,
    fx: parameters[0],
    fy: parameters[model.focals - 1],
    cx,
    cy,
    isDistorted,
  };
}

/** `pose` is a quaternion, w first, and a translation. */
function imageOf(name: string, pose: number[], lens: Intrinsics | undefined): NamedCamera {
  if (!lens) throw new FileError(`image ${quoted(name)} has a camera that the model lacks`);
  const [w, x, y, z, ...shift] = pose;
  const length = Math.hypot(w, x, y, z);
  const toCamera = mat3.fromQuat([], quat.scale([], [x, y, z, w], 1 / length));
  const [right, down, forward] = [0, 1, 2].map((row) =>
    mapAxes((axis) => toCamera[3 * axis + row]),
  );
  const eye = mapAxes((k) => -(shift[0] * right[k] + shift[1] * down[k] + shift[2] * forward[k]));
  return namedCamera(name, { eye, right, down, forward }, lens);
}

/** Calls `take` with each line that is not a comment, and puts the line's number in its errors. */
async function eachLine(file: Source, job: Job, take: (line: string) => void): Promise<void> {
  let number = 0;
  for await (const lines of linesOf(file, job)) {
    for (const line of lines.map((each) => each.trim())) {
      number++;
      try {
        if (!line.startsWith('#')) take(line);
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
        throw new FileError(`line ${grouped(number)}: ${error.message}`);
      }
    }
  }
}

export async function textLenses(file: Source, job: Job): Promise<Lenses> {
  const lenses: Lenses = new Map();
  await eachLine(file, job, (line) => {
    if (!line) return;
    const [id, model = '', ...words] = line.split(/\s+/);
    const [width, height, ...parameters] = words.map(parseNumber);
    lenses.set(parseNumber(id), lensOf(modelOf(model), width, height, parameters));
  });
  return lenses;
}

export async function textImages(file: Source, lenses: Lenses, job: Job): Promise<NamedCamera[]> {
  const cameras: NamedCamera[] = [];
  let areFeaturesDue = false;
  await eachLine(file, job, (line) => {
    // An image's second line lists its features, in threes. It may be empty, or have been removed.
    const isNumbers = /^[\d\s.e+-]*$/.test(line);
    const isFeatures =
      areFeaturesDue && isNumbers && (line.length > 400 || line.split(/\s+/).length % 3 === 0);
    areFeaturesDue = false;
    if (!line || isFeatures) return;
    // The name is the rest of the line, spaces and all.
    const [, numbers, name] = /^((?:\S+\s+){9})(.+)$/.exec(line) ?? [];
    if (!name) throw new FileError('an image needs an id, a pose, a camera and a name');
    const values = numbers.trim().split(/\s+/).map(parseNumber);
    cameras.push(imageOf(name, values.slice(1, 8), lenses.get(values[8])));
    areFeaturesDue = true;
  });
  return cameras;
}

async function countIn(file: Source): Promise<number> {
  const count = getUint64(viewOf(await readExactly(file, 0, 8)), 0);
  if (count <= LIMITS.cameras) return count;
  throw new FileError(`it claims more than ${grouped(LIMITS.cameras)} cameras`);
}

const doublesOf = (bytes: Uint8Array): number[] =>
  Array.from({ length: bytes.length / 8 }, (_, i) => viewOf(bytes).getFloat64(8 * i, true));

export async function binaryLenses(file: Source): Promise<Lenses> {
  const lenses: Lenses = new Map();
  for (let left = await countIn(file), at = 8; left > 0; left--) {
    const view = viewOf(await readExactly(file, at, 24));
    const model = modelOf(view.getInt32(4, true));
    const parameters = doublesOf(await readExactly(file, at + 24, 8 * model.parameters));
    const lens = lensOf(model, getUint64(view, 8), getUint64(view, 16), parameters);
    lenses.set(view.getUint32(0, true), lens);
    at += 24 + 8 * model.parameters;
  }
  return lenses;
}

const NAME_AT = 64;
const MOST_IMAGE_BYTES = 4096;
const FEATURE_BYTES = 24;

/** Features are stepped over unread. They are nearly all of the file. */
export async function binaryImages(file: Source, lenses: Lenses, job: Job): Promise<NamedCamera[]> {
  const cameras = [];
  for (let left = await countIn(file), at = 8; left > 0; left--) {
    job.signal?.throwIfAborted();
    const bytes = await file.read(at, MOST_IMAGE_BYTES);
    const nameEnd = bytes.indexOf(0, NAME_AT);
    if (nameEnd < 0 || nameEnd + 9 > bytes.length) throw cutOff();
    const name = new TextDecoder().decode(bytes.subarray(NAME_AT, nameEnd));
    const lens = lenses.get(viewOf(bytes).getUint32(60, true));
    cameras.push(imageOf(name, doublesOf(bytes.subarray(4, 60)), lens));
    at += nameEnd + 9 + FEATURE_BYTES * getUint64(viewOf(bytes), nameEnd + 1);
    if (at > file.size) throw cutOff();
  }
  return cameras;
}

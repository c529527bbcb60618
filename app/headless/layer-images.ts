// A pair of pictures from elsewhere, made ready for the comparisons that vitrail's own layers get.
import { lookAt, type PerspectiveCamera } from '../core/camera.ts';
import type { Bitmap } from '../core/colour.ts';
import { UsageError } from '../core/errors.ts';
import { clamp, degrees, radians } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import type { Scope } from '../core/scope.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { Renderer } from '../gpu/renderer.ts';
import type { Target } from '../gpu/target.ts';
import { Comparer, type Sources } from '../render/layers/comparer.ts';
import { isAligned, settleComparison, type Comparison } from '../render/layers/comparison.ts';
import { targetOf } from '../render/layers/pictures.ts';
import { rectifiers } from '../scene/eye-planes.ts';
import { eyesFor, lensesOf } from '../scene/eyes.ts';
import { HEADSETS } from '../scene/headsets.ts';
import { chain, inverse, mapPoint, shiftBy, type Homography } from '../scene/homography.ts';
import { DEFAULT_FOV } from '../scene/subject.ts';
import { startDevice } from '../stages/start-device.ts';
import { captureComparison, opticsOf, type LayerOptions } from './layer-check.ts';
import { withVulkan, type DeviceOptions } from './session.ts';
import { measurePair, type Measured } from './stereo/measure.ts';
import { both, type Both } from './stereo/plane.ts';
import type { PairLimits } from './stereo/faults.ts';
import { reportOn, type PairReport } from './stereo/report.ts';

export interface Pair {
  readonly pictures: Both<Bitmap>;
  /** If their frusta were given. */
  readonly eyes?: readonly PerspectiveCamera[];
  /** These two come once it has been examined; the first only if the eyes could be matched. */
  readonly measured?: Measured;
  readonly report?: PairReport;
}

export function pairOf(pictures: Both<Bitmap>, options: LayerOptions): Pair {
  const { angles, cant } = opticsOf({ ...options, views: 2 });
  if (cant && !angles) throw new UsageError('for images, --cant needs --eye-fov or --headset');
  const head = lookAt(
    { eye: [0, 0, 0], target: [0, 0, -1], up: [0, 1, 0], fov: DEFAULT_FOV },
    pictures[0],
    1,
  );
  return {
    pictures,
    eyes: angles && lensesOf(eyesFor(head, pictures[0], { views: 2, ipd: 0, angles, cant })),
  };
}

/** A preset whose eyes differ has one unit's calibration. Another's rows are out by up to this share. */
const UNITS_DIFFER = 0.001;

export async function examine(
  pair: Pair,
  options: PairLimits & Pick<LayerOptions, 'headset' | 'angles'>,
  job?: Job,
): Promise<Pair & { report: PairReport }> {
  const result = await measurePair(pair.pictures, pair.eyes, job);
  const { headset, angles } = options;
  const isOneUnit = headset && !angles && HEADSETS[headset].angles.length > 1;
  const slack = isOneUnit ? UNITS_DIFFER * pair.pictures[0].height : 0;
  const report = reportOn(result, pair.pictures[0], options, slack);
  return { ...pair, measured: 'why' in result ? undefined : result, report };
}

/** A shift of this share of the width, even of what is farthest, is the frusta's and not depth's. */
const HEADSET_SHIFT = 0.08;

export function comparisonFor(
  { eyes, measured, pictures }: Pair,
  options: Partial<Comparison>,
): Comparison {
  const isHeadsets = eyes ?? (measured?.disparity.min ?? 0) > HEADSET_SHIFT * pictures[0].width;
  return settleComparison(
    { ...options, passMode: 'multiview', acrossModes: false },
    2,
    isHeadsets ? 'infinity' : 'none',
  );
}

/**
 * From one eye's pixels to the other's, for what has this disparity. It undoes only the frusta, so
 * that a fault stays in sight. With none known, the farthest thing stands for infinity.
 */
export function betweenEyes(
  { eyes, pictures, measured }: Pair,
  [from, to]: readonly number[],
  disparity?: number,
): Homography {
  const planes = eyes ? rectifiers(eyes, pictures[0]) : both(() => shiftBy(0, 0));
  const shift = disparity ?? (eyes ? 0 : (measured?.disparity.min ?? 0));
  return chain(planes[from], shiftBy((from - to) * shift, 0), inverse(planes[to]));
}

/** At the middle of the picture. With no frusta, it is taken to have the usual field of view. */
export function degreesPerPixel({ eyes, pictures: [{ width, height }] }: Pair): number {
  const { left, right } = eyes?.[0].slopes ?? {};
  return degrees(
    left !== undefined && right !== undefined
      ? (right - left) / width
      : (2 * Math.tan(radians(DEFAULT_FOV) / 2)) / height,
  );
}

/** Gives the disparity in pixels of what an eye shows at a pixel, if the other eye has it too. */
export function disparitiesOf(
  { sides, grids }: Measured,
  eye: number,
): (x: number, y: number) => number | undefined {
  const { toPicture, width, height, isKnown, shifts } = sides[eye];
  const toGrid = inverse(toPicture);
  return (x, y) => {
    const [column, row] = mapPoint(toGrid, x, y);
    const cell = Math.floor(row) * width + Math.floor(column);
    const isInside = column >= 0 && column < width && row >= 0 && row < height;
    return isInside && isKnown[cell] ? grids.least + grids.step * shifts[cell] : undefined;
  };
}

/** The disparity map's red holds this many degrees, about the median. */
const DEGREES_HELD = 8;

function disparityPicture(pair: Pair, eye: number): Bitmap {
  const { measured, pictures } = pair;
  if (!measured) return { width: 1, height: 1, pixels: new Uint8Array(4) };
  const [width, height] = [pictures[0].width, pictures[0].height].map((side) =>
    Math.ceil(side / measured.grids.step),
  );
  const [disparityAt, perPixel] = [
    disparitiesOf(measured, eye),
    degreesPerPixel(pair) / DEGREES_HELD,
  ];
  const pixels = new Uint8Array(4 * width * height);
  for (let i = 0; i < width * height; i++) {
    const x = (((i % width) + 0.5) * pictures[0].width) / width;
    const disparity = disparityAt(x, ((Math.floor(i / width) + 0.5) * pictures[0].height) / height);
    if (disparity === undefined) continue;
    pixels[4 * i] = Math.round(
      255 * clamp(0.5 + (disparity - measured.disparity.median) * perPixel, 0, 1),
    );
    pixels[4 * i + 3] = 255;
  }
  return { width, height, pixels };
}

export interface PairTargets {
  readonly colour: Target;
  readonly disparity: Target;
}

export const uploadPair = async (
  gpu: Gpu,
  scope: Scope,
  pair: Pair,
  job?: Job,
): Promise<PairTargets> => ({
  colour: await targetOf(gpu, scope, pair.pictures, job),
  disparity: await targetOf(
    gpu,
    scope,
    both((eye) => disparityPicture(pair, eye)),
    job,
  ),
});

export function sourcesOf(
  pair: Pair,
  { colour, disparity }: PairTargets,
  comparison: Comparison,
): Sources {
  const shift = comparison.align === 'convergence' ? pair.measured?.disparity.median : undefined;
  return {
    targets: [colour, comparison.compare === 'disparity' ? disparity : colour],
    fixation: 0.5,
    degreesPerUnit: DEGREES_HELD,
    toSecond: isAligned(comparison) ? betweenEyes(pair, comparison.pair, shift) : undefined,
  };
}

/** Gives `work` a way to draw comparisons of pairs, on one device. */
export function withPairComparer<T>(
  options: DeviceOptions,
  work: (compare: (pair: Pair, options: Partial<Comparison>) => Promise<Bitmap>) => Promise<T>,
): Promise<T> {
  return withVulkan(options, (scope, request) => {
    const { gpu } = startDevice(scope, request);
    const renderer = new Renderer(gpu, scope, { width: 1, height: 1 });
    const comparer = new Comparer(gpu, scope);
    return work((pair, options) =>
      scope.during('pair', async (scope) => {
        const comparison = comparisonFor(pair, options);
        const sources = sourcesOf(pair, await uploadPair(gpu, scope, pair), comparison);
        return captureComparison(renderer, comparer, comparison, sources);
      }),
    );
  });
}

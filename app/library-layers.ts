// The library's functions for two eyes. docs/layers.md has an example of each.
import type { Bitmap } from './core/colour.ts';
import { blame, UsageError } from './core/errors.ts';
import { sameSize, sizeText } from './core/geometry.ts';
import type { Job } from './core/job.ts';
import * as values from './core/values.ts';
import {
  findEyeFrames,
  readEyes as readEyeFiles,
  SPLITS,
  type Split,
} from './formats/eye-images.ts';
import type { Moment, OpenedFiles } from './formats/open-together.ts';
import { MOST_VIEWS } from './gpu/target.ts';
import { checkLayers, layerSizeFor, type LayerOptions } from './headless/layer-check.ts';
import { examine, pairOf } from './headless/layer-images.ts';
import type { DrawOptions } from './headless/picture.ts';
import type { PairLimits } from './headless/stereo/faults.ts';
import type { PairReport } from './headless/stereo/report.ts';
import {
  check,
  checkBitmap,
  checkOpened,
  checkOptions,
  checkPaths,
  type Check,
} from './library-checks.ts';
import { composeShot, type ShotOptions } from './project/shot.ts';
import { ALIGNMENTS, COMPARE_MODES, PASS_MODES } from './render/layers/comparison.ts';
import { cant, frustum, inPlainDegrees } from './scene/eye-angles.ts';
import { matricesOf, type EyeMatrices } from './scene/eye-matrices.ts';
import { HEADSET_NAMES } from './scene/headsets.ts';

export { HEADSETS } from './scene/headsets.ts';
export type { PairReport };

const listOf = (
  item: Check,
  expected: string,
  lengthHolds: (length: number) => boolean,
): Check => ({
  expected,
  allows: (value) =>
    Array.isArray(value) && lengthHolds(value.length) && value.every((each) => item.allows(each)),
});

const OPTICS = {
  headset: values.oneOf(HEADSET_NAMES),
  angles: listOf(
    inPlainDegrees(frustum),
    `a list of ${frustum.expectedOfPrograms}`,
    (length) => length > 0,
  ),
  cant: inPlainDegrees(cant),
};

const OF_LAYERS: Record<keyof LayerOptions | 'depth', Check> = {
  ...OPTICS,
  views: values.wholeNumber(1, MOST_VIEWS),
  ipd: values.notNegative,
  convergence: values.positive,
  compare: values.oneOf(COMPARE_MODES),
  pair: listOf(values.wholeNumber(0, MOST_VIEWS), "two layers' numbers", (length) => length === 2),
  passMode: values.oneOf(PASS_MODES),
  acrossModes: values.yesOrNo,
  wipe: values.fraction,
  heatScale: values.wholeNumber(1, 255),
  align: values.oneOf(ALIGNMENTS),
  depth: values.yesOrNo,
};

const OF_PAIRS: Record<keyof PairLimits, Check> = {
  ...OPTICS,
  maxVertical: values.notNegative,
  maxRoll: values.notNegative,
  maxScale: values.notNegative,
  maxColour: values.notNegative,
  maxDisparity: values.notNegative,
};

/** Checks the options that `rules` name, and then the rest, whose names it returns. */
function checkWith(rules: Record<string, Check>, options: object): string[] {
  if (typeof options !== 'object' || !options) checkOptions(options);
  const rest = Object.entries(options).filter(([name, value]) => {
    if (value !== undefined && Object.hasOwn(rules, name)) check(name, value, rules[name]);
    return !Object.hasOwn(rules, name);
  });
  checkOptions(Object.fromEntries(rest));
  return rest.map(([name]) => name);
}

export interface LayersOptions
  extends LayerOptions, ShotOptions, Omit<Moment, 'seconds'>, Omit<DrawOptions, 'choices'> {
  readonly depth?: boolean;
}

export interface Layers {
  /** Leftmost first. */
  readonly layers: readonly Bitmap[];
  readonly compared: Bitmap;
  readonly cameras: readonly EyeMatrices[];
  /** With `depth`: for each layer and pixel, the distance along the eye's axis, or Infinity. */
  readonly depths?: readonly Float32Array[];
}

/** Draws a picture for each eye, by multiview. */
export async function renderLayers(
  opened: OpenedFiles,
  options: LayersOptions = {},
): Promise<Layers> {
  checkOpened(opened);
  if (checkWith(OF_LAYERS, options).includes('reference'))
    throw new UsageError('layers are drawn by Vulkan, and not by the reference');
  const scene = await opened.sceneAt(options, options.job);
  const { layers, compared, sight, depths } = await blame(opened.path, () =>
    checkLayers(
      scene,
      composeShot(opened.scene, { ...options, size: layerSizeFor(options) }),
      options,
    ),
  );
  return { layers, compared, cameras: sight.view.cameras.map(matricesOf), depths };
}

/** The left and right eye, from two image files, or from one that `split` divides. */
export async function readEyes(
  paths: string | readonly string[],
  split?: Split,
): Promise<[Bitmap, Bitmap]> {
  checkPaths(paths);
  if (split !== undefined) check('split', split, values.oneOf(SPLITS));
  return readEyeFiles((await findEyeFrames({ paths: [paths].flat(), split })).paths, split);
}

export interface EyesOptions extends PairLimits, Pick<LayerOptions, keyof typeof OPTICS> {
  readonly job?: Job;
}

/** What `vitrail layers LEFT RIGHT --json` prints. It needs no Vulkan. */
export async function compareEyes(
  left: Bitmap,
  right: Bitmap,
  options: EyesOptions = {},
): Promise<PairReport> {
  [left, right].forEach(checkBitmap);
  const stray = checkWith(OF_PAIRS, options).find((name) => name !== 'job');
  if (stray)
    throw new UsageError(`${stray} is an option for drawing, and compareEyes draws nothing`);
  if (!sameSize(left, right))
    throw new UsageError(
      `the eyes must be of one size, and are ${sizeText(left)} and ${sizeText(right)}`,
    );
  return (await examine(pairOf([left, right], options), options, options.job)).report;
}

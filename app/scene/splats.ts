import type { Stream } from './stream.ts';
import type { Placed } from './placed.ts';

/** The constant harmonic. A splat's base colour is 0.5 + SH_C0 times its first coefficient. */
export const SH_C0 = 0.28209479177387814;

/** The variance, in pixels squared, that the classic rasterizer adds to every footprint. */
export const CLASSIC_VARIANCE = 0.3;
/** Most anti-aliased scenes are trained with this one, and few files say which they used. */
export const ANTIALIASED_VARIANCE = 0.1;

/** Gaussian splats as parallel arrays, with every trainer's encoding already undone. */
export interface SplatScene extends Placed {
  readonly kind: 'splats';
  readonly count: number;
  /** Standard deviations along the splat's own three axes. */
  readonly scales: Float32Array;
  /** Unit quaternions, as x, y, z, w. */
  readonly rotations: Float32Array;
  /** Above 1 for a splat that stands for several, and is drawn with a solid core. */
  readonly opacities: Float32Array;
  readonly shDegree: number;
  /** For each splat, RGB for each coefficient, starting with the constant one. */
  readonly harmonics: Float32Array;
  /** Set for a scene that was trained with the compensated filter. */
  readonly antialiasVariance?: number;
  /** glTF orders splats by their distance from the eye. All others do by depth along the view. */
  readonly sortsByDistance?: boolean;
  /** Set if colours are linear light, to be blended as such and encoded afterwards. */
  readonly isLinear?: boolean;
  /** Set if these splats are only the coarsest level of a scene that stays on disk. */
  readonly stream?: Stream;
}

export const coefficientsOf = (degree: number): number => (degree + 1) * (degree + 1);

export const MOST_DEGREE = 4;
/** A merged splat's solid core grows no further. */
export const MOST_OPACITY = 1.5625;

/** The degree that has this many coefficients besides the constant one, if there is one. */
export const degreeWithRest = (rest: number): number | undefined =>
  [0, 1, 2, 3, 4].find((degree) => coefficientsOf(degree) - 1 === rest);

/** The constant coefficient that gives this base colour, and the reverse. */
export const coefficientFor = (colour: number): number => (colour - 0.5) / SH_C0;
export const baseColourOf = (coefficient: number): number => 0.5 + SH_C0 * coefficient;

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

/** PLY's axes are right, down, forward. */
export const allocateSplats = (count: number, shDegree: number): SplatScene => ({
  kind: 'splats',
  count,
  origin: [0, 0, 0],
  axes: 'RDF',
  up: [0, -1, 0],
  positions: new Float32Array(count * 3),
  scales: new Float32Array(count * 3),
  rotations: new Float32Array(count * 4),
  opacities: new Float32Array(count),
  shDegree,
  harmonics: new Float32Array(count * 3 * coefficientsOf(shDegree)),
});

/** The splats from `first` up to `end`, sharing the same memory. */
export function splatsBetween(scene: SplatScene, first: number, end: number): SplatScene {
  const values = 3 * coefficientsOf(scene.shDegree);
  return {
    ...scene,
    count: end - first,
    positions: scene.positions.subarray(first * 3, end * 3),
    scales: scene.scales.subarray(first * 3, end * 3),
    rotations: scene.rotations.subarray(first * 4, end * 4),
    opacities: scene.opacities.subarray(first, end),
    harmonics: scene.harmonics.subarray(first * values, end * values),
  };
}

/** The first `count` splats, sharing the same memory. */
export const firstSplats = (scene: SplatScene, count: number): SplatScene =>
  splatsBetween(scene, 0, count);

/**
 * Copies one splat, with as many harmonics as both scenes have. The two may share their memory
 * if splats are copied in order and never to a later place.
 */
export function copySplat(from: SplatScene, source: number, to: SplatScene, target: number): void {
  for (let k = 0; k < 3; k++) {
    to.positions[target * 3 + k] = from.positions[source * 3 + k];
    to.scales[target * 3 + k] = from.scales[source * 3 + k];
  }
  for (let k = 0; k < 4; k++) to.rotations[target * 4 + k] = from.rotations[source * 4 + k];
  to.opacities[target] = from.opacities[source];
  const stored = 3 * coefficientsOf(from.shDegree);
  const room = 3 * coefficientsOf(to.shDegree);
  const shared = Math.min(stored, room);
  const [read, written] = [from.harmonics, to.harmonics];
  for (let k = 0; k < shared; k++) written[target * room + k] = read[source * stored + k];
}

export function hasSolidCores({ opacities }: SplatScene): boolean {
  for (let splat = 0; splat < opacities.length; splat++) if (opacities[splat] > 1) return true;
  return false;
}

export const largestScale = ({ scales }: SplatScene, splat: number): number =>
  Math.max(scales[splat * 3], scales[splat * 3 + 1], scales[splat * 3 + 2]);

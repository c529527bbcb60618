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
}

export const coefficientsOf = (degree: number): number => (degree + 1) ** 2;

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

/** The first `count` splats, sharing the same memory. */
export const firstSplats = (scene: SplatScene, count: number): SplatScene => ({
  ...scene,
  count,
  positions: scene.positions.subarray(0, count * 3),
  scales: scene.scales.subarray(0, count * 3),
  rotations: scene.rotations.subarray(0, count * 4),
  opacities: scene.opacities.subarray(0, count),
  harmonics: scene.harmonics.subarray(0, count * 3 * coefficientsOf(scene.shDegree)),
});

// Applies a conversion's edits to a scene that the conversion owns.
import { vec3 } from 'gl-matrix';
import { FileError } from '../../core/errors.ts';
import { vector, type Vec3 } from '../../core/geometry.ts';
import type { Job } from '../../core/job.ts';
import { standingAxes, upOf } from '../../scene/axes.ts';
import { inBatches } from '../../scene/batches.ts';
import { keepSplatsInPlace, keepsSplat, type Removal } from '../../scene/cut.ts';
import { shownUp } from '../../scene/placed.ts';
import type { PointScene } from '../../scene/points.ts';
import { recolourInPlace } from '../../scene/recolour.ts';
import type { FrameOptions } from '../../scene/sequence.ts';
import { MOST_DEGREE, splatsBetween, type SplatScene } from '../../scene/splats.ts';
import {
  changeOfAxes,
  followedBy,
  levellingAngles,
  transformDirection,
  transformInPlace,
  transformOf,
  transformPoint,
  type Placement,
} from '../../scene/transform.ts';
import type { OpenOptions } from '../format.ts';
import { FLOAT32_MAX } from '../splat-contents.ts';
import { needsDoubles, type Destination } from '../writer.ts';
import type { Decimation } from './decimation.ts';
import type { Target } from './targets.ts';

export const PROGRAMS = ['blender', 'blender-lean'] as const;

/** All in the input's own coordinates. The cut comes first, and the change of axes last. */
export interface Edits
  extends
    Removal,
    Placement,
    OpenOptions,
    FrameOptions,
    Pick<Destination, 'spzVersion' | 'sogVersion'> {
  /** The highest band of harmonics to keep. */
  readonly shDegree?: number;
  /** The position in a sequence, as `Sequence.frameAt` takes it. */
  readonly frame?: number;
  /** The lean PLY has no normals, and only the harmonics that the scene has. */
  readonly for?: (typeof PROGRAMS)[number];
  readonly decimate?: Decimation;
  readonly removeFloaters?: boolean;
}

export type Cloud = SplatScene | PointScene;

export const listed = (point: Vec3): string =>
  point.map((value) => Number(value.toFixed(4))).join(',');

export async function cutScene(
  scene: SplatScene,
  edits: Edits,
  target: Target,
  notes: string[],
  job: Job,
): Promise<SplatScene> {
  const { shDegree = MOST_DEGREE } = edits;
  const keeps = keepsSplat(scene, edits);
  if (Math.min(shDegree, scene.shDegree) > target.mostDegree) {
    notes.push(
      `dropped the harmonics above degree ${target.mostDegree}, which this format cannot hold`,
    );
  }
  const kept = await keepSplatsInPlace(scene, keeps, job, Math.min(shDegree, target.mostDegree));
  if (!kept.isLinear || target.keepsLinearColour) return kept;
  await inBatches(kept.count, job, 'Recolouring', (first, end) =>
    recolourInPlace(splatsBetween(kept, first, end), 'encoded'),
  );
  notes.push(
    'encoded its linear colours as sRGB, so overlapping splats blend a little differently',
  );
  return { ...kept, isLinear: false };
}

/** The `translate` with which these edits would put `point`, of the input, at zero. */
export function translationToZero(point: Vec3, placement: Placement): Vec3 {
  const moved = transformPoint(transformOf({ ...placement, translate: undefined }), point);
  return vec3.negate(moved, moved) as Vec3;
}

const fitsFloats = (values: Float32Array | Vec3): boolean =>
  values.every((value) => Math.abs(value) < FLOAT32_MAX);

/** Blender has only one up, so there even a guess at the scene's is better than none. */
export const asStoodBy = <Of extends Cloud>(edits: Edits, scene: Of): Of =>
  edits.for && !edits.rotate ? { ...scene, up: shownUp(scene) } : scene;

/** Moves the scene as asked, and then into the target's axes. */
export async function placeScene(
  given: SplatScene,
  edits: Edits,
  target: Target,
  notes: string[],
  job: Job,
): Promise<SplatScene> {
  const scene = asStoodBy(edits, given);
  let { rotate } = edits;
  const standing = standingAxes(scene);
  const isTilted = !vec3.equals(scene.up, upOf(standing));
  if (isTilted && !rotate && !target.namesUp) {
    rotate = levellingAngles(scene.up, scene.axes);
    notes.push(`stood the scene upright, as --rotate ${listed(rotate)} would`);
  }
  const change = changeOfAxes(target.namesUp ? scene.axes : standing, target.axes);
  const moved = await transformInPlace(
    scene,
    followedBy(transformOf({ ...edits, rotate }), change),
    job,
  );
  // A rotation turns the scene, and not the axis that is up. It does replace a named tilt.
  const up = rotate ? transformDirection(change, upOf(standing)) : moved.up;
  const placed = { ...moved, axes: target.axes, up };

  const grown = (edits.scale ?? 1) > 1 ? [placed.positions, placed.scales] : [];
  if (![placed.origin, ...grown].every(fitsFloats)) {
    throw new FileError('its coordinates would be too large for a float');
  }
  if (!edits.for || !needsDoubles(placed)) return placed;
  notes.push(`Blender works in floats, so the point ${listed(placed.origin)} was moved to zero`);
  return { ...placed, origin: vector() };
}

// Draws the paths of moving splats as chains of thin splats, so that they need no renderer of
// their own and are hidden by whatever is in front of them.
import { quat, vec3 } from 'gl-matrix';
import { vector, type Vec3 } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import { inBatches } from './batches.ts';
import { quantile, samplePoints } from './positions.ts';
import { coefficientFor, type SplatScene } from './splats.ts';

/** As in the viewer of Dynamic 3D Gaussians' authors. */
export const TRAIL_FRAMES = 15;
const SPLATS_TO_A_TRAIL = 25;

/** Gaussians this long, for each unit between their centres, add up to an even line. */
const LENGTH_SHARE = 0.5;
/** Of a typical splat's largest scale. */
const THICKNESS_SHARE = 0.15;
const X_AXIS: Vec3 = [1, 0, 0];

export function trailedSplats(isForeground: Uint8Array): Uint32Array {
  const trailed = [];
  for (let splat = 0, seen = 0; splat < isForeground.length; splat++) {
    if (isForeground[splat] && seen++ % SPLATS_TO_A_TRAIL === 0) trailed.push(splat);
  }
  return Uint32Array.from(trailed);
}

export const pickPositions = (positions: Float32Array, splats: Uint32Array): Float32Array =>
  new Float32Array(splats.length * 3).map(
    (_, at) => positions[splats[(at / 3) | 0] * 3 + (at % 3)],
  );

/** Round the colour wheel, so that trails which cross can be told apart. */
const trailColour = (turn: number, channel: number): number =>
  0.55 + 0.45 * Math.cos(2 * Math.PI * (turn - channel / 3));

/**
 * Fills the start of `room` with a splat for each step that moved, and returns how many there are.
 * `paths` has every trail's position at each moment, oldest first, and `sizes` its splat's scales.
 */
export async function drawTrails(
  paths: readonly Float32Array[],
  sizes: Float32Array,
  room: SplatScene,
  job: Job,
): Promise<number> {
  const trails = sizes.length / 3;
  const largestScales = samplePoints(sizes).map((scales) => Math.max(...scales));
  const thickness = THICKNESS_SHARE * quantile(largestScales, 0.5);
  const [along, rotation] = [vector(), [0, 0, 0, 1]];
  let count = 0;

  const drawStep = (step: number, trail: number): void => {
    const from = paths[step - 1];
    for (let k = 0; k < 3; k++) along[k] = paths[step][trail * 3 + k] - from[trail * 3 + k];
    const length = vec3.length(along);
    if (!(length > 0)) return;
    for (let k = 0; k < 3; k++) {
      room.positions[count * 3 + k] = from[trail * 3 + k] + along[k] / 2;
      room.scales[count * 3 + k] = k === 0 ? LENGTH_SHARE * length : Math.min(thickness, length);
      room.harmonics[count * 3 + k] = coefficientFor(trailColour(trail / trails, k));
    }
    quat.rotationTo(rotation, X_AXIS, vec3.normalize(along, along));
    room.rotations.set(rotation, count * 4);
    const age = paths.length - 1 - step;
    room.opacities[count++] = 0.9 * (1 - age / (TRAIL_FRAMES + 1));
  };

  for (let step = 1; step < paths.length; step++) {
    await inBatches(trails, { signal: job.signal }, 'Reading', (first, end) => {
      for (let trail = first; trail < end; trail++) drawStep(step, trail);
    });
  }
  return count;
}

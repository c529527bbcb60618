// Bakes objects into one new cloud. Their assets are left as they are.
import { vec3 } from 'gl-matrix';
import { FileError } from '../core/errors.ts';
import { clamp, vector, type Transform, type Vec3 } from '../core/geometry.ts';
import type { Job } from '../core/job.ts';
import { LIMITS } from '../core/limits.ts';
import { grouped } from '../core/text.ts';
import { inBatches, partOf } from './batches.ts';
import { gradeInPlace } from './grade.ts';
import { checkSplatCount } from './merge.ts';
import type { Placed } from './placed.ts';
import { pointColour, pointStyleOf, type PointScene } from './points.ts';
import type { World } from './project.ts';
import { recolourInPlace } from './recolour.ts';
import { allocateSplats, copySplat, splatsBetween, type SplatScene } from './splats.ts';
import { movePositions, splatMover, transformPoint } from './transform.ts';

export interface Piece<Cloud> {
  readonly cloud: Cloud;
  readonly transform: Transform;
  readonly grade?: readonly number[];
  /** 0 for each splat or point that goes in, and `count` of them do. */
  readonly states: Uint8Array;
  readonly count: number;
}

export const countIn = (pieces: readonly { count: number }[]): number =>
  pieces.reduce((sum, { count }) => sum + count, 0);

const originOf = ({ transform, cloud }: Piece<Placed>): Vec3 =>
  transformPoint(transform, cloud.origin);

/** From a piece's own offsets to offsets from `origin`, with the large numbers cancelled in doubles. */
const ofOffsets = (piece: Piece<Placed>, origin: Vec3): Transform => ({
  ...piece.transform,
  shift: vec3.subtract(vector(), originOf(piece), origin) as Vec3,
});

/** The first piece gives the filter, the sort key and the blend space, as it does in a picture. */
export async function joinSplats(
  pieces: readonly Piece<SplatScene>[],
  { axes, up, foundUp }: World,
  mostDegree: number,
  job: Job,
): Promise<SplatScene> {
  const { antialiasVariance, sortsByDistance, isLinear } = pieces[0].cloud;
  const degree = Math.min(mostDegree, Math.max(...pieces.map(({ cloud }) => cloud.shDegree)));
  checkSplatCount(countIn(pieces), degree);
  const origin = originOf(pieces[0]);
  const joined = {
    ...allocateSplats(countIn(pieces), degree),
    ...{ origin, axes, up, foundUp, antialiasVariance, sortsByDistance, isLinear },
  };
  let next = 0;
  for (const [index, piece] of pieces.entries()) {
    const { cloud, states, grade } = piece;
    const move = splatMover(ofOffsets(piece, origin), degree);
    await inBatches(cloud.count, partOf(job, index, pieces.length), 'Joining', (first, end) => {
      const start = next;
      for (let splat = first; splat < end; splat++)
        if (!states[splat]) copySplat(cloud, splat, joined, next++);
      const batch = splatsBetween(joined, start, next);
      move(batch);
      if (grade) gradeInPlace(batch, grade);
      if (!cloud.isLinear !== !isLinear) recolourInPlace(batch, isLinear ? 'linear' : 'encoded');
    });
  }
  return joined;
}

/** Where any piece has colours or a grade, those with none get the colours that they are drawn in. */
export async function joinPoints(
  pieces: readonly Piece<PointScene>[],
  { axes, up, foundUp }: World,
  job: Job,
): Promise<PointScene> {
  const count = countIn(pieces);
  if (count > LIMITS.points)
    throw new FileError(
      `it has ${grouped(count)} points, past the limit of ${grouped(LIMITS.points)}`,
    );
  const origin = originOf(pieces[0]);
  const positions = new Float32Array(3 * count);
  const hasColours = pieces.some(({ cloud, grade }) => cloud.colours ?? grade);
  const colours = hasColours ? new Uint8Array(3 * count) : undefined;
  const hasIntensities = pieces.every(({ cloud }) => cloud.intensities);
  const intensities = hasIntensities ? new Float32Array(count) : undefined;
  const colour = vector();
  let next = 0;
  for (const [index, piece] of pieces.entries()) {
    const { cloud, states, grade } = piece;
    const style = pointStyleOf(cloud);
    await inBatches(cloud.count, partOf(job, index, pieces.length), 'Joining', (first, end) => {
      const start = next;
      for (let point = first; point < end; point++) {
        if (states[point]) continue;
        for (let k = 0; k < 3; k++) positions[3 * next + k] = cloud.positions[3 * point + k];
        if (intensities) intensities[next] = cloud.intensities![point];
        if (colours) {
          pointColour(cloud, style, 'rgb', point, colour);
          if (grade) vec3.transformMat3(colour, colour, grade);
          for (let k = 0; k < 3; k++)
            colours[3 * next + k] = Math.round(255 * clamp(colour[k], 0, 1));
        }
        next++;
      }
      movePositions(positions.subarray(3 * start, 3 * next), ofOffsets(piece, origin));
    });
  }
  return { kind: 'points', count, origin, axes, up, foundUp, positions, colours, intensities };
}

// NAME.sog: the files of a SOG scene in a zip.
import type { Job } from '../../core/job.ts';
import { spanOf } from '../../scene/batches.ts';
import { gatherSplats } from '../../scene/gather.ts';
import { kdOrder } from '../../scene/kd-order.ts';
import { ANTIALIASED_VARIANCE, type SplatScene } from '../../scene/splats.ts';
import { findSubject } from '../../scene/subject.ts';
import { commentsFor } from '../ply/comments.ts';
import { notesOf } from '../splat-contents.ts';
import { OutOfReach, requireFloats, roughly, type Destination, type Writer } from '../writer.ts';
import { encodeSog, type SogOptions } from './write-files.ts';
import { positionRange, roundingAt } from './write-pixels.ts';

/** A subject whose splats move by this share of its radius is ruined. */
const MISPLACED_SHARE = 0.01;

/** Refuses a scene that SOG cannot hold. Otherwise, returns notes on what will be lost. */
export function checkForSog(scene: SplatScene, { sogVersion }: Destination): string[] {
  requireFloats(scene);
  const { centre, radius } = findSubject(scene);
  const range = positionRange(scene);
  const shift = Math.hypot(...centre.map((value, k) => roundingAt(range, k, value)));
  if (shift > MISPLACED_SHARE * radius)
    throw new OutOfReach('far strays would pull the other splats out of place in SOG', 'strays');
  const { antialiasVariance: variance = ANTIALIASED_VARIANCE, shDegree } = scene;
  return notesOf(
    `reordered the splats, and rounded positions by about ${roughly(shift)} and all else to 8 bits`,
    shDegree > 0 && 'took the higher harmonics from a palette',
    sogVersion === 2 &&
      variance !== ANTIALIASED_VARIANCE &&
      `version 2 cannot name the anti-aliasing filter's size; view it with --antialias ${variance}`,
  );
}

export const sogOptionsFor = (scene: SplatScene, to: Destination): SogOptions => ({
  version: to.sogVersion,
  comments: to.sogVersion === 2 ? [] : commentsFor(scene, to.comments),
});

/** WebP predicts a pixel from those before it, so neighbours pack far smaller side by side. */
export async function neighboursTogether(positions: Float32Array, job: Job): Promise<Uint32Array> {
  return (await kdOrder(positions, 2, job)).order;
}

export const writeSog: Writer = async (scene, to) => {
  const notes = checkForSog(scene, to);
  const order = await neighboursTogether(scene.positions, spanOf(to.job, 0, 0.1));
  const ordered = await gatherSplats(scene, order, spanOf(to.job, 0.1, 0.15));
  const files = await encodeSog(ordered, sogOptionsFor(scene, to), spanOf(to.job, 0.15, 1));
  const { zipSync } = await import('fflate');
  // With a fixed date, one scene always gives the same bytes.
  await to.write(zipSync(Object.fromEntries(files), { level: 0, mtime: new Date(2000, 0) }));
  return notes;
};

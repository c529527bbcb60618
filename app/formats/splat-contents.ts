// The first and last steps of every reader of splats.
import { FileError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { counted } from '../core/text.ts';
import { keepSplatsInPlace } from '../scene/cut.ts';
import { checkSplatCount } from '../scene/merge.ts';
import { allocateSplats, coefficientsOf, type SplatScene } from '../scene/splats.ts';
import type { Contents } from './format.ts';

export const FLOAT32_MAX = 3.4e38;

export interface SplatContents extends Contents {
  readonly scene: SplatScene;
}

/** Room for the number of splats that a file claims, if that is within the limits. */
export function reserveSplats(count: number, degree: number): SplatScene {
  if (count === 0) throw new FileError('it holds no splats');
  checkSplatCount(count, degree);
  return allocateSplats(count, degree);
}

/** Gives the splat a unit quaternion, and says whether all of its numbers can be drawn. */
function normalise(scene: SplatScene, splat: number): boolean {
  const { positions, scales, rotations, opacities, harmonics } = scene;
  let squared = 0;
  for (let at = splat * 4; at < splat * 4 + 4; at++) squared += rotations[at] * rotations[at];
  const inverse = 1 / Math.sqrt(squared);
  for (let at = splat * 4; at < splat * 4 + 4; at++) rotations[at] *= inverse;

  // Any NaN or infinity ends up in this sum.
  let magnitude = opacities[splat];
  for (let at = splat * 3; at < splat * 3 + 3; at++) {
    scales[at] = Math.abs(scales[at]);
    magnitude += Math.abs(positions[at]) + scales[at];
  }
  const values = 3 * coefficientsOf(scene.shDegree);
  for (let at = splat * values; at < (splat + 1) * values; at++) {
    magnitude += Math.abs(harmonics[at]);
  }
  return magnitude < FLOAT32_MAX && squared > 0 && squared < Infinity;
}

/** Leaves out the splats that cannot be drawn. In place. */
export const usableSplats = (scene: SplatScene, job: Job): Promise<SplatScene> =>
  keepSplatsInPlace(scene, (splat) => normalise(scene, splat), { signal: job.signal });

export const FLAT_NOTE = '2D Gaussians are approximated by 3D ones of no thickness';

export type Note = string | false | undefined;

export const notesOf = (...notes: readonly Note[]): string[] =>
  notes.filter((note) => typeof note === 'string');

/** For a scene from which `skipped` unusable splats are already gone. */
export function splatContents(scene: SplatScene, skipped: number, ...notes: Note[]): SplatContents {
  if (scene.count === 0) throw new FileError('none of its splats has usable numbers');
  return {
    scene,
    skipped,
    notes: notesOf(
      skipped > 0 &&
        `skipped ${counted(skipped, 'splat')} with NaN, infinite or zero-rotation values`,
      ...notes,
    ),
  };
}

export async function finishSplats(
  decoded: SplatScene,
  job: Job,
  ...notes: Note[]
): Promise<SplatContents> {
  const scene = await usableSplats(decoded, job);
  return splatContents(scene, decoded.count - scene.count, ...notes);
}

// antimatter15's .splat has no header. A splat is a position and a scale as floats, then RGBA and
// a quaternion as bytes.
import { FileError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { grouped } from '../../core/text.ts';
import { inBatches } from '../../scene/batches.ts';
import { coefficientFor } from '../../scene/splats.ts';
import { piecesOf, viewOf, withStream, type Source } from '../bytes.ts';
import type { Contents } from '../format.ts';
import { WXYZ } from '../quantised.ts';
import { finishSplats, reserveSplats } from '../splat-contents.ts';

export const AT = { position: 0, scale: 12, colour: 24, opacity: 27, rotation: 28, end: 32 };

export async function readSplat(file: Source, job: Job): Promise<Contents> {
  if (file.size % AT.end !== 0) {
    throw new FileError(
      `it is cut off, or not a .splat file: ${grouped(file.size)} bytes is no multiple of ${AT.end}`,
    );
  }
  const scene = reserveSplats(file.size / AT.end, 0);
  const { positions, scales, rotations, opacities, harmonics } = scene;
  await withStream(piecesOf(file), (stream) =>
    inBatches(scene.count, job, 'Reading', async (first, end) => {
      const bytes = await stream.take((end - first) * AT.end);
      const view = viewOf(bytes);
      for (let splat = first, at = 0; splat < end; splat++, at += AT.end) {
        for (let k = 0; k < 3; k++) {
          positions[splat * 3 + k] = view.getFloat32(at + AT.position + 4 * k, true);
          scales[splat * 3 + k] = view.getFloat32(at + AT.scale + 4 * k, true);
          harmonics[splat * 3 + k] = coefficientFor(bytes[at + AT.colour + k] / 255);
        }
        opacities[splat] = bytes[at + AT.opacity] / 255;
        for (let k = 0; k < 4; k++)
          rotations[splat * 4 + WXYZ[k]] = bytes[at + AT.rotation + k] - 128;
      }
    }),
  );
  return finishSplats(scene, job);
}
